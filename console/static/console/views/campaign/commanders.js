// Loads commanders and renders a commander's card: location, combat order and ratings.

import { getArrivalTurn } from "../../rules/timing.js";
import { h } from "../../ui/dom.js";
import { formatCount, formatNumber } from "../../ui/formatting.js";
import { createButton } from "../../ui/forms.js";
import { renderShield } from "../../ui/heraldry.js";
import { createDefinitionList, createMutedText, createTag, createToolbar } from "../../ui/layout.js";
import { describeHandover, openCombatDialog, openDismissalDialog, openRankDialog, RISK_LABELS } from "./orders.js";

/** @param {Game} game */
export const canSeeCommanders = (game) => game.isCampaign && game.status.role !== "captain";

/** @param {Game} game */
export async function fetchCommanders(game) {
  const commanders = canSeeCommanders(game) ? await game.api.getAllPages("commanders/") : [];
  for (const { key, name } of commanders) game.commanderNames.set(key, name);
  return commanders;
}

/**
 * The March button calls `onMarch`.
 * @param {Game} game
 * @param {Commander} commander
 * @param {() => void} onMarch
 */
export function renderCommanderCard(game, commander, onMarch) {
  const { name, realm, chief, laid_up_turns, term_turns, men, risk, fallback } = commander;
  /** @param {...string} systems */
  const canOrder = (...systems) => game.isRuler && systems.some((system) => game.isSystemEnabled(system));
  return h(
    "article",
    { class: "commander", "aria-label": name },
    h(
      "h4",
      {},
      renderShield(game, realm),
      " ",
      name,
      " ",
      chief && createTag("in chief"),
      laid_up_turns > 0 && createTag(`laid up for ${formatCount(laid_up_turns, "turn")}`, "bad"),
    ),
    h(
      "p",
      {},
      renderLocation(game, commander),
      commander.takes_over && `; ${describeHandover(game, commander.takes_over)}`,
      h("br"),
      createMutedText(`${formatCount(men, "man", "men")} · ${RISK_LABELS[risk]}, else ${fallback}`),
    ),
    createToolbar(
      canOrder("movement") && createButton("March…", onMarch),
      canOrder("engagement", "sieges") && createButton("Combat order…", () => openCombatDialog(game, commander)),
    ),
    h(
      "details",
      {},
      h("summary", {}, "Ratings and rank"),
      renderRatings(game, commander),
      createToolbar(
        canOrder("commanders") && createButton("Rank…", () => openRankDialog(game, commander)),
        canOrder("commanders", "movement") &&
          (term_turns > 0
            ? createMutedText(`He can be dismissed in ${formatCount(term_turns, "turn")}.`)
            : createButton("Dismiss…", () => openDismissalDialog(game, commander))),
      ),
    ),
  );
}

/**
 * @param {Game} game
 * @param {Commander} commander
 */
function renderLocation(game, { region, path }) {
  /** @param {string} key */
  const renderRegionLink = (key) => h("a", { href: game.buildViewUrl("map", key) }, game.getRegionName(key));
  const lastStep = path.at(-1);
  return lastStep
    ? [
        "From ",
        renderRegionLink(region),
        " to ",
        renderRegionLink(lastStep.region),
        `, there in turn ${getArrivalTurn(game, lastStep)}`,
      ]
    : ["At ", renderRegionLink(region)];
}

/**
 * @param {Game} game
 * @param {Commander} commander
 */
function renderRatings(game, { reputation, skill, activity, loyalty, popularity, health, seniority, stores }) {
  return createDefinitionList({
    Reputation: reputation.toFixed(1),
    Skill: skill,
    Activity: activity,
    Loyalty: game.realm ? `≈${loyalty}` : loyalty,
    Popularity: popularity,
    Health: health,
    Seniority: formatNumber(seniority),
    Rations: formatNumber(stores),
  });
}
