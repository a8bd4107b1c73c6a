// The side panel of the selected region: its owner, battles, forces, preview and routes.

import { TWELFTHS_PER_TURN } from "../../rules/timing.js";
import { h } from "../../ui/dom.js";
import { loadInto, renderEmptyState } from "../../ui/feedback.js";
import { formatMen, formatTitle } from "../../ui/formatting.js";
import { createButton } from "../../ui/forms.js";
import { renderRealmLabel } from "../../ui/heraldry.js";
import { createIcon } from "../../ui/icons.js";
import { createDefinitionList, createList, createMutedText, createToolbar } from "../../ui/layout.js";
import { createPagedList } from "../../ui/lists.js";
import { renderProvinceDetails } from "../campaign/province.js";
import { canEditPlans } from "../plans/list.js";
import { renderPreview } from "../preview.js";

/**
 * @param {MapView} mapView
 * @param {string} key
 */
export function renderRegionPanel(mapView, key) {
  const { game, mapData } = mapView;
  const { name, owner, terrain, walls } = game.regions.get(key);
  const forces = mapData.forces.get(key);
  const battles = mapData.battles.get(key);
  const hasArmy = forces?.some((force) => force.realm === game.realm && force.forces === "land");
  const hasOwnForces = forces?.some(({ realm }) => realm === game.realm);
  return [
    createButton("‹ All regions", () => mapView.selectRegion(null), { class: "quiet" }),
    h("h2", { tabindex: -1 }, name),
    createDefinitionList({
      Owner: owner ? renderRealmLabel(game, owner) : "Nobody",
      Terrain: formatTitle(terrain),
      Walls: walls || "None",
    }),
    game.isCampaign && loadInto(h("div"), () => renderProvinceDetails(mapView, key)),
    battles &&
      createSection(
        "Last turn",
        createList(battles.map((battle) => h("a", { href: game.buildViewUrl("battle", battle.key) }, battle.text))),
      ),
    createSection(
      "Forces",
      forces ? loadInto(h("div"), () => loadForceList(game, key)) : renderEmptyState("You have no word from here."),
    ),
    (hasOwnForces || (!game.realm && forces?.length > 0)) &&
      createToolbar(
        h("a", { class: "button", href: game.buildViewUrl("units", null, { region: key }) }, "Set stances"),
        hasArmy &&
          canEditPlans(game) &&
          h("a", { class: "button", href: game.buildViewUrl("plan", null, { region: key }) }, "Plan a battle"),
      ),
    game.realm &&
      forces?.some(({ realm }) => realm !== forces[0].realm) &&
      createSection(
        game.isSystemEnabled("engagement") ? "If it came to battle" : "If nothing changes",
        renderPreview(game, { regions: [key] }),
      ),
    renderRoutes(mapView, key),
  ];
}

/**
 * @param {string} title
 * @param {...Content} content
 */
const createSection = (title, ...content) => h("section", {}, h("h3", {}, title), content);

/**
 * @param {Game} game
 * @param {string} region
 */
async function loadForceList(game, region) {
  const forces = (await game.api.get("forces/", { region, units: true })).results[0]?.forces ?? [];
  forces.sort((first, second) => second.men - first.men);
  return forces.length
    ? createPagedList(forces, 10, (pageItems) => pageItems.map((force) => renderForce(game, force)))
    : renderEmptyState("Nobody is here.");
}

/**
 * @param {Game} game
 * @param {Force} force
 */
function renderForce(game, { realm, forces, men: menCount, exact, units }) {
  /** @param {Force["units"][number]} unit */
  const renderUnit = (unit) => [
    h("span", {}, unit.name, " ", createMutedText(formatTitle(unit.type))),
    formatMen(unit.men, exact),
  ];
  return h(
    "details",
    { class: "force" },
    h(
      "summary",
      {},
      renderRealmLabel(game, realm),
      forces === "sea" && createIcon("ship", "fleet"),
      h("strong", {}, formatMen(menCount, exact)),
    ),
    units
      ? createPagedList(units, 20, (pageItems) => createList(pageItems.map(renderUnit)))
      : renderEmptyState("Too far off to make out units."),
  );
}

/**
 * @param {MapView} mapView
 * @param {string} key
 */
function renderRoutes(mapView, key) {
  const routes = mapView.mapData.routes.filter(({ from, to }) => from === key || to === key);
  /** @param {MapRoute} route */
  const renderRoute = ({ from, to, kind, points }) => {
    const neighborKey = from === key ? to : from;
    return [
      createButton(mapView.game.getRegionName(neighborKey), () => mapView.selectRegion(neighborKey), {
        class: "quiet",
      }),
      createMutedText(`${points}/${TWELFTHS_PER_TURN} of a turn by ${kind}`),
    ];
  };
  return (
    routes.length > 0 &&
    createSection(
      "Routes",
      createPagedList(routes, 12, (pageItems) => createList(pageItems.map(renderRoute))),
    )
  );
}
