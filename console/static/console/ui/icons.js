// Line icons, as SVG path data in a 24 by 24 view box.

import { createSvgElement } from "./dom.js";

/** @type {Record<string, string>} */
export const ICON_PATHS = {
  home: "M4 3h16v9c0 5-4 7.5-8 9.5C8 19.5 4 17 4 12zM8.5 7.5l7 7m0-7l-7 7",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  units: "M6 21V3M6 4h13l-3 4 3 4H6",
  campaign: "M4 18L3 7l5 4 4-7 4 7 5-4-1 11zM5 21h14",
  diplomacy: "M12 3v18M7 21h10M4 7h16M6 7l-3 7a3 2 0 006 0zM18 7l-3 7a3 2 0 006 0z",
  battles: "M4 4l15 15M20 4L5 19M4 14l6 6M20 14l-6 6",
  report: "M6 3h13v15a3 3 0 01-3 3H6a3 3 0 01-3-3h12M6 3v15M10 8h5M10 12h5",
  plans: "M3 19h7v-4H3zM14 19h7v-4h-7zM6.5 15C6.5 9 10 6 17 6M14 3l3 3-3 3",
  feed: "M5 17h14l-2-3V9A5 5 0 007 9v5zM10 20h4",
  game: "M6 3h12M6 21h12M7 3c0 7 10 11 10 18M17 3c0 7-10 11-10 18",
  siege: "M6 21V4h3v3h2V4h2v3h2V4h3v17zM10 21v-5h4v5",
  ship: "M3 16h18l-3 5H6zM12 16V3l7 10H6l6-8",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  zoomIn: "M5 12h14M12 5v14",
  zoomOut: "M5 12h14",
  zoomToFit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

/**
 * Without `label`, the icon is decorative and hidden from assistive technology.
 * @param {string} name
 * @param {string} [label]
 */
export function createIcon(name, label) {
  const ariaAttributes = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  return createSvgElement(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", ...ariaAttributes },
    createSvgElement("path", { d: ICON_PATHS[name] }),
  );
}
