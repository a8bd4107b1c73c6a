// Form controls and forms. A form whose submission fails shows the error and keeps its input.

import { endCooldown, inheritCooldown, runOnce } from "./activation.js";
import { h, setChildren } from "./dom.js";
import { renderError, showNotification } from "./feedback.js";
import { formatSentence, formatTitle } from "./formatting.js";

const SEARCH_DEBOUNCE_MS = 200;
let fieldCount = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string|false} [hint]
 */
export function createField(label, control, hint) {
  const id = (control.id = `field-${++fieldCount}`);
  if (hint) control.setAttribute("aria-describedby", `${id}-hint`);
  return h(
    "div",
    { class: "field" },
    h("label", { for: id }, label),
    control,
    hint && h("small", { id: `${id}-hint` }, hint),
  );
}

/**
 * @param {string} name
 * @param {Attributes} [attributes]
 */
export const createInput = (name, attributes) => h("input", { name, autocomplete: "off", ...attributes });

/**
 * @param {Content} label
 * @param {Attributes} attributes
 */
export function createCheckbox(label, attributes) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);
}

/**
 * Each option is a [value, label] pair, or an API identifier from which the label is derived.
 * @param {SelectOption[]} options
 * @param {string|null} selectedValue
 * @param {Attributes} [attributes]
 */
export function createSelect(options, selectedValue, attributes) {
  const valueLabelPairs = options.map((option) => (Array.isArray(option) ? option : [option, formatTitle(option)]));
  return h(
    "select",
    attributes,
    valueLabelPairs.map(([value, label]) => h("option", { value, selected: value === selectedValue }, label)),
  );
}

/**
 * @param {string} label
 * @param {(searchText: string) => void} onSearch
 * @param {string} [initialValue]
 */
export function createSearchBox(label, onSearch, initialValue) {
  /** @type {number} */
  let debounceTimer;
  /** @param {ControlEvent} event */
  const handleInput = ({ target }) => {
    clearTimeout(debounceTimer);
    debounceTimer = setTimeout(() => onSearch(target.value), SEARCH_DEBOUNCE_MS);
  };
  return h("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    value: initialValue,
    oninput: handleInput,
  });
}

/**
 * Creates a read-only field, for a link or a token, whose text is selected on focus.
 * @param {string} label
 * @param {string} value
 * @param {string} hint
 */
export function createCopyField(label, value, hint) {
  return createField(label, h("input", { readonly: true, value, onfocus: ({ target }) => target.select() }), hint);
}

/**
 * @param {Content} label
 * @param {Attributes["onclick"]} onClick
 * @param {Attributes} [attributes]
 */
export const createButton = (label, onClick, attributes) =>
  h("button", { type: "button", onclick: onClick, ...attributes }, label);

/** @param {string} label */
export const createSubmitButton = (label) => h("button", { class: "primary" }, label);

/**
 * Creates a button that is disabled while `runTask` runs, and shows a notification if it fails.
 * @param {string} label
 * @param {() => unknown} runTask
 * @param {Attributes} [attributes]
 * @returns {HTMLButtonElement}
 */
export function createAsyncButton(label, runTask, attributes) {
  const element = createButton(
    label,
    () => runOnce(element, runTask, (error) => showNotification(formatSentence(error.message), "failure")),
    attributes,
  );
  inheritCooldown(element);
  return element;
}

/**
 * Creates a form whose last `content` item holds its buttons. `onSubmit` receives the values by field name.
 * The form has `data-busy` from the first input until a submission succeeds.
 * @param {SubmitHandler} onSubmit
 * @param {...Content} content
 * @returns {HTMLFormElement}
 */
export function createForm(onSubmit, ...content) {
  const errorContainer = h("div");
  const submitValues = async () => {
    setChildren(errorContainer);
    await onSubmit(/** @type {FormValues} */ (Object.fromEntries(new FormData(element))));
    delete element.dataset.busy;
  };
  /** @param {SubmitEvent} event */
  const handleSubmit = (event) => {
    event.preventDefault();
    runOnce(event.submitter ?? element, submitValues, (error) =>
      setChildren(errorContainer, renderError(error)).scrollIntoView({ block: "nearest" }),
    );
  };
  const handleInput = () => {
    element.dataset.busy = "";
    // After a change of values, the next submission is not a duplicate.
    /** @type {NodeListOf<HTMLButtonElement>} */
    const submitButtons = element.querySelectorAll("button:not([type])");
    [element, ...submitButtons].forEach(endCooldown);
  };
  const element = h(
    "form",
    { onsubmit: handleSubmit, oninput: handleInput },
    content.slice(0, -1),
    errorContainer,
    h("div", { class: "buttons" }, content.at(-1)),
  );
  return element;
}
