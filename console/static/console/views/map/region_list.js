// A searchable list of regions. It gives keyboard access to the map, and replaces the map in a world without
// coordinates.

import { h, setChildren } from "../../ui/dom.js";
import { renderEmptyState } from "../../ui/feedback.js";
import { createSearchPredicate, formatMen } from "../../ui/formatting.js";
import { createButton, createSearchBox } from "../../ui/forms.js";
import { renderRealmLabel, renderShield } from "../../ui/heraldry.js";
import { createIcon } from "../../ui/icons.js";
import { createMutedText, createToolbar } from "../../ui/layout.js";
import { createPagedList } from "../../ui/lists.js";

const PAGE_SIZE = 30;
const MAX_LISTED_FORCES = 3;

/**
 * Lists regions with a battle or a siege first, then by the number of men present.
 * @param {Game} game
 * @param {MapData} mapData
 * @param {(regionKey: string) => void} onSelect
 */
export function renderRegionList(game, mapData, onSelect) {
  /** @param {Region} region */
  const getPriority = ({ key }) =>
    1e12 * Number(mapData.battles.has(key) || mapData.sieges.has(key)) + mapData.countMenAt(key);
  const regions = [...game.regions.values()].map((region) => ({ ...region, priority: getPriority(region) }));
  regions.sort((first, second) => second.priority - first.priority);
  const listContainer = h("div");
  /** @param {Region} region */
  const renderRegionRow = (region) =>
    h(
      "li",
      {},
      createButton(renderRegionSummary(game, mapData, region), () => onSelect(region.key)),
    );
  /** @param {string} searchText */
  const showMatches = (searchText) => {
    const matches = regions.filter(createSearchPredicate(searchText));
    setChildren(
      listContainer,
      matches.length
        ? createPagedList(matches, PAGE_SIZE, (pageItems) =>
            h("ul", { class: "region-list" }, pageItems.map(renderRegionRow)),
          )
        : renderEmptyState("No region matches."),
    );
  };
  showMatches("");
  return h("div", {}, createToolbar(createSearchBox("Find a region", showMatches)), listContainer);
}

/**
 * @param {Game} game
 * @param {MapData} mapData
 * @param {Region} region
 */
function renderRegionSummary(game, mapData, { key, name, owner }) {
  const forces = mapData.forces.get(key) ?? [];
  /** @param {Force} force */
  const renderForce = (force) =>
    h(
      "span",
      { title: game.getRealmName(force.realm) },
      renderShield(game, force.realm),
      formatMen(force.men, force.exact),
    );
  return [
    h(
      "span",
      {},
      h("strong", {}, name),
      mapData.battles.has(key) && createIcon("battles", "battle last turn"),
      mapData.sieges.has(key) && createIcon("siege", "under siege"),
      h("small", {}, owner ? renderRealmLabel(game, owner) : "Unowned"),
    ),
    h(
      "span",
      { class: "forces" },
      forces.slice(0, MAX_LISTED_FORCES).map(renderForce),
      forces.length > MAX_LISTED_FORCES && createMutedText("and more"),
    ),
  ];
}
