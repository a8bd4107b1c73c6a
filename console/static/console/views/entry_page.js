// The layout of the pages outside a game: sign-in, the game list and errors.

import { h } from "../ui/dom.js";
import { createIcon } from "../ui/icons.js";

/** @param {...Content} content */
export const renderEntryPage = (...content) =>
  h("main", { class: "entry-page" }, h("h1", {}, createIcon("home"), "realmwar"), content);
