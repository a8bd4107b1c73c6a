// The list of a battle's events, synchronized with the replay.

import { h, setChildren } from "../../ui/dom.js";
import { createButton } from "../../ui/forms.js";

/** The number of entries in the DOM at once. A large battle has thousands. */
const WINDOW_SIZE = 120;
const KEY_EVENT_KINDS = new Set(["routed", "destroyed", "broke_through", "general_fell", "plan_event", "decided"]);

/**
 * Calls `onSelect` with a clicked entry. The returned element's `showMinute` scrolls the list to a minute.
 * @param {TimelineEntry[]} entries
 * @param {(entry: TimelineEntry) => void} onSelect
 */
export function renderTimeline(entries, onSelect) {
  const list = h("ol", { class: "timeline", "aria-label": "Timeline" });
  /** @type {number|null} */
  let windowStart = null;
  /** @type {number|null} */
  let renderedIndex = null;
  /** @param {TimelineEntry} entry */
  const renderEntry = (entry) =>
    h(
      "li",
      { class: KEY_EVENT_KINDS.has(entry.kind) && "key-event" },
      createButton([h("b", {}, `${entry.minute}′`), entry.text], () => onSelect(entry)),
    );
  /** @param {number} minute */
  const showMinute = (minute) => {
    const currentIndex = entries.findLastIndex((entry) => entry.minute <= minute);
    if (currentIndex === renderedIndex) return;
    renderedIndex = currentIndex;
    if (
      windowStart === null ||
      (currentIndex < windowStart + 5 && windowStart > 0) ||
      currentIndex >= windowStart + WINDOW_SIZE - 5
    ) {
      const newWindowStart = Math.max(0, Math.min(currentIndex - WINDOW_SIZE / 2, entries.length - WINDOW_SIZE));
      if (newWindowStart !== windowStart)
        setChildren(list, entries.slice((windowStart = newWindowStart), windowStart + WINDOW_SIZE).map(renderEntry));
    }
    [...list.children].forEach((item, offset) =>
      item.classList.toggle("upcoming", windowStart + offset > currentIndex),
    );
    const currentItem = /** @type {HTMLElement|undefined} */ (list.children[currentIndex - windowStart]);
    if (!list.matches(":hover, :focus-within")) list.scrollTop = (currentItem?.offsetTop ?? 0) - list.clientHeight / 2;
  };
  return Object.assign(list, { showMinute });
}
