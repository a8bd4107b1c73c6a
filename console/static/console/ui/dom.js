// DOM construction. A string child always becomes a text node, so user input is never parsed as markup.

/**
 * Creates an HTML element, in the hyperscript convention: h("a", { href, onclick }, "text", child, [more]).
 * Children and attributes that are null, undefined or false are omitted. An attribute whose name starts with
 * "on" is an event listener, and one that starts with "--" is a CSS custom property.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tagName
 * @param {Attributes} [attributes]
 * @param {...Content} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export const h = (tagName, attributes, ...children) =>
  populateElement(document.createElement(tagName), attributes, children);

/**
 * @param {string} tagName
 * @param {Attributes} attributes
 * @param {...Content} children
 */
export const createSvgElement = (tagName, attributes, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tagName), attributes, children);

/**
 * @template {Element} E
 * @param {E} element
 * @param {...Content} children
 */
export function setChildren(element, ...children) {
  const nodes = /** @type {unknown[]} */ (children).flat(Infinity).filter(isPresent);
  element.replaceChildren(.../** @type {(Node | string)[]} */ (nodes));
  return element;
}

/**
 * @template {Element} E
 * @param {E & ElementCSSInlineStyle} element
 * @param {Attributes|undefined} attributes
 * @param {Content[]} children
 * @returns {E}
 */
function populateElement(element, attributes = {}, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (!isPresent(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return setChildren(element, children);
}

/** @param {unknown} value */
const isPresent = (value) => value !== null && value !== undefined && value !== false;
