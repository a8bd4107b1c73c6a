// The Plans view: the realm's saved battle plans, and the armies that a plan can be created for.

import { openFormDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { loadInto, renderEmptyState, showNotification } from "../../ui/feedback.js";
import { createSearchPredicate, formatCount } from "../../ui/formatting.js";
import { createButton, createSearchBox } from "../../ui/forms.js";
import {
  createCard,
  createColumns,
  createList,
  createMutedText,
  createPage,
  createTag,
  createToolbar,
} from "../../ui/layout.js";
import { createApiPagedList, createPagedList } from "../../ui/lists.js";

/** @typedef {{key: string, name: string, men: number, hasOtherRealms: boolean}} ArmySummary */

const SIDE_LABELS = { attacker: "in attack", defender: "in defence" };

/** @param {Game} game */
export const canEditPlans = (game) => game.isRuler && game.rules.battle.model === "tactical";

/** @param {Game} game */
export function renderPlanListView(game) {
  return createPage(
    "Battle plans",
    "Without a plan an army forms a plain line, and stances pick the orders.",
    createColumns(
      createCard("Saved plans", renderSavedPlans(game)),
      createCard(
        "Make a plan for an army",
        loadInto(h("div"), () => loadArmyList(game)),
      ),
    ),
  );
}

/** @param {Game} game */
function renderSavedPlans(game) {
  /** @param {string} key */
  const openDeleteDialog = (key) =>
    openFormDialog({
      title: `Delete the plan ${key}`,
      content: h("p", {}, "Its units go back to the default line."),
      confirmLabel: "Delete",
      onSubmit: async () => {
        showNotification(`The plan is gone from turn ${(await game.api.delete(`plans/${key}/`)).effective_turn}.`);
        planList.reloadPage();
      },
    });
  /** @param {SavedPlan} savedPlan */
  const renderPlanRow = ({ key, effective_turn, plan }) => [
    h(
      "span",
      {},
      h("a", { href: game.buildViewUrl("plan", key) }, key),
      createMutedText(
        ` ${formatCount(plan.units?.length ?? 0, "unit")} ${SIDE_LABELS[plan.side] ?? "on either side"} `,
      ),
      effective_turn && createTag(`from turn ${effective_turn}`, "good"),
    ),
    createButton("Delete…", () => openDeleteDialog(key), { class: "quiet" }),
  ];
  const planList = createApiPagedList(game.api, "plans/", { limit: 20 }, (plans) =>
    plans.length ? createList(plans.map(renderPlanRow)) : renderEmptyState("None yet."),
  );
  return planList;
}

/** @param {Game} game */
async function loadArmyList(game) {
  /**
   * @param {RegionForces} regionForces
   * @returns {ArmySummary | []}
   */
  const toArmySummary = ({ region, forces }) => {
    const ownForce = forces.find((force) => force.realm === game.realm && force.forces === "land");
    const hasOtherRealms = forces.some(({ realm }) => realm !== game.realm);
    return ownForce ? { key: region, name: game.getRegionName(region), men: ownForce.men, hasOtherRealms } : [];
  };
  const armies = (await game.api.getAllPages("forces/"))
    .flatMap(toArmySummary)
    .sort((first, second) => second.men - first.men);
  /** @param {ArmySummary} army */
  const renderArmyRow = ({ key, name, men, hasOtherRealms }) => [
    h(
      "span",
      {},
      h("a", { href: game.buildViewUrl("plan", null, { region: key }) }, name),
      " ",
      hasOtherRealms && createTag("not alone", "notable"),
    ),
    createMutedText(formatCount(men, "man", "men")),
  ];
  const listContainer = h("div");
  /** @param {string} searchText */
  const showMatches = (searchText) => {
    const matches = armies.filter(createSearchPredicate(searchText));
    setChildren(
      listContainer,
      matches.length
        ? createPagedList(matches, 12, (pageItems) => createList(pageItems.map(renderArmyRow)))
        : renderEmptyState("You have no such army on land."),
    );
  };
  showMatches("");
  return [createToolbar(createSearchBox("Find an army by its region", showMatches)), listContainer];
}
