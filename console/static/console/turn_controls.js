// The masthead's turn controls: the open turn, its deadline, and the Ready and Run turn buttons.

import { startCooldown } from "./ui/activation.js";
import { h, setChildren } from "./ui/dom.js";
import { formatDuration } from "./ui/formatting.js";
import { createAsyncButton } from "./ui/forms.js";

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function renderTurnControls(game, signal) {
  const turnLabel = h("strong");
  const statusLabel = h("span");
  const readyButton = game.isRuler && createAsyncButton("", () => toggleReadiness(game));
  const runButton = game.isMaster && createAsyncButton("", () => runTurn(game), { class: "primary" });
  let renderedStatus = game.status;
  const updateControls = () => {
    // The cooldown keeps a click that was meant for one turn from applying to the next.
    if (readyButton && game.turn !== renderedStatus.open_turn) startCooldown(readyButton);
    if (runButton && game.status.resolved_turn !== renderedStatus.resolved_turn) startCooldown(runButton);
    renderedStatus = game.status;
    setChildren(turnLabel, `Turn ${game.turn}`, game.date && h("small", {}, ` · ${game.date}`));
    setChildren(statusLabel, formatTurnStatus(game));
    if (readyButton)
      setChildren(readyButton, isRealmReady(game) ? "✓ Ready" : "Ready?").setAttribute(
        "aria-pressed",
        String(isRealmReady(game)),
      );
    if (runButton) setChildren(runButton, `Run turn ${game.status.resolved_turn + 1}`);
  };
  const countdownTimer = setInterval(() => setChildren(statusLabel, formatTurnStatus(game)), 1000);
  signal.addEventListener("abort", () => clearInterval(countdownTimer));
  game.subscribe("events", signal, updateControls);
  updateControls();
  return h("div", { class: "turn-controls" }, h("div", {}, turnLabel, statusLabel), readyButton, runButton);
}

/** @param {Game} game */
function formatTurnStatus({ status, schedule }) {
  if (status.sealed) return `resolving turn ${status.resolved_turn + 1}…`;
  if (schedule.paused) return "paused";
  if (!schedule.deadline) return schedule.when_ready ? "runs when all are ready" : "open for orders";
  const remainingSeconds = (new Date(schedule.deadline).getTime() - Date.now()) / 1000;
  return remainingSeconds > 0 ? `runs in ${formatDuration(remainingSeconds)}` : "due now";
}

/** @param {Game} game */
const isRealmReady = (game) => game.schedule.ready.includes(game.realm);

/** @param {Game} game */
async function toggleReadiness(game) {
  await game.api.put("readiness/", { ready: !isRealmReady(game), turn: game.turn });
  await game.pollEvents();
}

/**
 * Requests resolution of the next turn. `expect` makes the request idempotent; the feed reports completion.
 * @param {Game} game
 */
async function runTurn(game) {
  const turn = await game.masterApi.post("turns/", { expect: game.status.resolved_turn + 1 });
  await game.pollEvents();
  if (turn.state !== "done" && turn.error) throw new Error(`turn ${turn.turn} failed: ${turn.error}`);
}
