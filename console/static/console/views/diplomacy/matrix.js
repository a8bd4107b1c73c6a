// The paginated matrix of relations. The caller's realm comes first, then the realms that the API lists a relation
// with.

import { h, setChildren } from "../../ui/dom.js";
import { loadInto, renderEmptyState } from "../../ui/feedback.js";
import { createSearchPredicate } from "../../ui/formatting.js";
import { createButton, createSearchBox } from "../../ui/forms.js";
import { renderRealmLabel } from "../../ui/heraldry.js";
import { createToolbar } from "../../ui/layout.js";
import { createPagedList } from "../../ui/lists.js";
import { fetchRelations, NEUTRAL_PAIR, renderRelationLabel } from "./relations.js";
import { openSetRelationDialog, openTreatyDialog } from "./treaties.js";

const ROWS_PER_PAGE = 15;
const COLUMNS_PER_PAGE = 10;

/** @param {Game} game */
export async function renderRelationMatrix(game) {
  const ownRelations = game.realm ? await fetchRelations(game, game.realm) : new Map();
  /** @param {Realm} realm */
  const getSortRank = ({ key }) => (key === game.realm ? 0 : ownRelations.has(key) ? 1 : 2);
  const realms = [...game.realms.values()].sort((first, second) => getSortRank(first) - getSortRank(second));
  const relationsByRealm = new Map(game.realm ? [[game.realm, ownRelations]] : []);
  const container = h("div");
  /** @param {string} searchText */
  const showMatches = (searchText) => {
    const rowRealms = realms.filter(createSearchPredicate(searchText));
    /** @param {Realm[]} columnRealms */
    const renderColumnPage = (columnRealms) =>
      createPagedList(
        rowRealms,
        ROWS_PER_PAGE,
        (pageItems) => loadInto(h("div"), () => renderMatrixPage(game, pageItems, columnRealms, relationsByRealm)),
        "rows",
      );
    setChildren(
      container,
      rowRealms.length
        ? createPagedList(realms, COLUMNS_PER_PAGE, renderColumnPage, "columns")
        : renderEmptyState("No realm matches."),
    );
  };
  showMatches("");
  return [realms.length > ROWS_PER_PAGE && createToolbar(createSearchBox("Find a realm", showMatches)), container];
}

/**
 * Fetches relations with one request per column, since a game of 500 realms can have over 100,000 pairs.
 * @param {Game} game
 * @param {Realm[]} rowRealms
 * @param {Realm[]} columnRealms
 * @param {Map<string, Map<string, RelationPair>>} relationsByRealm
 */
async function renderMatrixPage(game, rowRealms, columnRealms, relationsByRealm) {
  const uncachedRealms = columnRealms.filter(({ key }) => !relationsByRealm.has(key));
  await Promise.all(uncachedRealms.map(async ({ key }) => relationsByRealm.set(key, await fetchRelations(game, key))));
  /**
   * @param {string} scope
   * @param {Realm} realm
   */
  const renderHeader = (scope, { key }) =>
    h("th", { scope, class: key === game.realm && "own" }, renderRealmLabel(game, key));
  /** @param {Realm} rowRealm */
  const renderRowCells = (rowRealm) =>
    columnRealms.map(({ key }) =>
      renderRelationCell(game, key, rowRealm.key, relationsByRealm.get(key).get(rowRealm.key) ?? NEUTRAL_PAIR),
    );
  return h(
    "div",
    { class: "scroll-container", tabindex: 0, role: "group", "aria-label": "Relations" },
    h(
      "table",
      { class: "matrix" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("td"),
          columnRealms.map((realm) => renderHeader("col", realm)),
        ),
      ),
      h(
        "tbody",
        {},
        rowRealms.map((rowRealm) => h("tr", {}, renderHeader("row", rowRealm), renderRowCells(rowRealm))),
      ),
    ),
  );
}

/**
 * @param {Game} game
 * @param {string} realm
 * @param {string} otherRealm
 * @param {RelationPair} pair
 */
function renderRelationCell(game, realm, otherRealm, pair) {
  if (realm === otherRealm) return h("td", { class: "self" });
  const content = [
    renderRelationLabel(pair.relation),
    pair.eventual !== pair.relation && h("small", {}, `then ${pair.eventual}`),
  ];
  const label = `${game.getRealmName(realm)} and ${game.getRealmName(otherRealm)}: ${pair.relation}`;
  const openDialog = game.isRuler && realm === game.realm ? openTreatyDialog : !game.realm && openSetRelationDialog;
  return h(
    "td",
    {},
    openDialog
      ? createButton(content, () => openDialog(game, realm, otherRealm, pair), { "aria-label": label })
      : content,
  );
}
