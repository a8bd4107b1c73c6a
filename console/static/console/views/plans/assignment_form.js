// The form for one formation or individually positioned unit: its position, orders and members.

import { h } from "../../ui/dom.js";
import { formatIdentifier, formatNumber } from "../../ui/formatting.js";
import { createCheckbox, createField, createInput, createSelect } from "../../ui/forms.js";
import { createList, createMutedText } from "../../ui/layout.js";
import { createPagedList } from "../../ui/lists.js";

/** @type {Record<FollowUpTrigger, string>} */
const FOLLOW_UP_LABELS = {
  on_arrival: "On arrival",
  on_contact: "On contact",
  on_victory: "After a victory",
  on_fire: "Under fire",
  on_enemy_near: "When the enemy is near",
};

/**
 * Calls `onChange` after each edit, and also `onRearrange` if it changes a formation's members or `column`. The
 * returned element's `updatePositionFields` shows the result of a drag.
 * @param {Deployment} deployment
 * @param {Assignment} assignment
 * @param {() => void} onChange
 * @param {() => void} onRearrange
 */
export function renderAssignmentForm(deployment, assignment, onChange, onRearrange) {
  /**
   * @param {(target: HTMLInputElement) => unknown} applyEdit
   * @returns {(event: ControlEvent) => void}
   */
  const createEditHandler = (applyEdit) => (event) => {
    applyEdit(event.target);
    updatePositionFields();
    onChange();
  };
  /** @param {(target: HTMLInputElement) => unknown} applyEdit */
  const createRearrangeHandler = (applyEdit) =>
    createEditHandler((target) => {
      applyEdit(target);
      onRearrange();
    });
  const startFields = renderPositionFields(
    "Starts",
    () => deployment.getStartPosition(assignment),
    (x, y) => deployment.setStartPosition(assignment, x, y),
    createEditHandler,
  );
  const goalFields = renderPositionFields(
    "Goal",
    () => deployment.getGoalPosition(assignment),
    (x, y) => deployment.setGoal(assignment, { x, y }),
    createEditHandler,
  );
  const updatePositionFields = () => {
    goalFields.hidden = !deployment.acceptsGoal(assignment.order);
    startFields.updateInputs();
    goalFields.updateInputs();
  };
  const orderSelect = createSelect([["", "By its stance"], ...deployment.orders], assignment.order, {
    onchange: createEditHandler(({ value }) => deployment.setOrder(assignment, value)),
  });
  const handleFacingChange = createEditHandler(
    ({ valueAsNumber }) => (assignment.facing = Math.round(valueAsNumber || 0) % 360),
  );
  const facingInput = createInput("facing", {
    type: "number",
    step: 15,
    value: assignment.facing ?? 0,
    onchange: handleFacingChange,
  });
  const isFormation = deployment.isFormation(assignment);
  updatePositionFields();
  const element = h(
    "div",
    {},
    h("fieldset", {}, createField("Order", orderSelect), createField("Facing (°)", facingInput)),
    startFields,
    goalFields,
    isFormation &&
      createCheckbox("In column", {
        checked: assignment.column,
        onchange: createRearrangeHandler(({ checked }) => (assignment.column = checked)),
      }),
    h(
      "details",
      {},
      h("summary", {}, "Follow-up orders"),
      /** @type {FollowUpTrigger[]} */ (Object.keys(FOLLOW_UP_LABELS)).map((trigger) =>
        renderFollowUpField(deployment, assignment, trigger, createEditHandler),
      ),
    ),
    isFormation && renderMemberList(deployment, assignment, createRearrangeHandler),
  );
  return Object.assign(element, { updatePositionFields });
}

/**
 * @param {string} label
 * @param {() => Point|null} getPosition
 * @param {(x: number, y: number) => void} setPosition
 * @param {(applyEdit: (target: HTMLInputElement) => unknown) => (event: ControlEvent) => void} createEditHandler
 */
function renderPositionFields(label, getPosition, setPosition, createEditHandler) {
  const handleChange = createEditHandler(() => setPosition(xInput.valueAsNumber || 0, yInput.valueAsNumber || 0));
  const [xInput, yInput] = ["x", "y"].map((axis) =>
    createInput(axis, { type: "number", step: 5, onchange: handleChange }),
  );
  const updateInputs = () => {
    const position = getPosition() ?? { x: 0, y: 0 };
    xInput.value = String(Math.round(position.x));
    yInput.value = String(Math.round(position.y));
  };
  return Object.assign(
    h("fieldset", {}, createField(`${label}: m right`, xInput), createField(`${label}: m forward`, yInput)),
    { updateInputs },
  );
}

/**
 * @param {Deployment} deployment
 * @param {Assignment} assignment
 * @param {FollowUpTrigger} trigger
 * @param {(applyEdit: (target: HTMLInputElement) => unknown) => (event: ControlEvent) => void} createEditHandler
 */
function renderFollowUpField(deployment, assignment, trigger, createEditHandler) {
  const currentFollowUp = assignment[trigger];
  // The field cannot set a goal, so it offers an order that requires one only if that is the current order.
  const extraOptions = deployment.requiresGoal(currentFollowUp?.order) ? [currentFollowUp.order] : [];
  const orderOptions = deployment.orders.filter((order) => !deployment.requiresGoal(order));
  const handleChange = createEditHandler(
    ({ value }) =>
      (assignment[trigger] = value === currentFollowUp?.order ? currentFollowUp : value ? { order: value } : undefined),
  );
  return createField(
    FOLLOW_UP_LABELS[trigger],
    createSelect([["", "Carry on"], ...extraOptions, ...orderOptions], currentFollowUp?.order, {
      onchange: handleChange,
    }),
  );
}

/**
 * @param {Deployment} deployment
 * @param {Assignment} formation
 * @param {(applyEdit: (target: HTMLInputElement) => unknown) => (event: ControlEvent) => void} createEditHandler
 */
function renderMemberList(deployment, formation, createEditHandler) {
  /** @param {string} key */
  const isMember = (key) => deployment.plan.units.some((unit) => unit.key === key && unit.formation === formation.key);
  /** @param {{key: string, name: string, type?: string, men?: number}} unit */
  const renderUnitRow = ({ key, name, type, men }) => [
    createCheckbox(name, {
      checked: isMember(key),
      onchange: createEditHandler(({ checked }) => deployment.assignUnit(key, checked && formation)),
    }),
    createMutedText(type ? `${formatNumber(men)} ${formatIdentifier(type)}` : "not here"),
  ];
  const absentUnits = deployment.plan.units.filter(({ key }) => !deployment.unitsByKey.has(key));
  const listedUnits = [...deployment.unitsByKey.values(), ...absentUnits.map(({ key }) => ({ key, name: key }))];
  const hint = h("small", {}, "A unit that is in no formation joins the default line.");
  return h(
    "details",
    { open: !listedUnits.some(({ key }) => isMember(key)) },
    h("summary", {}, "Its units"),
    hint,
    createPagedList(listedUnits, 20, (pageItems) => createList(pageItems.map(renderUnitRow))),
  );
}
