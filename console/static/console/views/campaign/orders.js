// Submits campaign orders. Holds the dialogs of those other than marches, and the list of pending orders.

import { openFormDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { renderEmptyState, showNotification } from "../../ui/feedback.js";
import { formatCount, formatIdentifier, formatNumber, formatTitle } from "../../ui/formatting.js";
import { createAsyncButton, createField, createInput, createSelect } from "../../ui/forms.js";
import { renderShield } from "../../ui/heraldry.js";
import { createList, createTag } from "../../ui/layout.js";
import { createApiPagedList } from "../../ui/lists.js";

/** @type {Record<number, string>} */
export const RISK_LABELS = { 1: "Cautious", 2: "Even", 3: "Bold" };
const FALLBACK_OPTIONS = [
  ["manoeuvre", "Manoeuvre: stay in the field and avoid battle"],
  ["defend", "Defend: take shelter where he is"],
  ["retreat", "Retreat: fall back to a friendly region"],
];
const SPY_TASK_OPTIONS = [
  ["watch", "Watch, and sharpen estimates"],
  ["bribe", "Bribe the garrison"],
  ["assassinate", "Assassinate a commander"],
  ["disband", "Disband the network"],
];

/**
 * Posts `orders`, which holds lists of orders by kind and is applied atomically. Views update from the feed.
 * @param {Game} game
 * @param {object} orders
 * @param {number} [turn]
 */
export async function submitOrders(game, orders, turn = game.turn) {
  const { effective_turn } = await game.api.post("orders/", { ...orders, turn });
  showNotification(`The order counts for turn ${effective_turn}.`);
  await game.pollEvents();
}

/** @param {FeedEvent[]} events */
export const hasOrderEvents = (events) => events.some(({ kind }) => kind.startsWith("orders_"));

/**
 * `buildOrders` converts the form's values into the argument of `submitOrders`.
 * @param {Game} game
 * @param {string} title
 * @param {Content} content
 * @param {(values: FormValues) => object} buildOrders
 */
export function openOrderDialog(game, title, content, buildOrders) {
  const { turn } = game;
  openFormDialog({
    title,
    content,
    confirmLabel: `Order for turn ${turn}`,
    onSubmit: (values) => submitOrders(game, buildOrders(values), turn),
  });
}

/**
 * @param {Game} game
 * @param {Commander} commander
 */
export function openCombatDialog(game, { key, name, risk, fallback }) {
  const hint = "A cautious commander wants better odds before he offers battle or storms a wall.";
  const fields = [
    createField("Risk", createSelect(Object.entries(RISK_LABELS), String(risk), { name: "risk" }), hint),
    createField("If he declines battle", createSelect(FALLBACK_OPTIONS, fallback, { name: "fallback" })),
  ];
  openOrderDialog(game, `Combat order for ${name}`, fields, (values) => ({
    combat: [{ commander: key, risk: Number(values.risk), fallback: values.fallback }],
  }));
}

/**
 * @param {Game} game
 * @param {Commander} commander
 */
export function openRankDialog(game, { key, name, seniority }) {
  const seniorityInput = createInput("seniority", { type: "number", min: 0, required: true, value: seniority });
  openOrderDialog(
    game,
    `Rank of ${name}`,
    createField("Seniority", seniorityInput, "Where commanders meet, the higher commands."),
    (values) => ({
      rank: [{ commander: key, seniority: Number(values.seniority) }],
    }),
  );
}

/**
 * @param {Game} game
 * @param {Commander} commander
 */
export function openDismissalDialog(game, { key, name }) {
  openOrderDialog(game, `Dismiss ${name}`, h("p", {}, "His troops stay where they are."), () => ({
    dismiss: [{ commander: key }],
  }));
}

/**
 * @param {Game} game
 * @param {string} region
 */
export function openAppointmentDialog(game, region) {
  const nameField = createField("Name", createInput("name"), "Leave it empty to have one chosen.");
  openOrderDialog(game, `Appoint a commander at ${game.getRegionName(region)}`, nameField, (values) => ({
    appoint: [{ region, ...values }],
  }));
}

/**
 * @param {Game} game
 * @param {string} region
 * @param {string} task
 */
export function openSpyDialog(game, region, task) {
  openOrderDialog(
    game,
    `Spies at ${game.getRegionName(region)}`,
    createField("Task", createSelect(SPY_TASK_OPTIONS, task, { name: "task" })),
    (values) => ({
      spy: [{ region, ...values }],
    }),
  );
}

/**
 * @param {Game} game
 * @param {Province} province
 * @param {Finances} money
 */
export function openLevyDialog(game, { key: region, recruits }, money) {
  const priceLabel = h("p", { "aria-live": "polite" });
  const getSelectedRecruit = () => recruits.find((recruit) => recruit.type === typeSelect.value);
  const updatePrice = () => {
    const { men: menPerTurn, cost } = getSelectedRecruit();
    const men = menInput.valueAsNumber || 0;
    const durationText = formatCount(Math.ceil(men / menPerTurn), "turn");
    setChildren(
      priceLabel,
      `That costs ${formatNumber(men * cost)} and takes ${durationText}. ` +
        `The treasury holds ${formatNumber(money.treasury)}.`,
    );
  };
  const options = recruits.map(({ type, men, cost }) => [
    type,
    `${formatTitle(type)}: ${formatNumber(men)} a turn, at ${cost} each`,
  ]);
  const typeSelect = createSelect(options, null, { name: "type", onchange: updatePrice });
  const menInput = createInput("men", {
    type: "number",
    min: 1,
    required: true,
    value: getSelectedRecruit().men,
    oninput: updatePrice,
  });
  updatePrice();
  openOrderDialog(
    game,
    `Recruit at ${game.getRegionName(region)}`,
    [createField("Troops", typeSelect), createField("Men", menInput), priceLabel],
    () => ({
      recruit: [{ region, type: typeSelect.value, men: menInput.valueAsNumber }],
    }),
  );
}

/** @param {Game} game */
export function renderPendingOrders(game) {
  /** @param {PendingOrder} order */
  const withdrawOrder = async ({ kind, subject, turn }) => {
    await game.api.delete("orders/", { kind, subject, turn });
    await game.pollEvents();
  };
  /** @param {PendingOrder} order */
  const renderOrder = (order) => [
    h(
      "span",
      {},
      !game.realm && [renderShield(game, order.realm), " "],
      describeOrder(game, order),
      " ",
      createTag(`turn ${order.turn}`, "good"),
    ),
    game.isRuler &&
      order.turn === game.turn &&
      createAsyncButton("Take back", () => withdrawOrder(order), { class: "quiet" }),
  ];
  /** @param {PendingOrder[]} orders */
  const renderOrders = (orders) =>
    orders.length
      ? createList(orders.map(renderOrder))
      : renderEmptyState("No new orders. Those given earlier still stand.");
  return createApiPagedList(game.api, "orders/", { limit: 15 }, renderOrders);
}

/**
 * @param {Game} game
 * @param {string} commanderKey
 */
export const describeHandover = (game, commanderKey) =>
  `takes over from ${game.commanderNames.get(commanderKey) ?? commanderKey}`;

/**
 * @param {Game} game
 * @param {PendingOrder} pendingOrder
 */
function describeOrder(game, { kind, order }) {
  const commanderName = game.commanderNames.get(order.commander) ?? `The commander ${order.commander}`;
  const regionName = game.getRegionName(order.region ?? order.destination ?? order.path?.at(-1));
  const handoverText = order.takes_over && describeHandover(game, order.takes_over);
  const marchActions = [regionName && `marches to ${regionName}`, handoverText].filter(Boolean);
  /** @type {Record<string, () => string>} */
  const formattersByKind = {
    march: () => `${commanderName} ${marchActions.join(" and ") || "halts"}.`,
    combat: () =>
      `${commanderName} takes ${RISK_LABELS[order.risk].toLowerCase()} risks, or else is to ${order.fallback}.`,
    recruit: () =>
      `${regionName} raises ${order.men ? formatNumber(order.men) : "no more"} ${formatIdentifier(order.type)}.`,
    disband: () => `The unit ${order.unit} is disbanded.`,
    spy: () => `Spies at ${regionName} are to ${order.task}.`,
    appoint: () => `A commander is appointed at ${regionName}.`,
    rank: () => `${commanderName} gets seniority ${order.seniority}.`,
    dismiss: () => `${commanderName} is dismissed.`,
    stand_in: () => (order.computer ? "The computer stands in." : "The realm is taken back from the computer."),
  };
  return formattersByKind[kind]?.() ?? formatTitle(kind);
}
