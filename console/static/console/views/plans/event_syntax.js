// Generates common plan events in the block syntax, for the dialog "Add an event".

const PERCENT_PARAMETER = { label: "Share (%)", value: 50, min: 1, max: 100 };

/**
 * By trigger keyword.
 * @type {Record<string, TriggerType>}
 */
export const TRIGGER_TYPES = {
  unit_engaged: { label: "A unit comes to blows", subjectKind: "unit", buildLines: (key) => [`unit_engaged ${key}`] },
  unit_destroyed: {
    label: "A unit has lost a share of its men",
    subjectKind: "unit",
    parameter: PERCENT_PARAMETER,
    buildLines: (key, percent) => [`unit_destroyed_fraction ${Number(percent) / 100}`, `unit_destroyed ${key}`],
  },
  formation_destroyed: {
    label: "A formation has lost a share of its units",
    subjectKind: "formation",
    parameter: PERCENT_PARAMETER,
    buildLines: (key, percent) => [
      `formation_destroyed_fraction ${Number(percent) / 100}`,
      `formation_destroyed ${key}`,
    ],
  },
  line_crossed: {
    label: "A unit crosses a line",
    subjectKind: "unit",
    parameter: { label: "Metres from your edge", value: 500 },
    buildLines: (key, y) => [`line_crossed_y ${y}`, `line_crossed ${key}`],
  },
  minute_reached: {
    label: "A minute is reached",
    parameter: { label: "Minute", value: 10, min: 0 },
    buildLines: (_, minute) => [`minute_reached ${minute}`],
  },
};

/**
 * Returns a trigger block and the result block that gives `order` to `formation` when the trigger fires.
 * @param {string} eventId
 * @param {string[]} conditionLines
 * @param {string} formation
 * @param {string} order
 */
export function formatEventBlocks(eventId, conditionLines, formation, order) {
  const triggerLines = ["event_trigger", `id ${eventId}`, ...conditionLines];
  const resultLines = ["event_result", `trigger_id ${eventId}`, `command_formation ${formation}`, `order ${order}`];
  return [...triggerLines, "", ...resultLines].join("\n");
}
