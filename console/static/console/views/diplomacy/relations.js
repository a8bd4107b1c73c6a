// Loads and labels relations. Each has a symbol, so that colour is not the only distinction.

import { h } from "../../ui/dom.js";
import { formatTitle } from "../../ui/formatting.js";

/** @type {Record<string, string>} */
const RELATION_SYMBOLS = { hatred: "‡", war: "†", neutral: "·", peace: "○", alliance: "●", federation: "★" };

export const NEUTRAL_PAIR = { relation: "neutral", standing: "neutral", eventual: "neutral" };

/** @param {string} relation */
export function renderRelationLabel(relation) {
  return h(
    "span",
    { class: `relation ${relation}` },
    h("b", { "aria-hidden": "true" }, RELATION_SYMBOLS[relation]),
    formatTitle(relation),
  );
}

/**
 * Returns the relations of `realm` by the other realm's key. The API omits neutral pairs.
 * @param {Game} game
 * @param {string} realm
 */
export async function fetchRelations(game, realm) {
  const pairs = await game.api.getAllPages("relations/", { realm });
  return new Map(pairs.map((pair) => [pair.between.find((key) => key !== realm), pair]));
}
