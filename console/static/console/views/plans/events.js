// The editor of a plan's events: a text area in the block syntax, and a dialog that generates common events.

import { openFormDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { createButton, createField, createInput, createSelect } from "../../ui/forms.js";
import { createToolbar } from "../../ui/layout.js";
import { formatEventBlocks, TRIGGER_TYPES } from "./event_syntax.js";

/**
 * @param {Deployment} deployment
 * @param {() => void} onChange
 */
export function renderEventsForm(deployment, onChange) {
  const handleInput = () => {
    deployment.plan.events = textArea.value;
    onChange();
  };
  const textArea = h(
    "textarea",
    { rows: 14, spellcheck: "false", autocapitalize: "none", oninput: handleInput },
    deployment.initialEventsText,
  );
  /** @param {string} blockText */
  const appendBlocks = (blockText) => {
    textArea.value = `${textArea.value.trim()}\n\n${blockText}\n`.trimStart();
    textArea.scrollTop = textArea.scrollHeight;
    handleInput();
  };
  return [
    createToolbar(
      createButton("Add an event…", () => openEventDialog(deployment, findUnusedEventId(textArea.value), appendBlocks)),
    ),
    createField(
      "Triggers, logic and results",
      textArea,
      "A result gives its order when its trigger comes true. Units go by their keys.",
    ),
  ];
}

/**
 * @param {Deployment} deployment
 * @param {string} eventId
 * @param {(blockText: string) => void} onAdd
 */
function openEventDialog(deployment, eventId, onAdd) {
  const { units, formations } = deployment.toJSON();
  const subjectOptions = {
    unit: units.map(({ key }) => [key, deployment.unitsByKey.get(key)?.name ?? key]),
    formation: formations.map(({ key }) => [key, key]),
  };
  const triggerFields = h("fieldset");
  const updateTriggerFields = () => {
    const { subjectKind, parameter: { label, ...inputAttributes } = {} } = TRIGGER_TYPES[triggerSelect.value];
    setChildren(
      triggerFields,
      subjectKind &&
        createField(
          `Which ${subjectKind}`,
          createSelect(subjectOptions[subjectKind], null, { name: "subjectKey", required: true }),
        ),
      label && createField(label, createInput("parameter", { type: "number", required: true, ...inputAttributes })),
    );
  };
  const triggerSelect = createSelect(
    Object.entries(TRIGGER_TYPES).map(([key, { label }]) => [key, label]),
    null,
    { onchange: updateTriggerFields },
  );
  updateTriggerFields();
  const orderOptions = deployment.orders.filter((order) => !deployment.requiresGoal(order));
  const resultFields = h(
    "fieldset",
    {},
    createField(
      "Then this formation",
      createSelect(subjectOptions.formation, "reserve", { name: "formation", required: true }),
    ),
    createField("Gets the order", createSelect(orderOptions, "seek_enemy", { name: "order" })),
  );
  /** @param {FormValues} values */
  const addEvent = ({ subjectKey, parameter, formation, order }) => {
    const conditionLines = TRIGGER_TYPES[triggerSelect.value].buildLines(subjectKey, parameter);
    onAdd(formatEventBlocks(eventId, conditionLines, formation, order));
  };
  openFormDialog({
    title: "Add an event",
    content: [createField("When", triggerSelect), triggerFields, resultFields],
    confirmLabel: "Add",
    onSubmit: addEvent,
  });
}

/**
 * @param {string} text
 * @param {number} [suffix]
 * @returns {string}
 */
function findUnusedEventId(text, suffix = 1) {
  return text.includes(`event_${suffix}`) ? findUnusedEventId(text, suffix + 1) : `event_${suffix}`;
}
