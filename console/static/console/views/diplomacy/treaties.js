// Dialogs for declarations and offers, and the list of pending treaties.

import { getNoticeTurns } from "../../rules/timing.js";
import { openFormDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { renderEmptyState, showNotification } from "../../ui/feedback.js";
import { createAsyncButton, createButton, createField, createSelect } from "../../ui/forms.js";
import { renderShield } from "../../ui/heraldry.js";
import { createList } from "../../ui/layout.js";
import { createApiPagedList } from "../../ui/lists.js";
import { renderPreview } from "../preview.js";
import { renderRelationLabel } from "./relations.js";

/**
 * A realm lowers a relation by a declaration, and raises it by an offer that the other realm must accept.
 * @param {Game} game
 * @param {string} _realm
 * @param {string} otherRealm
 * @param {RelationPair} pair
 */
export function openTreatyDialog(game, _realm, otherRealm, pair) {
  /** @param {string} relation */
  const getTreatyKind = (relation) => (game.isLowerRelation(relation, pair.eventual) ? "declaration" : "offer");
  const previewContainer = h("div");
  const turn = game.turn;
  /** @param {string} relation */
  const renderRelationOption = (relation) => {
    const handleChange = () =>
      setChildren(
        previewContainer,
        h("p", {}, describeTreatyTerms(game, otherRealm, pair, getTreatyKind(relation))),
        renderPreview(game, { relations: [{ other: otherRealm, relation }] }),
      );
    const isCurrent = relation === pair.eventual;
    const radioInput = h("input", {
      type: "radio",
      name: "relation",
      value: relation,
      required: true,
      disabled: isCurrent,
      onchange: handleChange,
    });
    const actionLabel = isCurrent ? "as it is" : getTreatyKind(relation) === "offer" ? "offer" : "declare";
    return h("label", {}, radioInput, h("span", {}, renderRelationLabel(relation), h("small", {}, actionLabel)));
  };
  openFormDialog({
    title: `Your relation with ${game.getRealmName(otherRealm)}`,
    content: [
      h(
        "div",
        { class: "choices", role: "radiogroup", "aria-label": "New relation" },
        game.constants.relations.map(renderRelationOption),
      ),
      previewContainer,
    ],
    confirmLabel: "Send",
    onSubmit: async ({ relation }) =>
      handleTreatyUpdate(
        game,
        await game.api.post("treaties/", { kind: getTreatyKind(relation), other: otherRealm, relation, turn }),
      ),
  });
}

/**
 * @param {Game} game
 * @param {string} otherRealm
 * @param {RelationPair} pair
 * @param {string} kind
 */
function describeTreatyTerms(game, otherRealm, pair, kind) {
  const { offer_turns } = game.rules.diplomacy;
  const otherName = game.getRealmName(otherRealm);
  if (kind === "offer") return `${otherName} can accept until the end of turn ${game.turn + offer_turns}.`;
  const noticeTurns = getNoticeTurns(game, pair.relation);
  const noticeSuffix = noticeTurns ? ", after notice" : "";
  return `${otherName} is told at once. It counts from turn ${game.turn + noticeTurns}${noticeSuffix}.`;
}

/**
 * Lets a game master set a relation directly, without a treaty.
 * @param {Game} game
 * @param {string} realm
 * @param {string} otherRealm
 * @param {RelationPair} pair
 */
export function openSetRelationDialog(game, realm, otherRealm, pair) {
  openFormDialog({
    title: `${game.getRealmName(realm)} and ${game.getRealmName(otherRealm)}`,
    content: createField(
      "Relation",
      createSelect(game.constants.relations, pair.relation, { name: "relation" }),
      "It changes at once, without notice.",
    ),
    confirmLabel: "Set the relation",
    onSubmit: async ({ relation }) => {
      await game.api.patch("world/", { relations: [{ between: [realm, otherRealm], relation }] });
      game.pollEvents();
    },
  });
}

/** @param {Game} game */
export function renderPendingTreaties(game) {
  /** @param {Treaty} treaty */
  const renderTreaty = (treaty) => [
    h("span", {}, renderShield(game, treaty.realm), " ", describeTreaty(game, treaty)),
    renderTreatyAction(game, treaty),
  ];
  /** @param {Treaty[]} treaties */
  const renderTreaties = (treaties) =>
    treaties.length
      ? createList(treaties.map(renderTreaty))
      : renderEmptyState("No offer is open, and no change is pending.");
  return createApiPagedList(game.api, "treaties/", { pending: true, limit: 10 }, renderTreaties);
}

/**
 * @param {Game} game
 * @param {Treaty} treaty
 */
function describeTreaty(game, { realm, other, relation, state, effective_turn, last_turn }) {
  const [senderName, recipientName] = [realm, other].map(game.getRealmName);
  if (state === "offered")
    return `${senderName} offers ${recipientName} ${relation}, until the end of turn ${last_turn}.`;
  if (state === "accepted")
    return `${senderName} and ${recipientName} have agreed on ${relation}, from turn ${effective_turn}.`;
  if (state === "declared")
    return `${senderName} has declared ${relation} towards ${recipientName}, from turn ${effective_turn}.`;
  return `${senderName}’s offer of ${relation} to ${recipientName} is ${state}.`;
}

/**
 * @param {Game} game
 * @param {Treaty} treaty
 */
function renderTreatyAction(game, treaty) {
  if (!game.isRuler || treaty.state !== "offered") return null;
  /**
   * @param {"accept"|"withdraw"} action
   * @param {number} [turn]
   */
  const sendTreatyAction = async (action, turn = game.turn) =>
    handleTreatyUpdate(game, await game.api.post(`treaties/${treaty.key}/${action}/`, { turn }));
  if (treaty.realm === game.realm) return createAsyncButton("Withdraw", () => sendTreatyAction("withdraw"));
  /** @param {number} turn */
  const openAcceptDialog = (turn) =>
    openFormDialog({
      title: `${game.getRealmName(treaty.realm)} offers ${treaty.relation}`,
      content: renderPreview(game, { relations: [{ other: treaty.realm, relation: treaty.relation }] }),
      confirmLabel: `Accept for turn ${turn}`,
      onSubmit: () => sendTreatyAction("accept", turn),
    });
  return createButton("Consider…", () => openAcceptDialog(game.turn), { class: "primary" });
}

/**
 * @param {Game} game
 * @param {Treaty} treaty
 */
function handleTreatyUpdate(game, treaty) {
  showNotification(describeTreaty(game, treaty));
  game.pollEvents();
}
