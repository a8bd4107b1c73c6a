// Tables and paginated lists.

import { h, setChildren } from "./dom.js";
import { loadInto, reloadInto } from "./feedback.js";
import { formatNumber } from "./formatting.js";
import { createButton } from "./forms.js";

/**
 * On narrow screens, CSS shows each row as a card and labels its cells from `data-label`.
 * @template T
 * @param {TableColumn<T>[]} columns
 * @param {T[]} rows
 */
export function createTable(columns, rows) {
  /** @param {TableColumn<T>} column */
  const getColumnClass = (column) => column.isNumeric && "numeric";
  /** @param {TableColumn<T>} column */
  const getColumnLabel = ({ title }) => typeof title === "string" && title;
  /** @param {T} row */
  const renderCells = (row) =>
    columns.map((column) =>
      h("td", { class: getColumnClass(column), "data-label": getColumnLabel(column) }, column.renderCell(row)),
    );
  return h(
    "table",
    { class: "rows" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        columns.map((column) => h("th", { scope: "col", class: getColumnClass(column) }, column.title)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((row) => h("tr", {}, renderCells(row))),
    ),
  );
}

/**
 * Shows a list endpoint one page at a time. The returned element's `reloadPage` fetches the current page
 * again.
 * @template {string} P
 * @param {Api} api
 * @param {P} path
 * @param {QueryParams} query
 * @param {(results: ListItem<P>[], page: Page<ListItem<P>>) => Content} renderPage
 */
export function createApiPagedList(api, path, query, renderPage) {
  const content = h("div");
  const pager = createPager("pages", (step) => goToPage(currentPageIndex + step));
  /** @type {string[]} */
  const pageUrls = [];
  let currentPageIndex = 0;
  /** @param {number} pageIndex */
  const loadPage = async (pageIndex) => {
    const page = /** @type {Page<ListItem<P>>} */ (
      await (pageIndex ? api.getNextPage(pageUrls[pageIndex]) : api.get(path, query))
    );
    pageUrls[pageIndex + 1] = page.next;
    pager.updateState(`Page ${pageIndex + 1}`, pageIndex > 0, Boolean(page.next));
    return renderPage(page.results, page);
  };
  /** @param {number} pageIndex */
  const goToPage = (pageIndex) => {
    currentPageIndex = pageIndex;
    pager.updateState(`Page ${pageIndex + 1}`, pageIndex > 0, false);
    (content.firstChild ? reloadInto : loadInto)(content, () => loadPage(pageIndex));
  };
  goToPage(0);
  return Object.assign(h("div", {}, content, pager), { reloadPage: () => goToPage(currentPageIndex) });
}

/**
 * Shows an in-memory array `pageSize` items at a time.
 * @template T
 * @param {T[]} items
 * @param {number} pageSize
 * @param {(pageItems: T[]) => Content} renderPage
 * @param {string} [pagerLabel]
 */
export function createPagedList(items, pageSize, renderPage, pagerLabel = "pages") {
  const content = h("div");
  const pager = createPager(pagerLabel, (step) => showPageFrom(startIndex + step * pageSize));
  /** @type {number} */
  let startIndex;
  /** @param {number} index */
  const showPageFrom = (index) => {
    startIndex = index;
    const endIndex = Math.min(startIndex + pageSize, items.length);
    pager.updateState(
      `${formatNumber(startIndex + 1)}–${formatNumber(endIndex)} of ${formatNumber(items.length)}`,
      startIndex > 0,
      endIndex < items.length,
    );
    setChildren(content, renderPage(items.slice(startIndex, endIndex)));
  };
  showPageFrom(0);
  return h("div", {}, content, pager);
}

/**
 * @param {string} label
 * @param {(step: number) => void} onStep
 */
function createPager(label, onStep) {
  /**
   * @param {string} label
   * @param {number} step
   */
  const createStepButton = (label, step) => createButton(label, ({ target }) => target.ariaDisabled || onStep(step));
  const previousButton = createStepButton("‹ Previous", -1);
  const positionLabel = h("span");
  const nextButton = createStepButton("Next ›", 1);
  const element = h(
    "div",
    { class: "pager", role: "group", "aria-label": label },
    previousButton,
    positionLabel,
    nextButton,
  );
  /**
   * @param {string} text
   * @param {boolean} hasPrevious
   * @param {boolean} hasNext
   */
  const updateState = (text, hasPrevious, hasNext) => {
    setChildren(positionLabel, text);
    previousButton.ariaDisabled = hasPrevious ? null : "true";
    nextButton.ariaDisabled = hasNext ? null : "true";
    element.hidden = !hasPrevious && !hasNext;
  };
  return Object.assign(element, { updateState });
}
