// Progressive enhancements of the admin. Every page works without JavaScript.
"use strict";

/** @type {NodeListOf<HTMLInputElement>} */
const suggestionInputs = document.querySelectorAll("[data-suggestions]");
for (const input of suggestionInputs) {
  input.after(Object.assign(document.createElement("datalist"), { id: `${input.id}-keys` }));
  input.setAttribute("list", `${input.id}-keys`);
  const loadSuggestions = async () => {
    const searchText = input.value;
    const response = await fetch(`${input.dataset.suggestions}?q=${encodeURIComponent(searchText)}`);
    if (!response.ok || response.redirected) return;
    const namesByKey = await response.json();
    if (input.value === searchText) {
      input.list.replaceChildren(...Object.entries(namesByKey).map(([key, name]) => new Option(name, key)));
    }
  };
  input.addEventListener("input", loadSuggestions);
  input.addEventListener("focus", loadSuggestions);
}

for (const form of document.querySelectorAll("form[data-guarded]")) {
  let hasUnsavedChanges = false;
  form.addEventListener("input", () => (hasUnsavedChanges = true));
  form.addEventListener("submit", () => (hasUnsavedChanges = false));
  window.addEventListener("beforeunload", (event) => hasUnsavedChanges && event.preventDefault());
}

/** @type {NodeListOf<HTMLFormElement>} */
const confirmationForms = document.querySelectorAll("form[data-confirm]");
for (const form of confirmationForms) {
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
}

// A form is not submitted again while its response is pending. The timeout covers a navigation that the user stops.
const RESUBMIT_TIMEOUT_MS = 10_000;
for (const form of document.querySelectorAll("form[method=post]")) {
  let blockedUntil = 0;
  const unblockForm = () => (blockedUntil = 0);
  form.addEventListener("input", unblockForm);
  window.addEventListener("pageshow", (event) => event.persisted && unblockForm());
  form.addEventListener("submit", (event) => {
    if (performance.now() < blockedUntil) event.preventDefault();
    else if (!event.defaultPrevented) blockedUntil = performance.now() + RESUBMIT_TIMEOUT_MS;
  });
}

/** @type {NodeListOf<HTMLAnchorElement>} */
const navigationLinks = document.querySelectorAll(".rules > nav a");
for (const link of navigationLinks) {
  if (link.pathname === location.pathname) link.setAttribute("aria-current", "page");
}
