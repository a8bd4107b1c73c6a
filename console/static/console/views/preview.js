// The preview of a change before it is confirmed: which realms would fight, why, and with what odds.

import { h } from "../ui/dom.js";
import { loadInto, renderEmptyState, renderLoading } from "../ui/feedback.js";
import { formatCount, formatMen, formatPercent } from "../ui/formatting.js";
import { renderRealmLabel, renderShield } from "../ui/heraldry.js";
import { createStackedBar, createTag } from "../ui/layout.js";
import { createPagedList } from "../ui/lists.js";

/**
 * Posts `change` to `previews/`, which stores nothing and uses only what the realm knows.
 * @param {Game} game
 * @param {object} change
 */
export function renderPreview(game, change) {
  const container = h("div", { class: "preview", "aria-live": "polite" });
  return loadInto(
    container,
    async () => renderPreviewResult(game, await game.api.post("previews/", change)),
    renderLoading("Weighing the odds…"),
  );
}

/**
 * @param {Game} game
 * @param {Preview} preview
 */
function renderPreviewResult(game, { regions, runs, assumptions }) {
  /** @param {RegionPreview[]} pageItems */
  const renderRegions = (pageItems) => pageItems.map((region) => renderRegionPreview(game, region));
  return [
    regions.length
      ? createPagedList(regions, 4, renderRegions)
      : renderEmptyState("Nobody would fight, as far as you know."),
    h(
      "details",
      {},
      h("summary", {}, `What this assumes (${formatCount(runs, "trial battle")} each)`),
      h(
        "ul",
        {},
        assumptions.map((text) => h("li", {}, text)),
      ),
    ),
  ];
}

/**
 * @param {Game} game
 * @param {RegionPreview} regionPreview
 */
function renderRegionPreview(game, { name, text, changed, after }) {
  return h(
    "section",
    { class: "region-preview" },
    h("h3", {}, name, " ", changed && createTag("changes", "notable")),
    h("p", {}, text),
    after.confrontations.map((confrontation) => renderConfrontation(game, confrontation)),
    after.confrontations.length > 0 && renderSideReasons(game, after.realms),
  );
}

/**
 * @param {Game} game
 * @param {Confrontation} confrontation
 */
function renderConfrontation(game, { attackers, defenders, attacker_men, defender_men, odds, yours }) {
  const runCount = odds.attacker_wins + odds.defender_wins + odds.draws;
  /**
   * @param {Side} side
   * @param {string[]} realms
   * @param {number} count
   */
  const renderSide = (side, realms, count) =>
    h(
      "div",
      {},
      h(
        "div",
        { class: "realms" },
        realms.map((realm) => renderRealmLabel(game, realm)),
      ),
      h("strong", {}, formatPercent(odds[`${side}_wins`] / runCount)),
      ` ${side}s win`,
      h(
        "small",
        {},
        formatMen(
          count,
          realms.every((realm) => realm === game.realm),
        ),
        " men",
      ),
    );
  return h(
    "div",
    { class: "odds" },
    h(
      "div",
      { class: "versus" },
      renderSide("attacker", attackers, attacker_men),
      renderSide("defender", defenders, defender_men),
    ),
    createStackedBar(
      ["attacker", odds.attacker_wins / runCount],
      ["draw", odds.draws / runCount],
      ["defender", odds.defender_wins / runCount],
    ),
    yours &&
      h(
        "small",
        {},
        `Your chance is ${formatPercent(yours.chance_if_weaker)} if they are weaker than they look, `,
        `and ${formatPercent(yours.chance_if_stronger)} if stronger.`,
      ),
  );
}

/**
 * Lists why each realm joins a side or stays out.
 * @param {Game} game
 * @param {SideReason[]} reasons
 */
export function renderSideReasons(game, reasons) {
  /** @param {SideReason} reason */
  const renderReason = ({ realm, text }) => h("li", {}, renderShield(game, realm), h("span", {}, text));
  return createPagedList(reasons, 12, (pageItems) => h("ul", { class: "reasons" }, pageItems.map(renderReason)));
}
