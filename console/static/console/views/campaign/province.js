// The campaign section of a region's panel: its economy, siege, commanders and available orders.

import { h } from "../../ui/dom.js";
import { formatCount, formatIdentifier, formatNumber } from "../../ui/formatting.js";
import { createButton } from "../../ui/forms.js";
import { renderRealmLabel } from "../../ui/heraldry.js";
import { createIcon } from "../../ui/icons.js";
import { createDefinitionList, createMutedText, createToolbar } from "../../ui/layout.js";
import { createPagedList } from "../../ui/lists.js";
import { renderCommanderCard } from "./commanders.js";
import { MarchPlanner } from "./march.js";
import { openAppointmentDialog, openLevyDialog, openSpyDialog } from "./orders.js";

/**
 * @param {MapView} mapView
 * @param {string} region
 */
export async function renderProvinceDetails(mapView, region) {
  const { game, mapData } = mapView;
  const [provincePage, { affairs }] = await Promise.all([
    game.api.get("provinces/", { region }),
    game.isRuler ? game.api.get("campaign/") : { affairs: undefined },
  ]);
  const [province] = provincePage.results;
  const commanders = mapData.commanders.filter((commander) => commander.region === region);
  /** @param {Commander} commander */
  const renderCard = (commander) => renderCommanderCard(game, commander, () => new MarchPlanner(mapView, commander));
  return [
    createDefinitionList({
      Revenue: game.isSystemEnabled("economy") ? formatNumber(province.revenue) : null,
      Loyalty: province.loyalty,
      Devastation: province.devastation || null,
      Kind:
        [province.port && "Port", province.tribal && "Tribal", province.sacked_turns && "Sacked"]
          .filter(Boolean)
          .join(", ") || null,
    }),
    province.siege_turns > 0 && renderSiege(game, province),
    affairs && renderProvinceOrders(mapView, province, affairs),
    createPagedList(commanders, 5, (pageItems) => pageItems.map(renderCard)),
  ];
}

/**
 * @param {Game} game
 * @param {Province} province
 */
function renderSiege(game, { besieger, siege_turns }) {
  const besiegerLabel = besieger && [" by ", renderRealmLabel(game, besieger)];
  return h(
    "p",
    { class: "siege" },
    createIcon("siege"),
    " Besieged",
    besiegerLabel,
    ` for ${formatCount(siege_turns, "turn")}.`,
  );
}

/**
 * @param {MapView} mapView
 * @param {Province} province
 * @param {RealmAffairs} realmAffairs
 */
function renderProvinceOrders({ game, mapData }, province, { money, vacancies, levies, spies }) {
  /** @param {{region: string}} item */
  const isInProvince = ({ region }) => region === province.key;
  const isOwn = province.owner === game.realm;
  const hasPresence = isOwn || mapData.forces.get(province.key)?.some(({ realm }) => realm === game.realm);
  const spyTask = spies.find(isInProvince)?.task;
  return [
    levies
      .filter(isInProvince)
      .map(({ men, type }) => h("p", {}, createMutedText(`Raising ${formatNumber(men)} ${formatIdentifier(type)}.`))),
    spyTask && h("p", {}, createMutedText(`Your spies here are to ${spyTask}.`)),
    createToolbar(
      money && province.recruits?.length > 0 && createButton("Recruit…", () => openLevyDialog(game, province, money)),
      hasPresence && vacancies > 0 && createButton("Appoint…", () => openAppointmentDialog(game, province.key)),
      game.isSystemEnabled("intelligence") &&
        (!isOwn || spyTask) &&
        createButton("Spies…", () => openSpyDialog(game, province.key, spyTask)),
    ),
  ];
}
