// The battle report view: the replay, the timeline, why each realm took its side, and each unit's fate.

import { h } from "../../ui/dom.js";
import { loadInto, renderEmptyState, renderLoading } from "../../ui/feedback.js";
import { formatMen, formatTitle } from "../../ui/formatting.js";
import { renderRealmLabel } from "../../ui/heraldry.js";
import { createCard, createColumns, createPage, createTag } from "../../ui/layout.js";
import { createPagedList, createTable } from "../../ui/lists.js";
import { renderSideReasons } from "../preview.js";
import { renderArmies, renderOutcomeTag } from "./list.js";
import { renderReplay } from "./replay.js";

/** @type {Record<string, string>} */
const FATE_TAG_CLASSES = { stood: "good", shaken: "notable", withdrew: "", routed: "bad", destroyed: "bad" };

/**
 * @param {Game} game
 * @param {ViewContext} viewContext
 */
export async function renderBattleView(game, { key, signal }) {
  const path = /** @type {const} */ (`battles/${encodeURIComponent(key)}/`);
  const report = await game.api.get(path);
  const loadReplay = async () => renderReplay(game, report, await game.api.get(`${path}replay/`), signal);
  const regionLink = h("a", { href: game.buildViewUrl("map", report.region) }, report.region_name);
  return createPage(
    ["The battle of ", report.region_name, " ", renderOutcomeTag(game, report)],
    [`Turn ${report.turn} · ${formatTitle(report.terrain)} · `, regionLink, h("br"), report.text],
    renderNoReplayNotice(report) ?? loadInto(h("div"), loadReplay, renderLoading("Loading the replay…")),
    createColumns(
      createCard("The armies", renderArmies(game, report)),
      createCard("Why they fought", renderSideReasons(game, report.realms)),
    ),
    report.units.length > 0 &&
      createCard(
        "The units",
        createPagedList(report.units, 30, (units) => renderUnitTable(game, units)),
      ),
  );
}

/**
 * Returns null if the report has a replay.
 * @param {BattleReport} report
 */
function renderNoReplayNotice({ model, detailed }) {
  if (model === "strategic")
    return renderEmptyState("This battle was decided by the armies’ strength alone, so it has no replay.");
  return detailed ? null : renderEmptyState("You had too few men in this battle to follow it, so there is no replay.");
}

/**
 * @param {Game} game
 * @param {ReportUnit[]} units
 */
function renderUnitTable(game, units) {
  /** @param {ReportUnit} unit */
  const renderName = (unit) => [h("strong", {}, unit.name), " ", unit.started && createTag("began the fight")];
  /** @type {TableColumn<ReportUnit>[]} */
  const columns = [
    { title: "Unit", renderCell: renderName },
    { title: "Realm", renderCell: (unit) => renderRealmLabel(game, unit.realm) },
    { title: "Troops", renderCell: (unit) => formatTitle(unit.type) },
    { title: "Men", isNumeric: true, renderCell: (unit) => formatMen(unit.men, unit.exact) },
    { title: "Lost", isNumeric: true, renderCell: (unit) => formatMen(unit.lost, unit.exact) },
    { title: "Fate", renderCell: (unit) => createTag(unit.fate, FATE_TAG_CLASSES[unit.fate]) },
  ];
  return createTable(columns, units);
}
