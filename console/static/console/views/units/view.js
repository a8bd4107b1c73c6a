// The Units view. Stance changes are collected as drafts, then previewed and submitted together.

import { updateCurrentRoute } from "../../router.js";
import { openFormDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { renderEmptyState, showNotification } from "../../ui/feedback.js";
import { formatCount, formatIdentifier, formatNumber, formatTitle } from "../../ui/formatting.js";
import {
  createAsyncButton,
  createButton,
  createCheckbox,
  createField,
  createInput,
  createSearchBox,
  createSelect,
} from "../../ui/forms.js";
import { renderRealmLabel } from "../../ui/heraldry.js";
import { createCard, createMutedText, createPage, createTag, createToolbar } from "../../ui/layout.js";
import { createApiPagedList, createTable } from "../../ui/lists.js";
import { openOrderDialog } from "../campaign/orders.js";
import { openStanceCapDialog, openStanceDialog, renderStanceGuide, updateUnits } from "./stances.js";

const PAGE_SIZE = 50;

/**
 * @param {Game} game
 * @param {ViewContext} viewContext
 */
export function renderUnitsView(game, { query: { search, region, type, stance } }) {
  const unitList = new UnitList(game, { search, region, type, stance });
  return createPage(
    "Units",
    "A unit’s stance decides whom it attacks. Nothing is ordered until you have seen the preview and confirmed.",
    createCard(null, unitList.renderFilterBar(), unitList.renderBulkBar(), unitList.tableContainer),
    createCard("What the stances mean", renderStanceGuide(game)),
    unitList.draftBar,
  );
}

class UnitList {
  tableContainer = h("div");
  draftBar = h("div", { class: "draft-bar", hidden: true });
  /**
   * Stances by unit key that are selected but not yet submitted.
   * @type {Map<string, string>}
   */
  #draftStances = new Map();
  /** @type {Set<string>} */
  #checkedKeys = new Set();
  #scopeLabel = h("span");
  /** @type {ReturnType<typeof createApiPagedList>} */
  #pagedList;

  /**
   * @param {Game} game
   * @param {Record<string, string>} filters
   */
  constructor(game, filters) {
    this.game = game;
    this.filters = filters;
    this.#applyFilters({});
  }

  renderFilterBar() {
    const { game, filters } = this;
    /**
     * @param {string} name
     * @param {string} emptyLabel
     * @param {string[]} options
     */
    const createFilterSelect = (name, emptyLabel, options) =>
      createSelect([["", emptyLabel], ...options], filters[name], {
        "aria-label": formatTitle(name),
        onchange: ({ target }) => this.#applyFilters({ [name]: target.value }),
      });
    /** @param {ControlEvent} event */
    const clearRegionFilter = ({ currentTarget }) => {
      currentTarget.remove();
      this.#applyFilters({ region: "" });
    };
    return createToolbar(
      createSearchBox("Find a unit", (search) => this.#applyFilters({ search }), filters.search),
      createFilterSelect("type", "Any troops", Object.keys(game.rules.troop_types)),
      createFilterSelect("stance", "Any stance", game.constants.stances),
      filters.region
        ? createButton(`At ${game.getRegionName(filters.region)} ✕`, clearRegionFilter, { title: "Show all regions" })
        : null,
      game.isRuler &&
        createButton("Cap the realm…", () => openStanceCapDialog(game, () => this.#pagedList.reloadPage())),
    );
  }

  renderBulkBar() {
    const stanceSelect = createSelect(this.game.constants.stances, "normal", { "aria-label": "Stance for many units" });
    const draftStanceForAll = async () => {
      for (const key of await this.#getTargetKeys()) this.#draftStances.set(key, stanceSelect.value);
      this.#updateDraftBar();
      this.#pagedList.reloadPage();
    };
    const disbandButton =
      this.game.isRuler &&
      this.game.isSystemEnabled("economy") &&
      createAsyncButton("Disband…", () => this.#openDisbandDialog());
    const captainButton =
      this.game.status.role !== "captain" && createButton("Give to a captain…", () => this.#openCaptainDialog());
    return h(
      "div",
      { class: "toolbar bulk" },
      this.#scopeLabel,
      stanceSelect,
      createAsyncButton("Set stance", draftStanceForAll),
      captainButton,
      disbandButton,
    );
  }

  /** @param {Record<string, string>} changedFilters */
  #applyFilters(changedFilters) {
    Object.assign(this.filters, changedFilters);
    updateCurrentRoute({ query: changedFilters });
    this.#checkedKeys.clear();
    this.#updateScopeLabel();
    this.#pagedList = createApiPagedList(this.game.api, "units/", { ...this.filters, limit: PAGE_SIZE }, (units) =>
      this.#renderTable(units),
    );
    setChildren(this.tableContainer, this.#pagedList);
  }

  get #isFiltered() {
    return Object.values(this.filters).some(Boolean);
  }

  async #getTargetKeys() {
    if (this.#checkedKeys.size) return [...this.#checkedKeys];
    return (await this.game.api.getAllPages("units/", this.filters)).map((unit) => unit.key);
  }

  #updateScopeLabel() {
    const defaultScope = this.#isFiltered ? "all that match" : "all units";
    setChildren(
      this.#scopeLabel,
      `For ${this.#checkedKeys.size ? formatCount(this.#checkedKeys.size, "ticked unit") : defaultScope}:`,
    );
  }

  /** @param {Unit[]} units */
  #renderTable(units) {
    const { game } = this;
    if (!units.length) return renderEmptyState(this.#isFiltered ? "No unit matches." : "You command no units.");
    /** @type {TableColumn<Unit>[]} */
    const columns = [
      { title: "Unit", renderCell: (unit) => this.#renderNameCell(unit) },
      !game.realm && { title: "Realm", renderCell: (unit) => renderRealmLabel(game, unit.realm) },
      { title: "Troops", renderCell: (unit) => formatTitle(unit.type) },
      {
        title: "Region",
        renderCell: (unit) => h("a", { href: game.buildViewUrl("map", unit.region) }, game.getRegionName(unit.region)),
      },
      { title: "Men", isNumeric: true, renderCell: (unit) => formatNumber(unit.men) },
      {
        title: "Morale",
        isNumeric: true,
        renderCell: (unit) => [unit.morale, createMutedText(` / ${unit.full_morale}`)],
      },
      { title: "Stance", renderCell: (unit) => this.#renderStanceCell(unit) },
    ];
    return createTable(columns.filter(Boolean), units);
  }

  /** @param {Unit} unit */
  #renderNameCell({ key, name, captain, must_retreat }) {
    /** @param {ControlEvent} event */
    const handleChange = ({ target }) => {
      this.#checkedKeys[target.checked ? "add" : "delete"](key);
      this.#updateScopeLabel();
    };
    return [
      createCheckbox(h("strong", {}, name), { checked: this.#checkedKeys.has(key), onchange: handleChange }),
      captain && createTag(`under ${captain}`),
      must_retreat && createTag("beaten", "bad"),
    ];
  }

  /** @param {Unit} unit */
  #renderStanceCell(unit) {
    const tagContainer = h("span");
    const updateTags = () =>
      setChildren(
        tagContainer,
        this.#draftStances.has(unit.key) ? createTag("not yet ordered", "notable") : renderStanceTags(unit),
      );
    /** @param {ControlEvent} event */
    const handleChange = ({ target }) => {
      if (target.value === unit.stance) this.#draftStances.delete(unit.key);
      else this.#draftStances.set(unit.key, target.value);
      updateTags();
      this.#updateDraftBar();
    };
    updateTags();
    return [
      createSelect(this.game.constants.stances, this.#draftStances.get(unit.key) ?? unit.stance, {
        "aria-label": `Stance of ${unit.name}`,
        onchange: handleChange,
      }),
      tagContainer,
    ];
  }

  #updateDraftBar() {
    const { size: draftCount } = this.#draftStances;
    const clearDrafts = () => {
      this.#draftStances.clear();
      this.#updateDraftBar();
      this.#pagedList.reloadPage();
    };
    const previewDrafts = () =>
      openStanceDialog(
        this.game,
        Array.from(this.#draftStances, ([key, stance]) => ({ key, stance })),
        clearDrafts,
      );
    this.draftBar.hidden = !draftCount;
    this.draftBar.toggleAttribute("data-unsaved", draftCount > 0);
    setChildren(
      this.draftBar,
      h("strong", {}, formatCount(draftCount, "change")),
      createButton("Discard", clearDrafts),
      createButton("Preview", previewDrafts, { class: "primary" }),
    );
  }

  async #openDisbandDialog() {
    if (!this.#checkedKeys.size) throw new Error("first tick the units to disband");
    const disbandOrders = [...this.#checkedKeys].map((unit) => ({ unit }));
    const warning = h(
      "p",
      {},
      "Their men go home for good. Until the turn runs, the order can be taken back under Realm.",
    );
    openOrderDialog(this.game, `Disband ${formatCount(disbandOrders.length, "unit")}`, warning, () => ({
      disband: disbandOrders,
    }));
  }

  #openCaptainDialog() {
    openFormDialog({
      title: "Give units to a captain",
      content: [
        h("p", {}, this.#scopeLabel.textContent),
        createField("Captain", createInput("captain"), "The name on their invitation. Empty takes the units back."),
      ],
      confirmLabel: "Give the units",
      onSubmit: async ({ captain }) => {
        const unitKeys = await this.#getTargetKeys();
        await updateUnits(
          this.game,
          unitKeys.map((key) => ({ key, captain })),
        );
        showNotification(`${formatCount(unitKeys.length, "unit")} changed hands.`);
        this.#pagedList.reloadPage();
      },
    });
  }
}

/** @param {Unit} unit */
function renderStanceTags({ stance, effective_stance, effective_turn }) {
  return [
    effective_turn && createTag(`from turn ${effective_turn}`, "good"),
    effective_stance !== stance && createTag(`capped at ${formatIdentifier(effective_stance)}`),
  ];
}
