// The turn report view: a realm's actions, observations, gains and losses in one turn.

import { h } from "../../ui/dom.js";
import { renderEmptyState } from "../../ui/feedback.js";
import { formatCount, formatNumber, formatTitle } from "../../ui/formatting.js";
import { createIcon } from "../../ui/icons.js";
import {
  createCard,
  createColumns,
  createDefinitionList,
  createList,
  createPage,
  createTag,
  createToolbar,
} from "../../ui/layout.js";
import { createPagedList } from "../../ui/lists.js";

/**
 * @param {Game} game
 * @param {ViewContext} viewContext
 */
export async function renderTurnReportView(game, { key }) {
  const lastResolvedTurn = game.status.resolved_turn;
  if (!lastResolvedTurn)
    return createPage("Report", null, renderEmptyState("The first report comes when turn 1 is resolved."));
  const turn = Number(key ?? lastResolvedTurn);
  const [report, battles] = await Promise.all([
    game.api.get(`reports/${turn}/`),
    game.api.getAllPages("battles/", { turn, limit: 1000 }),
  ]);
  /**
   * @param {number} step
   * @param {string} label
   */
  const renderTurnLink = (step, label) =>
    h("a", { class: "button", href: game.buildViewUrl("report", turn + step) }, label);
  const sectionCards = [...Map.groupBy(report.entries, (entry) => entry.section)].map((section) =>
    renderSectionCard(game, ...section),
  );
  return createPage(
    `Report of turn ${turn}`,
    `${report.date} · ${report.name} held ${formatCount(report.regions, "region")} at its end.`,
    lastResolvedTurn > 1 &&
      createToolbar(
        turn > 1 && renderTurnLink(-1, `‹ Turn ${turn - 1}`),
        turn < lastResolvedTurn && renderTurnLink(1, `Turn ${turn + 1} ›`),
      ),
    createColumns(renderBalanceCard("Men", report.men), report.money && renderBalanceCard("Money", report.money)),
    h("div", { class: "report-sections" }, battles.length > 0 && renderBattlesCard(game, battles), sectionCards),
    !sectionCards.length && renderEmptyState("It was a quiet turn."),
  );
}

/**
 * @param {string} title
 * @param {Balance} balance
 */
function renderBalanceCard(title, { start, gained, lost, end }) {
  const balanceList = createDefinitionList({
    Before: formatNumber(start),
    Gained: `+${formatNumber(gained)}`,
    Lost: `−${formatNumber(lost)}`,
    After: formatNumber(end),
  });
  return createCard(title, h("div", { class: "statistics" }, balanceList));
}

/**
 * @param {Game} game
 * @param {Battle[]} battles
 */
function renderBattlesCard(game, battles) {
  /** @param {Battle} battle */
  const renderBattleLink = ({ key, text }) => h("a", { href: game.buildViewUrl("battle", key) }, text);
  return createCard(
    "Battle reports",
    createPagedList(battles, 12, (pageItems) => createList(pageItems.map(renderBattleLink))),
  );
}

/**
 * @param {Game} game
 * @param {string} section
 * @param {ReportEntry[]} entries
 */
function renderSectionCard(game, section, entries) {
  /** @param {ReportEntry} entry */
  const renderEntry = ({ text, failed, region }) => [
    h("span", {}, failed && [createTag("not done", "bad"), " "], text),
    region &&
      h("a", { href: game.buildViewUrl("map", region) }, createIcon("map", `${game.getRegionName(region)} on the map`)),
  ];
  return createCard(
    formatTitle(section),
    createPagedList(entries, 12, (pageItems) => createList(pageItems.map(renderEntry))),
  );
}
