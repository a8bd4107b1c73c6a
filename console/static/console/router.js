// Parses and builds the console's URL fragments, #/GAME/VIEW/KEY?QUERY. The query parameter `as` names the realm that a
// game master views the game as.

import { buildQueryString } from "./api.js";

/** @returns {HashRoute} */
export function getCurrentRoute() {
  const [path, search] = location.hash.slice(1).split("?");
  const [, game, view, key] = path.split("/").map(decodeURIComponent);
  return { game, view: view || "map", key, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** @param {RouteParts} route */
export function buildRouteUrl({ game, view, key, query }) {
  return `#/${[game, view, key].filter(Boolean).map(encodeURIComponent).join("/")}${buildQueryString(query)}`;
}

/**
 * Stores view state in the URL, for a reload or a bookmark, without rendering the view again.
 * @param {RouteParts} changes
 */
export function updateCurrentRoute({ query, ...pathParts }) {
  const currentRoute = getCurrentRoute();
  history.replaceState(
    null,
    "",
    buildRouteUrl({ ...currentRoute, ...pathParts, query: { ...currentRoute.query, ...query } }),
  );
}
