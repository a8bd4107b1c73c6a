// The diplomacy view: pending treaties and the matrix of relations.

import { h } from "../../ui/dom.js";
import { loadInto, reloadInto } from "../../ui/feedback.js";
import { createCard, createPage } from "../../ui/layout.js";
import { renderRelationMatrix } from "./matrix.js";
import { renderPendingTreaties } from "./treaties.js";

/** @param {FeedEvent} event */
const isRelationEvent = ({ kind }) => ["relation_declared", "offer_accepted", "relation_changed"].includes(kind);

/**
 * @param {Game} game
 * @param {ViewContext} viewContext
 */
export function renderDiplomacyView(game, { signal }) {
  const treatyList = renderPendingTreaties(game);
  const matrixContainer = loadInto(h("div"), () => renderRelationMatrix(game));
  game.subscribe("events", signal, (events) => {
    if (events.some(({ data }) => data.treaty)) treatyList.reloadPage();
    if (events.some(isRelationEvent)) reloadInto(matrixContainer, () => renderRelationMatrix(game));
  });
  const subtitle = game.isRuler
    ? "Choose a relation in your own column to lower it by declaration, or to offer a higher one."
    : game.realm
      ? "Only your ruler can change a relation."
      : "Choose any relation to set it at once.";
  return createPage(
    "Diplomacy",
    subtitle,
    createCard("Offers and notice", treatyList),
    createCard(`Relations in turn ${game.turn}`, matrixContainer),
  );
}
