// Layout components shared by the views.

import { h } from "./dom.js";

/**
 * @param {Content} title
 * @param {Content} subtitle
 * @param {...Content} content
 */
export function createPage(title, subtitle, ...content) {
  return h(
    "div",
    { class: "page" },
    h("header", {}, h("h1", {}, title), subtitle && h("p", { class: "muted" }, subtitle)),
    content,
  );
}

/**
 * @param {string} title
 * @param {...Content} content
 */
export const createCard = (title, ...content) => h("section", { class: "card" }, title && h("h2", {}, title), content);

/** @param {...Content} cards */
export const createColumns = (...cards) => h("div", { class: "columns" }, cards);

/** @param {...Content} controls */
export const createToolbar = (...controls) => h("div", { class: "toolbar" }, controls);

/** @param {...Content} content */
export const createMutedText = (...content) => h("span", { class: "muted" }, content);

/**
 * @param {string} text
 * @param {string} [className]
 */
export const createTag = (text, className = "") => h("span", { class: `tag ${className}` }, text);

/** @param {Content[]} rows */
export const createList = (rows) =>
  h(
    "ul",
    { class: "items" },
    rows.map((row) => h("li", {}, row)),
  );

/**
 * Lists values under their labels, omitting those that are null or undefined.
 * @param {Record<string, Content>} valuesByLabel
 */
export function createDefinitionList(valuesByLabel) {
  const entries = Object.entries(valuesByLabel).filter(([, value]) => value !== null && value !== undefined);
  return h(
    "dl",
    { class: "definition-list" },
    entries.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))),
  );
}

/**
 * Each segment is [CSS class, fraction of the width]. The bar is hidden from assistive technology, so adjacent
 * text must give the same information.
 * @param {...[string, number]} segments
 */
export function createStackedBar(...segments) {
  return h(
    "div",
    { class: "bar", "aria-hidden": "true" },
    segments.map(([className, fraction]) => h("i", { class: className, "--share": fraction })),
  );
}
