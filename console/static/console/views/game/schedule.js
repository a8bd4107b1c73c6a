// The turn schedule and the realms' readiness. A game master can edit, pause and resume the schedule.

import { h } from "../../ui/dom.js";
import { loadInto, reloadInto, renderError, showNotification } from "../../ui/feedback.js";
import { formatDateTime, formatDuration, formatList } from "../../ui/formatting.js";
import {
  createAsyncButton,
  createCheckbox,
  createField,
  createForm,
  createInput,
  createSelect,
  createSubmitButton,
} from "../../ui/forms.js";
import { createCard, createDefinitionList, createToolbar } from "../../ui/layout.js";

/** @type {Record<string, number>} */
const SECONDS_PER_UNIT = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function renderScheduleCard(game, signal) {
  const container = loadInto(h("div"), () => loadScheduleDetails(game));
  game.subscribe("events", signal, () => reloadInto(container, () => loadScheduleDetails(game)));
  return createCard("Schedule", container);
}

/** @param {Game} game */
async function loadScheduleDetails(game) {
  const { schedule, status } = game;
  /** @param {string[]|null} realmKeys */
  const formatRealmNames = (realmKeys) => (realmKeys ? formatList(realmKeys.map(game.getRealmName)) || "Nobody" : null);
  const sealedTurn = status.sealed && (await game.masterApi.get(`turns/${status.resolved_turn + 1}/`));
  const togglePause = async () => {
    await game.masterApi.post(`schedule/${schedule.paused ? "resume" : "pause"}/`);
    await game.pollEvents();
  };
  const resetDeadline = async () => {
    await game.masterApi.patch("schedule/", { reset_deadline: true });
    await game.pollEvents();
  };
  return [
    (sealedTurn?.stopped || sealedTurn?.error) &&
      renderError({
        message: `turn ${sealedTurn.turn} has failed. ${sealedTurn.error ?? "It waits for a game master"}`,
      }),
    createDefinitionList({
      "Turns run": describeSchedule(schedule),
      [`Deadline of turn ${schedule.open_turn}`]: schedule.paused
        ? "Paused"
        : schedule.deadline
          ? formatDateTime(schedule.deadline)
          : "None",
      "Set by hand": schedule.manual_deadline && formatDateTime(schedule.manual_deadline),
      Ready: formatRealmNames(schedule.ready),
      "Waiting for": formatRealmNames(schedule.waiting_for),
    }),
    game.isMaster &&
      createToolbar(
        createAsyncButton(schedule.paused ? "Resume" : "Pause", togglePause),
        schedule.manual_deadline && createAsyncButton("Reset the deadline", resetDeadline),
      ),
  ];
}

/** @param {Schedule} schedule */
function describeSchedule({ every_seconds, cron, time_zone, when_ready }) {
  const timingText = every_seconds
    ? `Every ${formatDuration(every_seconds)}`
    : cron && `At “${cron}”, ${time_zone} time`;
  if (!timingText) return when_ready ? "When all are ready" : "When the game master says";
  return when_ready ? `${timingText}, or when all are ready` : timingText;
}

/** @param {Game} game */
export function renderScheduleEditor(game) {
  const { every_seconds, cron, time_zone, when_ready } = game.schedule;
  const intervalSeconds = every_seconds ?? SECONDS_PER_UNIT.days;
  const unit = Object.keys(SECONDS_PER_UNIT).find((name) => intervalSeconds % SECONDS_PER_UNIT[name] === 0);
  const fieldsets = {
    interval: h(
      "fieldset",
      {},
      createField(
        "Every",
        createInput("count", {
          type: "number",
          min: 1,
          required: true,
          value: intervalSeconds / SECONDS_PER_UNIT[unit],
        }),
      ),
      createField("Unit", createSelect(Object.keys(SECONDS_PER_UNIT), unit, { name: "unit" })),
    ),
    cron: h(
      "fieldset",
      {},
      createField(
        "Cron expression",
        createInput("cron", { required: true, value: cron, placeholder: "0 20 * * mon,thu" }),
      ),
      createField("Time zone", createInput("time_zone", { required: true, value: time_zone })),
    ),
  };
  const updateFieldsets = () =>
    Object.entries(fieldsets).forEach(
      ([name, fieldset]) => (fieldset.hidden = fieldset.disabled = name !== modeSelect.value),
    );
  const modeOptions = [
    ["none", "None"],
    ["interval", "At an interval"],
    ["cron", "At set times"],
  ];
  const modeSelect = createSelect(modeOptions, every_seconds ? "interval" : cron ? "cron" : "none", {
    onchange: updateFieldsets,
  });
  updateFieldsets();
  const whenReadyCheckbox = createCheckbox("Run the turn as soon as all realms are ready", {
    name: "when_ready",
    checked: when_ready,
  });
  const deadlineField = createField(
    "Move this turn’s deadline",
    createInput("deadline", { type: "datetime-local" }),
    "Optional, in your own time zone.",
  );
  /** @param {FormValues} values */
  const handleSubmit = (values) => saveSchedule(game, values);
  return createCard(
    "Change the schedule",
    createForm(
      handleSubmit,
      createField("Deadlines", modeSelect),
      fieldsets.interval,
      fieldsets.cron,
      whenReadyCheckbox,
      deadlineField,
      createSubmitButton("Save the schedule"),
    ),
  );
}

/**
 * @param {Game} game
 * @param {FormValues} values
 */
async function saveSchedule(game, { count, unit, cron, time_zone, when_ready, deadline }) {
  await game.masterApi.patch("schedule/", {
    every_seconds: count ? Number(count) * SECONDS_PER_UNIT[unit] : null,
    cron: cron ?? null,
    time_zone,
    when_ready: Boolean(when_ready),
    deadline: deadline ? new Date(deadline) : undefined,
  });
  showNotification("The schedule is saved.");
  await game.pollEvents();
}
