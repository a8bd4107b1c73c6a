// Each realm's coat of arms. Realms differ in emblem as well as colour, so colour is not the only distinction.

import { createSvgElement, h } from "./dom.js";

/** SVG path data in a 16 by 18 view box. */
export const SHIELD_PATH = "M1 1h14v8c0 4.4-3.5 6.7-7 8.3C4.5 15.7 1 13.4 1 9z";
const EMBLEM_PATHS = [
  "M6.5 1h3v5H15v3H9.5v7.5l-1.5.8-1.5-.8V9H1V6h5.5z",
  "M8 4l6.5 7-1.6 2.8L8 8.5l-4.9 5.3L1.5 11z",
  "M8 4.5a3.7 3.7 0 100 7.4 3.7 3.7 0 000-7.4z",
  "M1 1h2.5l10.7 11-2.2 2.8L1 3.5z",
  "M1 3.5h14V6H1zM1 8.5h14l-.4 2.5H1.4z",
  "M8 3l4.2 5.5L8 14 3.8 8.5z",
  "M8 1h7v7.5H1V9c0 4.4 3.5 6.7 7 8.3z",
  "M8 3l1.4 3.7 3.9.2-3 2.5 1 3.8L8 11l-3.3 2.2 1-3.8-3-2.5 3.9-.2z",
  "M4 1h2.5v15.5L4 14.9zM9.5 1H12v13.9l-2.5 1.6z",
  "M3 1h10L8 13z",
  "M1 1h14v5H1z",
];
const REALM_COLORS = [
  "#b5402f",
  "#2f6cab",
  "#c48a1a",
  "#3f8748",
  "#80479b",
  "#1f8c8c",
  "#c9622a",
  "#b8467e",
  "#74802a",
  "#5557b0",
  "#8a5a3a",
  "#587083",
];
export const EMBLEM_COLOR = "#fbf3df";

/**
 * @param {Game} game
 * @param {string} realm
 */
export function getCoatOfArms(game, realm) {
  const realmIndex = game.realms.get(realm)?.index ?? 0;
  return {
    color: REALM_COLORS[realmIndex % REALM_COLORS.length],
    emblem: EMBLEM_PATHS[realmIndex % EMBLEM_PATHS.length],
  };
}

/**
 * @param {Game} game
 * @param {string} realm
 */
export function renderShield(game, realm) {
  const { color, emblem } = getCoatOfArms(game, realm);
  return createSvgElement(
    "svg",
    { class: "shield", viewBox: "0 0 16 18", "aria-hidden": "true" },
    createSvgElement("path", { d: SHIELD_PATH, fill: color }),
    createSvgElement("path", { d: emblem, fill: EMBLEM_COLOR }),
    createSvgElement("path", { d: SHIELD_PATH, class: "outline" }),
  );
}

/**
 * @param {Game} game
 * @param {string} realm
 */
export const renderRealmLabel = (game, realm) =>
  h("span", { class: "realm" }, renderShield(game, realm), game.getRealmName(realm));
