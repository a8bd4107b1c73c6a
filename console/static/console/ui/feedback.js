// Loading, empty and error states, asynchronous loading into an element, and notifications.

import { h, setChildren } from "./dom.js";
import { formatIdentifier, formatSentence } from "./formatting.js";

const NOTIFICATION_DURATION_MS = 6000;
const MAX_NOTIFICATIONS = 3;
/** @type {WeakMap<HTMLElement, () => Promise<Content>>} */
const latestLoadByElement = new WeakMap();

/** @param {string} [text] */
export const renderLoading = (text = "Loading…") => h("p", { class: "loading", role: "status" }, text);

/** @param {...Content} content */
export const renderEmptyState = (...content) => h("p", { class: "empty" }, content);

/**
 * @param {DisplayError} error
 * @param {() => unknown} [onRetry]
 */
export function renderError(error, onRetry) {
  if (error instanceof TypeError || error instanceof ReferenceError) console.error(error);
  const retryButton = onRetry && h("button", { type: "button", onclick: onRetry }, "Try again");
  const message = formatSentence(error.message.replace(/^\w+: /, formatIdentifier));
  return h("div", { class: "error-message", role: "alert" }, h("p", {}, message), retryButton);
}

/**
 * Shows `placeholder` in `element`, then the result of `loadContent` or its error. Returns `element`.
 * @param {HTMLElement} element
 * @param {ContentLoader} loadContent
 * @param {Content} [placeholder]
 */
export function loadInto(element, loadContent, placeholder = renderLoading()) {
  return reloadInto(setChildren(element, placeholder), loadContent);
}

/**
 * Like `loadInto`, but keeps the current children while loading. Of concurrent loads into one element, only
 * the last one started is shown.
 * @param {HTMLElement} element
 * @param {ContentLoader} loadContent
 * @returns {HTMLElement}
 */
export function reloadInto(element, loadContent) {
  const runLoad = async () => loadContent();
  latestLoadByElement.set(element, runLoad);
  runLoad()
    .catch((error) => renderError(error, () => loadInto(element, loadContent)))
    .then((result) => latestLoadByElement.get(element) === runLoad && replaceKeepingFocus(element, result));
  return element;
}

/**
 * Replaces the children. If a control had focus, focuses the one now at its index, or else `element`.
 * @param {HTMLElement} element
 * @param {Content} content
 */
function replaceKeepingFocus(element, content) {
  const listVisibleControls = () =>
    /** @type {HTMLElement[]} */ ([...element.querySelectorAll("a, button, input, select, summary")]).filter(
      (control) => control.offsetParent,
    );
  const focusedIndex = listVisibleControls().findIndex((control) => control === document.activeElement);
  setChildren(element, content);
  if (focusedIndex >= 0)
    (listVisibleControls()[focusedIndex] ?? Object.assign(element, { tabIndex: -1 })).focus({ preventScroll: true });
}

/**
 * Shows `text` for NOTIFICATION_DURATION_MS.
 * @param {string} text
 * @param {string} [className]
 */
export function showNotification(text, className = "info") {
  const container = document.getElementById("notifications");
  const notification = h("p", { class: className }, text);
  setChildren(container, [...container.children, notification].slice(-MAX_NOTIFICATIONS));
  setTimeout(() => notification.remove(), NOTIFICATION_DURATION_MS);
}
