// The layout of an open game: the masthead, the tabs, and the view that the current route names.

import { buildRouteUrl, getCurrentRoute } from "./router.js";
import { renderTurnControls } from "./turn_controls.js";
import { h, setChildren } from "./ui/dom.js";
import { loadInto, renderEmptyState, showNotification } from "./ui/feedback.js";
import { formatSentence } from "./ui/formatting.js";
import { createSelect } from "./ui/forms.js";
import { renderRealmLabel } from "./ui/heraldry.js";
import { createIcon } from "./ui/icons.js";
import { VIEWS } from "./views/index.js";

export class Shell {
  #shellAbortController = new AbortController();
  #viewAbortController = new AbortController();
  #tabBar = h("nav", { class: "tabs", "aria-label": "Views" });
  #banner = h("div", { role: "status" });
  #mainElement = h("main", { tabindex: -1 });

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    const { signal } = this.#shellAbortController;
    const skipButton = h("button", { class: "skip", onclick: () => this.#mainElement.focus() }, "Skip to the view");
    const masthead = h("header", { class: "masthead" }, renderIdentity(game), renderTurnControls(game, signal));
    this.element = h("div", { class: "shell" }, skipButton, masthead, this.#tabBar, this.#banner, this.#mainElement);
    addEventListener(
      "click",
      (event) => /** @type {Element} */ (event.target).closest("a[href]") && !confirmLeave() && event.preventDefault(),
      {
        signal,
      },
    );
    addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault(), { signal });
    game.subscribe("invalidated", signal, (events) => this.#handleInvalidation(events));
    game.subscribe("pollerror", signal, () => this.#showPollError());
    game.subscribe("events", signal, (events) => notifyOfDiplomacy(game, events));
  }

  close() {
    this.#shellAbortController.abort();
    this.#viewAbortController.abort();
    this.game.close();
  }

  showView() {
    const { game } = this;
    const route = getCurrentRoute();
    const availableViews = VIEWS.filter((view) => view.isAvailable?.(game) ?? true);
    const view = availableViews.find(({ name }) => name === route.view);
    this.#viewAbortController.abort();
    this.#viewAbortController = new AbortController();
    const { signal } = this.#viewAbortController;
    const tabHadFocus = this.#tabBar.contains(document.activeElement);
    setChildren(
      this.#tabBar,
      availableViews
        .filter((availableView) => !availableView.parentTab)
        .map((availableView) => renderTab(game, availableView, view)),
    );
    if (tabHadFocus) this.#mainElement.focus({ preventScroll: true });
    this.#showPollError();
    document.title = [view?.title, game.status.name].filter(Boolean).join(" · ");
    loadInto(
      this.#mainElement,
      () => view?.render(game, { ...route, signal }) ?? renderEmptyState("There is no such view in this game."),
    );
  }

  /**
   * Renders the view again. If it has an open dialog, a replay or unsaved input, offers a refresh button
   * instead.
   * @param {FeedEvent[]} events
   */
  #handleInvalidation(events) {
    const resolvedEvent = events.findLast((event) => event.kind === "turn_resolved");
    if (resolvedEvent) showNotification(`Turn ${resolvedEvent.turn} is resolved.`);
    if (!document.querySelector("dialog[open], [data-busy], [data-unsaved]")) return this.showView();
    const refreshButton = h("button", { onclick: () => confirmLeave() && this.showView() }, "Show the latest");
    setChildren(
      this.#banner,
      h("p", { class: "banner" }, "The game has moved on since this view was opened.", refreshButton),
    );
  }

  #showPollError() {
    const { pollError } = this.game;
    const signInLink = pollError?.status === 401 && h("a", { href: "#/" }, "Sign in again");
    setChildren(
      this.#banner,
      pollError &&
        h("p", { class: "banner" }, `No news is coming in. ${formatSentence(pollError.message)}`, signInLink),
    );
  }
}

const hasUnsavedWork = () => Boolean(document.querySelector("[data-unsaved]"));

const confirmLeave = () =>
  !hasUnsavedWork() || confirm("Leave this view, and lose the changes that you have not sent?");

/**
 * @param {Game} game
 * @param {ViewDefinition} view
 * @param {ViewDefinition} currentView
 */
function renderTab(game, view, currentView) {
  const isCurrent = view.name === (currentView?.parentTab ?? currentView?.name);
  return h(
    "a",
    { href: game.buildViewUrl(view.name), "aria-current": isCurrent && "page" },
    createIcon(view.name),
    view.title,
  );
}

/** @param {Game} game */
function renderIdentity(game) {
  const { name, captain } = game.status;
  const roleElement = game.isMaster
    ? renderRealmSelector(game)
    : h("span", {}, captain ? `${captain}, captain of ` : "Ruler of ", renderRealmLabel(game, game.realm));
  const homeLink = h(
    "a",
    { class: "home", href: "#/", title: "Your games and account" },
    createIcon("home", "Your games and account"),
  );
  return h("div", { class: "identity" }, homeLink, h("div", {}, h("strong", {}, name), roleElement));
}

/** @param {Game} game */
function renderRealmSelector(game) {
  const realmOptions = [...game.realms.values()].map(({ key, name }) => [key, name]);
  /** @param {ControlEvent} event */
  const handleChange = ({ target }) => {
    const route = getCurrentRoute();
    location.hash = buildRouteUrl({ ...route, key: route.view === "map" && route.key, query: { as: target.value } });
  };
  return h(
    "label",
    {},
    "Look as ",
    createSelect([["", "Game master"], ...realmOptions], game.viewAsRealm ?? "", { onchange: handleChange }),
  );
}

/**
 * @param {Game} game
 * @param {FeedEvent[]} events
 */
function notifyOfDiplomacy(game, events) {
  for (const { kind, data } of events) {
    if (data.other !== game.realm) continue;
    if (kind === "offer_made") showNotification(`${game.getRealmName(data.realm)} offers you ${data.relation}.`);
    if (kind === "relation_declared")
      showNotification(`${game.getRealmName(data.realm)} lowers your relation to ${data.relation}.`);
  }
}
