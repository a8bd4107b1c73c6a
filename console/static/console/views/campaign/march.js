// Plans a march on the map. Each choice is posted to `orders/check/`, which computes the path and stores nothing.

import { getArrivalTurn } from "../../rules/timing.js";
import { h, setChildren } from "../../ui/dom.js";
import { loadInto, renderLoading } from "../../ui/feedback.js";
import { formatCount, formatNumber, formatTitle } from "../../ui/formatting.js";
import {
  createAsyncButton,
  createButton,
  createCheckbox,
  createField,
  createForm,
  createSelect,
  createSubmitButton,
} from "../../ui/forms.js";
import { createList, createMutedText, createToolbar } from "../../ui/layout.js";
import { createPagedList } from "../../ui/lists.js";
import { renderRegionList } from "../map/region_list.js";
import { submitOrders } from "./orders.js";

/** Replaces the map's side panel and region click handler until the march is ordered or cancelled. */
export class MarchPlanner {
  #pathContainer = h("div", { "aria-live": "polite" });
  /** @type {string[]} */
  #waypoints = [];
  /** @type {string|null} */
  #destination = null;
  /**
   * Undefined until the player changes the selection, in which case the server chooses the units.
   * @type {Set<string>|undefined}
   */
  #selectedUnitKeys;
  /** @type {string|null} */
  #relievedCommanderKey = null;

  /**
   * @param {MapView} mapView
   * @param {Commander} commander
   */
  constructor(mapView, commander) {
    this.mapView = mapView;
    this.commander = commander;
    this.game = mapView.game;
    mapView.onRegionPick = (region) => region && this.#setDestination(region);
    const hasMarchOrder = commander.path.length > 0 || commander.takes_over;
    const haltButton =
      hasMarchOrder && createAsyncButton("Halt him", () => this.#submitMarch({ commander: commander.key }));
    setChildren(
      mapView.panel,
      createButton("‹ Cancel", () => mapView.selectRegion(commander.region), { class: "quiet" }),
      h("h2", { tabindex: -1, "data-busy": true }, `Where is ${commander.name} to march?`),
      this.#pathContainer,
      haltButton && createToolbar(haltButton),
    );
    mapView.panel.querySelector("h2").focus({ preventScroll: true });
    this.#showDestinationPicker();
  }

  get #marchOrder() {
    return {
      commander: this.commander.key,
      path: this.#waypoints,
      destination: this.#destination,
      takes_over: this.#relievedCommanderKey,
      units: this.#selectedUnitKeys && [...this.#selectedUnitKeys],
    };
  }

  #showDestinationPicker() {
    const { mapView } = this;
    const originName = this.game.getRegionName(this.#waypoints.at(-1) ?? this.commander.region);
    setChildren(
      this.#pathContainer,
      h("p", {}, createMutedText(`From ${originName}. Choose a region on the map, or find it here.`)),
      renderRegionList(this.game, mapView.mapData, mapView.onRegionPick),
    );
  }

  /** @param {string} regionKey */
  #setDestination(regionKey) {
    this.#destination = regionKey;
    this.mapView.panel.querySelector("h2").focus({ preventScroll: true });
    const changeButton = createButton("Choose another region", () => this.#showDestinationPicker(), { class: "quiet" });
    setChildren(
      this.#pathContainer,
      loadInto(h("div"), () => this.#loadMarchForm(), renderLoading("Finding the way…")),
      this.#renderHandoverSelector(),
      createToolbar(changeButton),
    );
    this.mapView.highlightPath([]);
  }

  async #loadMarchForm() {
    const { game, commander } = this;
    const { turn } = game;
    const marchOrder = this.#marchOrder;
    const [checkResult, regionUnits] = await Promise.all([
      game.api.post("orders/check/", { march: [marchOrder] }),
      game.api.getAllPages("units/", { region: commander.region }),
    ]);
    const [{ path, units }] = checkResult.commanders;
    if (marchOrder.destination === this.#destination && this.#pathContainer.isConnected)
      this.mapView.highlightPath([commander.region, ...path.map((step) => step.region)]);
    const addWaypoint = () => {
      this.#waypoints.push(marchOrder.destination);
      this.#showDestinationPicker();
    };
    const buttons = [createSubmitButton(`March in turn ${turn}`), createButton("And on from there…", addWaypoint)];
    return createForm(
      () => this.#submitMarch(this.#marchOrder, turn),
      renderItinerary(game, path),
      this.#renderUnitSelector(regionUnits, units),
      buttons,
    );
  }

  #renderHandoverSelector() {
    const otherCommanders = [...this.game.commanderNames].filter(([key]) => key !== this.commander.key);
    /** @param {ControlEvent} event */
    const handleChange = ({ target }) => {
      this.#relievedCommanderKey = target.value || null;
      this.#setDestination(this.#destination);
    };
    const commanderSelect = createSelect([["", "Nobody"], ...otherCommanders], this.#relievedCommanderKey ?? "", {
      onchange: handleChange,
    });
    return (
      otherCommanders.length > 0 &&
      createField("Take over from", commanderSelect, "He waits where that commander's march ends.")
    );
  }

  /**
   * @param {Unit[]} units
   * @param {string[]} defaultUnitKeys
   */
  #renderUnitSelector(units, defaultUnitKeys) {
    /** @param {Unit} unit */
    const renderUnitRow = ({ key, name, type, men }) => {
      /** @param {ControlEvent} event */
      const handleChange = ({ target }) => {
        this.#selectedUnitKeys ??= new Set(defaultUnitKeys);
        this.#selectedUnitKeys[target.checked ? "add" : "delete"](key);
      };
      const isChecked = this.#selectedUnitKeys?.has(key) ?? defaultUnitKeys.includes(key);
      return [
        createCheckbox(name, { checked: isChecked, onchange: handleChange }),
        createMutedText(`${formatNumber(men)} ${formatTitle(type).toLowerCase()}`),
      ];
    };
    const summary = h(
      "summary",
      {},
      `Troops: ${formatNumber(defaultUnitKeys.length)} of ${formatCount(units.length, "unit")} here follow him`,
    );
    return h(
      "details",
      {},
      summary,
      createPagedList(units, 20, (pageItems) => createList(pageItems.map(renderUnitRow))),
    );
  }

  /**
   * @param {object} marchOrder
   * @param {number} [turn]
   */
  async #submitMarch(marchOrder, turn) {
    await submitOrders(this.game, { march: [marchOrder] }, turn);
    await this.mapView.refreshOrders();
    this.mapView.selectRegion(this.commander.region);
  }
}

/**
 * @param {Game} game
 * @param {PathStep[]} path
 */
function renderItinerary(game, path) {
  /** @param {PathStep} step */
  const renderStep = (step) => [
    game.getRegionName(step.region),
    createMutedText(`by ${step.by}, in turn ${getArrivalTurn(game, step)}`),
  ];
  return path.length
    ? createPagedList(path, 12, (pageItems) => createList(pageItems.map(renderStep)))
    : h("p", {}, "He is there already.");
}
