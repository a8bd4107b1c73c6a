// The client-side state of an open game, kept up to date by polling its event feed.

import { buildRouteUrl } from "./router.js";

const POLL_INTERVAL_MS = 3000;
const SEALED_POLL_INTERVAL_MS = 500;
/** Feed event kinds after which all previously loaded data may be stale. */
const INVALIDATING_EVENTS = new Set([
  "turn_resolved",
  "rolled_back",
  "restored",
  "world_synced",
  "ruleset_published",
  "events_pruned",
]);

/**
 * Dispatches "events" with each batch of new feed events, "invalidated" if that batch made loaded data stale,
 * and "pollerror" when `pollError` changes.
 */
export class Game extends EventTarget {
  /**
   * The error of the latest poll, or null if it succeeded.
   * @type {DisplayError|null}
   */
  pollError = null;
  /**
   * Names by key of every commander loaded so far. The API stops listing a commander as soon as his dismissal is
   * ordered, but the pending order still refers to him.
   * @type {Map<string, string>}
   */
  commanderNames = new Map();
  /** @type {number} */
  #feedCursor;
  /** @type {number} */
  #pollTimer;
  #pollQueue = Promise.resolve();
  #isClosed = false;
  #isMasterViewingAsRealm = false;
  /** @type {GameStatus} */
  status;

  /**
   * Use `Game.open`, which also loads the game's data.
   * @param {Api} api
   * @param {string} key
   * @param {string} [viewAsRealm]
   */
  constructor(api, key, viewAsRealm) {
    super();
    this.key = key;
    this.viewAsRealm = viewAsRealm;
    this.api = api.forGame(key, viewAsRealm);
    /** A client that ignores `viewAsRealm`. */
    this.masterApi = api.forGame(key);
  }

  /**
   * Loads the game `key` and starts polling its feed.
   * @param {Api} api
   * @param {string} key
   * @param {string} [viewAsRealm]
   */
  static async open(api, key, viewAsRealm) {
    const game = new Game(api, key, viewAsRealm);
    // Load the status first, so that events that occur while the rest loads come after the feed cursor.
    await Promise.all([game.#loadStatus(), game.#loadConstants()]);
    game.#feedCursor = game.status.feed_start;
    await game.#loadWorld();
    game.#schedulePoll();
    return game;
  }

  close() {
    this.#isClosed = true;
    clearTimeout(this.#pollTimer);
  }

  /** The caller's realm key, or null for a game master who is not viewing as a realm. */
  get realm() {
    return this.status.realm;
  }

  get isMaster() {
    return this.status.role === "master" || this.#isMasterViewingAsRealm;
  }

  get isRuler() {
    return this.status.role === "ruler";
  }

  /** The open turn. An order that includes it is rejected with HTTP 409 if that turn has closed. */
  get turn() {
    return this.status.open_turn;
  }

  get isCampaign() {
    return Object.keys(this.rules.campaign).some(this.isSystemEnabled);
  }

  /**
   * Whether the campaign system `systemName` is enabled.
   * @param {string} systemName
   */
  isSystemEnabled = (systemName) => Boolean(this.rules.campaign[systemName]?.enabled);
  /**
   * @param {string} relation
   * @param {string} otherRelation
   */
  isLowerRelation = (relation, otherRelation) =>
    this.constants.relations.indexOf(relation) < this.constants.relations.indexOf(otherRelation);
  /** @param {string} key */
  getRealmName = (key) => this.realms.get(key)?.name ?? key;
  /** @param {string} key */
  getRegionName = (key) => this.regions.get(key)?.name ?? key;

  /**
   * @param {string} viewName
   * @param {string|number} [key]
   * @param {QueryParams} [query]
   */
  buildViewUrl(viewName, key, query = {}) {
    return buildRouteUrl({ game: this.key, view: viewName, key, query: { as: this.viewAsRealm, ...query } });
  }

  /**
   * Calls `listener` for each `eventType` event until `signal` aborts.
   * @param {string} eventType
   * @param {AbortSignal} signal
   * @param {(events: FeedEvent[]) => unknown} listener
   */
  subscribe(eventType, signal, listener) {
    this.addEventListener(eventType, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
  }

  /** Polls the feed immediately. Polls are serialized, so that no event is handled twice. */
  pollEvents() {
    this.#pollQueue = this.#pollQueue.then(async () => {
      const pollError = await this.#fetchNewEvents().catch((error) => error);
      if (pollError?.code !== this.pollError?.code) {
        this.pollError = pollError ?? null;
        this.#emitEvent("pollerror");
      }
      this.#schedulePoll();
    });
    return this.#pollQueue;
  }

  #schedulePoll() {
    clearTimeout(this.#pollTimer);
    if (this.#isClosed) return;
    const pollIfVisible = () => (document.hidden ? this.#schedulePoll() : this.pollEvents());
    this.#pollTimer = setTimeout(pollIfVisible, this.status.sealed ? SEALED_POLL_INTERVAL_MS : POLL_INTERVAL_MS);
  }

  async #fetchNewEvents() {
    const events = await this.api.getAllPages("events/", { after: this.#feedCursor });
    if (!events.length) return;
    const isInvalidated = events.some((event) => INVALIDATING_EVENTS.has(event.kind));
    await Promise.all([this.#loadStatus(), isInvalidated && this.#loadWorld()]);
    this.#feedCursor = events.at(-1).number;
    this.#emitEvent("events", events);
    if (isInvalidated) this.#emitEvent("invalidated", events);
  }

  async #loadStatus() {
    const ownStatusRequest = this.viewAsRealm && !this.status && this.masterApi.get("");
    const [status, schedule, ownStatus] = await Promise.all([
      this.api.get(""),
      this.api.get("schedule/"),
      ownStatusRequest,
    ]);
    this.status = status;
    this.schedule = schedule;
    if (ownStatus) this.#isMasterViewingAsRealm = ownStatus.role === "master";
  }

  async #loadConstants() {
    this.constants = await this.api.get("constants/");
    this.api.pageSize = this.constants.limits.page_size;
  }

  async #loadWorld() {
    const { api } = this;
    const [realms, regions, { rules }] = await Promise.all([
      api.getAllPages("realms/"),
      api.getAllPages("regions/"),
      api.get("rules/"),
    ]);
    this.realms = new Map(realms.map((realm, index) => [realm.key, { ...realm, index }]));
    this.regions = new Map(regions.map((region) => [region.key, region]));
    this.rules = rules;
    this.date = this.isCampaign ? (await api.get("campaign/", { affairs: false })).date : null;
  }

  /**
   * @param {string} eventType
   * @param {FeedEvent[]} [detail]
   */
  #emitEvent(eventType, detail) {
    this.dispatchEvent(new CustomEvent(eventType, { detail }));
  }
}
