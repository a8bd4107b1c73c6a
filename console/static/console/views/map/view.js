// The map view: the canvas, and a side panel with the region list or the selected region.

import { computeBounds } from "../../canvas/camera.js";
import { Viewport } from "../../canvas/viewport.js";
import { updateCurrentRoute } from "../../router.js";
import { h, setChildren } from "../../ui/dom.js";
import { createIcon } from "../../ui/icons.js";
import { createMutedText } from "../../ui/layout.js";
import { fetchCommanders } from "../campaign/commanders.js";
import { MarchPlanner } from "../campaign/march.js";
import { hasOrderEvents } from "../campaign/orders.js";
import { hasCoordinates, MapGeometry } from "./geometry.js";
import { fetchMapData } from "./map_data.js";
import { paintMap, READABLE_SPACING_PX } from "./painting.js";
import { renderRegionList } from "./region_list.js";
import { renderRegionPanel } from "./region_panel.js";

const MAX_SPACING_PX = 500;
/**
 * The most recently visible bounds, so that rendering the view again after a turn does not move the map.
 * @type {WeakMap<Game, Bounds>}
 */
const lastBoundsByGame = new WeakMap();

/**
 * @param {Game} game
 * @param {ViewContext} viewContext
 */
export async function renderMapView(game, { key, query, signal }) {
  const mapData = await fetchMapData(game);
  if (signal.aborted) return null;
  const mapView = new MapView(game, mapData, key, signal);
  const marchingCommander = mapData.commanders.find((commander) => commander.key === query.march);
  if (marchingCommander) new MarchPlanner(mapView, marchingCommander);
  game.subscribe("events", signal, (events) => hasOrderEvents(events) && mapView.refreshOrders());
  return mapView.element;
}

export class MapView {
  panel = h("aside", { class: "panel", "aria-label": "Regions" });
  /** @type {string|null} */
  selectedKey = null;
  /**
   * The region keys along the march that is being planned.
   * @type {string[]}
   */
  highlightedPath = [];
  /**
   * Handles a click on a region. MarchPlanner replaces it.
   * @type {(regionKey: string|null) => unknown}
   */
  onRegionPick = this.selectRegion;

  /**
   * @param {Game} game
   * @param {MapData} mapData
   * @param {string} key
   * @param {AbortSignal} signal
   */
  constructor(game, mapData, key, signal) {
    this.game = game;
    this.mapData = mapData;
    this.signal = signal;
    this.selectedKey = game.regions.has(key) ? key : null;
    const regions = [...game.regions.values()];
    if (regions.some(hasCoordinates)) this.#createViewport(new MapGeometry(regions, mapData.routes));
    this.regionList = renderRegionList(game, mapData, (region) => this.onRegionPick(region));
    this.element = h(
      "div",
      { class: this.viewport ? "map" : "map list-only" },
      h("h1", { class: "visually-hidden" }, "Map"),
      this.viewport?.element,
      this.panel,
    );
    this.#updatePanel();
  }

  /** @param {string} key */
  selectRegion(key) {
    if (this.signal.aborted) return;
    const hadFocus = this.panel.contains(document.activeElement);
    this.selectedKey = key;
    this.highlightedPath = [];
    this.onRegionPick = this.selectRegion;
    updateCurrentRoute({ key, query: { march: null } });
    this.#updatePanel();
    if (hadFocus) this.panel.querySelector("h2").focus();
    this.revealRegion(key);
  }

  /** @param {string[]} regionKeys */
  highlightPath(regionKeys) {
    this.highlightedPath = regionKeys;
    if (regionKeys.length) this.revealRegion(regionKeys.at(-1));
    else this.viewport?.requestRepaint();
  }

  /** Reloads the commanders. If the request fails, the previous marches stay on the map. */
  async refreshOrders() {
    this.mapData.commanders = await fetchCommanders(this.game).catch(() => this.mapData.commanders);
    if (this.selectedKey && this.onRegionPick === this.selectRegion) this.selectRegion(this.selectedKey);
    else this.viewport?.requestRepaint();
  }

  /** @param {string} key */
  revealRegion(key) {
    const node = this.geometry?.nodesByKey.get(key);
    if (node) this.viewport.revealPoint(node.x, node.y, READABLE_SPACING_PX / this.geometry.spacing);
    else this.viewport?.requestRepaint();
  }

  #updatePanel() {
    const heading = h("h2", { tabindex: -1 }, "Regions");
    const noCoordinatesNotice =
      !this.viewport && h("p", {}, createMutedText("This world has no coordinates, so its regions are listed."));
    setChildren(
      this.panel,
      this.selectedKey ? renderRegionPanel(this, this.selectedKey) : [heading, noCoordinatesNotice, this.regionList],
    ).scrollTop = 0;
  }

  /** @param {MapGeometry} geometry */
  #createViewport(geometry) {
    const { signal } = this;
    this.geometry = geometry;
    this.viewport = new Viewport({
      label: "Map of the regions that are listed beside it",
      worldBounds: geometry.bounds,
      initialBounds: this.#getInitialBounds(),
      maxScale: MAX_SPACING_PX / geometry.spacing,
      onPaint: (context, camera, palette) => paintMap(context, camera, palette, this),
      onTap: (x, y) => this.onRegionPick(geometry.findNearestNode(x, y)?.key ?? null),
      signal,
    });
    this.viewport.element.append(renderLegend(this.game));
    signal.addEventListener(
      "abort",
      () => this.viewport.camera.width && lastBoundsByGame.set(this.game, this.viewport.camera.bounds),
    );
  }

  /**
   * Returns the last visible bounds, unless the selected region is outside them. Otherwise returns bounds around
   * that region or the realm's own regions, or else the whole map.
   */
  #getInitialBounds() {
    const { geometry, game } = this;
    const node = geometry.nodesByKey.get(this.selectedKey);
    const lastBounds = lastBoundsByGame.get(game);
    /** @param {Point} point */
    const isInLastBounds = ({ x, y }) =>
      x > lastBounds.left && x < lastBounds.right && y > lastBounds.bottom && y < lastBounds.top;
    if (lastBounds && (!node || isInLastBounds(node))) return lastBounds;
    const focusNodes = node ? [node] : geometry.nodes.filter(({ owner }) => owner && owner === game.realm);
    const focusBounds = computeBounds(focusNodes, (focusNodes.length > 5 ? 1 : 4) * geometry.spacing);
    return focusNodes.length && focusBounds.right - focusBounds.left < geometry.bounds.right - geometry.bounds.left
      ? focusBounds
      : geometry.bounds;
  }
}

/** @param {Game} game */
function renderLegend(game) {
  /**
   * @param {Content} symbol
   * @param {string} text
   */
  const renderEntry = (symbol, text) => h("span", {}, symbol, text);
  return h(
    "div",
    { class: "legend" },
    renderEntry(createIcon("battles"), "battle"),
    game.isSystemEnabled("sieges") && renderEntry(h("i", { class: "ring" }), "siege"),
    game.isSystemEnabled("movement") && renderEntry(h("b", {}, "→"), "march"),
    renderEntry(h("b", {}, "≈"), "estimate"),
  );
}
