// The Game view: the schedule and the players.

import { h } from "../../ui/dom.js";
import { createColumns, createPage } from "../../ui/layout.js";
import { renderPlayerCards } from "./players.js";
import { renderScheduleCard, renderScheduleEditor } from "./schedule.js";

/**
 * @param {Game} game
 * @param {ViewContext} viewContext
 */
export function renderGameView(game, { signal }) {
  const scheduleColumn = h(
    "div",
    { class: "stack" },
    renderScheduleCard(game, signal),
    game.isMaster && renderScheduleEditor(game),
  );
  return createPage("Game", "When turns run, and who plays.", createColumns(scheduleColumn, renderPlayerCards(game)));
}
