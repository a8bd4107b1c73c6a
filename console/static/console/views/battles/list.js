// The list of battles that the caller may read, newest turn first.

import { h } from "../../ui/dom.js";
import { renderEmptyState } from "../../ui/feedback.js";
import { formatMen } from "../../ui/formatting.js";
import { renderRealmLabel } from "../../ui/heraldry.js";
import { createMutedText, createPage, createStackedBar, createTag } from "../../ui/layout.js";
import { createApiPagedList } from "../../ui/lists.js";

const MAX_LISTED_REALMS = 4;

/** @param {Game} game */
export function renderBattleListView(game) {
  /** @param {[number, Battle[]]} group */
  const renderTurnGroup = ([turn, battles]) => [
    h("h2", {}, `Turn ${turn}`),
    h(
      "div",
      { class: "tiles" },
      battles.map((battle) => renderBattleTile(game, battle)),
    ),
  ];
  /**
   * @param {Battle[]} battles
   * @param {Page<Battle>} page
   */
  const renderBattles = (battles, { next, last_pruned_turn: lastPrunedTurn }) => [
    [...Map.groupBy(battles, (battle) => battle.turn)].map(renderTurnGroup),
    lastPrunedTurn
      ? !next && renderEmptyState(`The battles up to turn ${lastPrunedTurn} have been pruned.`)
      : !battles.length && renderEmptyState("No battle has been fought in your sight."),
  ];
  const subtitle = game.realm ? "Those fought where your realm had troops or land." : "All that have been fought.";
  return createPage("Battles", subtitle, createApiPagedList(game.api, "battles/", { limit: 24 }, renderBattles));
}

/**
 * @param {Game} game
 * @param {Battle} battle
 */
function renderBattleTile(game, battle) {
  const title = h(
    "h3",
    {},
    h("a", { href: game.buildViewUrl("battle", battle.key) }, battle.region_name),
    " ",
    renderOutcomeTag(game, battle),
  );
  return h(
    "article",
    { class: "card tile" },
    title,
    h("p", { class: "muted" }, battle.text),
    renderArmies(game, battle),
  );
}

/**
 * Shows the outcome from the viewpoint of the caller's realm, if it took part.
 * @param {Game} game
 * @param {Battle} battle
 */
export function renderOutcomeTag(game, { winner, attackers, defenders, decisive }) {
  const ownSide = attackers.includes(game.realm) ? "attacker" : defenders.includes(game.realm) && "defender";
  if (winner === "draw") return createTag("Draw");
  if (!ownSide) return createTag(`The ${winner}s won`);
  return ownSide === winner ? createTag(decisive ? "Decisive victory" : "Victory", "good") : createTag("Defeat", "bad");
}

/**
 * Shows each side's realms, strength and losses.
 * @param {Game} game
 * @param {Battle} battle
 */
export function renderArmies(game, battle) {
  const maxMen = Math.max(battle.sides.attacker.men, battle.sides.defender.men, 1);
  /** @param {Side} side */
  const renderArmy = (side) => {
    const realms = battle[`${side}s`];
    const { men: menCount, lost, exact } = battle.sides[side];
    const overflowLabel =
      realms.length > MAX_LISTED_REALMS && createMutedText(`and ${realms.length - MAX_LISTED_REALMS} more`);
    return h(
      "div",
      {},
      h("small", {}, side === "attacker" ? "Attacking" : "Defending"),
      h(
        "div",
        { class: "realms" },
        realms.slice(0, MAX_LISTED_REALMS).map((realm) => renderRealmLabel(game, realm)),
        overflowLabel,
      ),
      createStackedBar([side, (menCount - lost) / maxMen], ["lost", lost / maxMen]),
      h("small", {}, `${formatMen(menCount, exact)} men, ${formatMen(lost, exact)} lost`),
    );
  };
  return h("div", { class: "armies" }, renderArmy("attacker"), renderArmy("defender"));
}
