// The Realm view of a campaign: finances, commanders, levies, spies and pending orders.

import { h } from "../../ui/dom.js";
import { loadInto, reloadInto, renderEmptyState } from "../../ui/feedback.js";
import { formatIdentifier, formatList, formatNumber } from "../../ui/formatting.js";
import { createAsyncButton, createButton } from "../../ui/forms.js";
import {
  createCard,
  createColumns,
  createDefinitionList,
  createList,
  createPage,
  createToolbar,
} from "../../ui/layout.js";
import { createPagedList } from "../../ui/lists.js";
import { fetchCommanders, renderCommanderCard } from "./commanders.js";
import { hasOrderEvents, openSpyDialog, renderPendingOrders, submitOrders } from "./orders.js";

/** @type {Record<string, string>} */
const SEASON_LABELS = { winter: "winter", harvest: "harvest time", sailing: "sailing season" };

/**
 * @param {Game} game
 * @param {ViewContext} viewContext
 */
export function renderCampaignView(game, { signal }) {
  const container = loadInto(h("div"), () => loadCampaignPage(game));
  game.subscribe(
    "events",
    signal,
    (events) => hasOrderEvents(events) && reloadInto(container, () => loadCampaignPage(game)),
  );
  return container;
}

/** @param {Game} game */
async function loadCampaignPage(game) {
  const [{ date, seasons, affairs }, commanders] = await Promise.all([
    game.api.get("campaign/"),
    fetchCommanders(game),
  ]);
  const ordersCard = createCard("New orders", renderPendingOrders(game));
  return createPage(
    game.realm ? game.getRealmName(game.realm) : "Campaign",
    [date, formatList(seasons.map((season) => SEASON_LABELS[season]))].filter(Boolean).join(" · "),
    affairs ? createColumns(renderRealmCard(game, affairs), ordersCard) : ordersCard,
    createCard("Commanders", renderCommanderList(game, commanders)),
    affairs &&
      createColumns(
        game.isSystemEnabled("economy") && renderLeviesCard(game, affairs),
        game.isSystemEnabled("intelligence") && renderSpiesCard(game, affairs),
      ),
  );
}

/**
 * @param {Game} game
 * @param {RealmAffairs} realmAffairs
 */
function renderRealmCard(game, { money, vacancies, computer }) {
  const ownedRegions = [...game.regions.values()].filter(({ owner }) => owner === game.realm);
  const financeValues = money && {
    Treasury: formatNumber(money.treasury),
    Revenue: `+${formatNumber(money.revenue)}`,
    Upkeep: `−${formatNumber(money.upkeep)}`,
  };
  const computerToggle = createAsyncButton(computer ? "Take the realm back" : "Let the computer stand in", () =>
    submitOrders(game, { computer: !computer }),
  );
  return createCard(
    "The realm",
    h(
      "div",
      { class: "statistics" },
      createDefinitionList({ ...financeValues, Regions: formatNumber(ownedRegions.length), Vacancies: vacancies }),
    ),
    computer && h("p", {}, "The computer runs this realm. Orders that you give still come first."),
    game.isSystemEnabled("computer") && createToolbar(computerToggle),
  );
}

/**
 * @param {Game} game
 * @param {Commander[]} commanders
 */
function renderCommanderList(game, commanders) {
  /** @param {Commander} commander */
  const openMarchPlanner = ({ region, key }) => (location.hash = game.buildViewUrl("map", region, { march: key }));
  /** @param {Commander[]} pageItems */
  const renderCards = (pageItems) =>
    h(
      "div",
      { class: "tiles" },
      pageItems.map((commander) => renderCommanderCard(game, commander, () => openMarchPlanner(commander))),
    );
  commanders.sort((first, second) => second.seniority - first.seniority);
  return commanders.length
    ? createPagedList(commanders, 12, renderCards)
    : renderEmptyState("There are none. Appoint one from a region on the map.");
}

/**
 * @param {Game} game
 * @param {string} regionKey
 */
const renderRegionLink = (game, regionKey) =>
  h("a", { href: game.buildViewUrl("map", regionKey) }, game.getRegionName(regionKey));

/**
 * @template T
 * @param {string} emptyText
 * @param {T[]} rows
 * @param {(row: T) => Content} renderRow
 */
const renderListOrEmpty = (emptyText, rows, renderRow) =>
  rows.length
    ? createPagedList(rows, 10, (pageItems) => createList(pageItems.map(renderRow)))
    : renderEmptyState(emptyText);

/**
 * @param {Game} game
 * @param {RealmAffairs} realmAffairs
 */
function renderLeviesCard(game, { levies }) {
  /** @param {Levy} levy */
  const renderLevy = ({ region, type, men }) => [
    h("span", {}, `${formatNumber(men)} ${formatIdentifier(type)} at `, renderRegionLink(game, region)),
    createAsyncButton("Call off", () => submitOrders(game, { recruit: [{ region, type, men: 0 }] }), {
      class: "quiet",
    }),
  ];
  return createCard(
    "Levies",
    renderListOrEmpty("None. Recruit from one of your regions on the map.", levies, renderLevy),
  );
}

/**
 * @param {Game} game
 * @param {RealmAffairs} realmAffairs
 */
function renderSpiesCard(game, { spies }) {
  /** @param {SpyNetwork} spyNetwork */
  const renderSpyNetwork = ({ region, task }) => [
    h("span", {}, "At ", renderRegionLink(game, region), `, to ${task}`),
    createButton("Change…", () => openSpyDialog(game, region, task), { class: "quiet" }),
  ];
  return createCard(
    "Spies",
    renderListOrEmpty("None. Send them from a foreign region on the map.", spies, renderSpyNetwork),
  );
}
