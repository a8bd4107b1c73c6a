// The HTTP client of the JSON API under /api/v1/. It authenticates with a bearer token.

const API_ROOT = "/api/v1/";

/** An error response: a stable `code`, a readable message and, for invalid input, a list of `problems`. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{code: string, message: string, problems?: unknown[]}} body
   */
  constructor(status, { code, message, problems = [] }) {
    super(message);
    this.status = status;
    this.code = code;
    this.problems = problems;
  }
}

export class Api {
  /**
   * The `limit` that `getAllPages` sends. By default the server chooses.
   * @type {number|undefined}
   */
  pageSize;

  /**
   * Relative paths are resolved against `base`. With `realm`, the server treats a game master's requests as
   * those of that realm's ruler, including fog of war.
   * @param {string} [token]
   * @param {{base?: string, realm?: string}} [options]
   */
  constructor(token, { base = "", realm = null } = {}) {
    this.token = token;
    this.base = base;
    this.realm = realm;
  }

  /**
   * Returns a client whose paths are relative to the game `gameKey`.
   * @param {string} gameKey
   * @param {string} [realm]
   */
  forGame(gameKey, realm) {
    return new Api(this.token, { base: `games/${encodeURIComponent(gameKey)}/`, realm });
  }

  /**
   * @template {string} P
   * @param {P} path
   * @param {QueryParams} [query]
   * @returns {Promise<GetResponse<P>>}
   */
  get = (path, query) => this.#sendRequest("GET", path + buildQueryString(query));
  /**
   * @template {string} P
   * @param {P} path
   * @param {object} [body]
   * @returns {Promise<PostResponse<P>>}
   */
  post = (path, body = {}) => this.#sendRequest("POST", path, body);
  /**
   * @param {string} path
   * @param {object} body
   * @returns {Promise<WriteResponse>}
   */
  put = (path, body) => this.#sendRequest("PUT", path, body);
  /**
   * @param {string} path
   * @param {object} body
   * @returns {Promise<WriteResponse>}
   */
  patch = (path, body) => this.#sendRequest("PATCH", path, body);
  /**
   * @param {string} path
   * @param {QueryParams} [query]
   * @returns {Promise<WriteResponse>}
   */
  delete = (path, query) => this.#sendRequest("DELETE", path + buildQueryString(query));

  /**
   * Fetches the page at `nextUrl`, the `next` field of a list response.
   * @param {string} nextUrl
   * @returns {Promise<Page<unknown>>}
   */
  getNextPage(nextUrl) {
    const { pathname, search } = new URL(nextUrl);
    return this.#sendRequest("GET", pathname + search);
  }

  /**
   * Fetches every page of a list endpoint and returns the concatenated results.
   * @template {string} P
   * @param {P} path
   * @param {QueryParams} [query]
   * @returns {Promise<ListItem<P>[]>}
   */
  async getAllPages(path, query = {}) {
    let page = /** @type {Page<ListItem<P>>} */ (await this.get(path, { limit: this.pageSize, ...query }));
    const pages = [page.results];
    while (page.next) {
      page = /** @type {Page<ListItem<P>>} */ (await this.getNextPage(page.next));
      pages.push(page.results);
    }
    return pages.flat();
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   */
  async #sendRequest(method, path, body) {
    /** @type {Record<string, string>} */
    const headers = { "Content-Type": "application/json" };
    if (this.token) headers.Authorization = `Bearer ${encodeURIComponent(this.token)}`;
    if (this.realm) headers["Realmwar-Realm"] = encodeURIComponent(this.realm);
    const url = path.startsWith("/") ? path : API_ROOT + this.base + path;
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) }).catch(throwUnreachableError);
    if (response.status === 204) return null;
    const responseBody = await response.json().catch(throwUnreachableError);
    if (!response.ok) throw new ApiError(response.status, responseBody);
    return responseBody;
  }
}

/**
 * Returns "?name=value&...", omitting parameters that are null, undefined or "".
 * @param {QueryParams} [query]
 */
export function buildQueryString(query = {}) {
  const entries = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return entries.length ? `?${new URLSearchParams(entries.map(([name, value]) => [name, String(value)]))}` : "";
}

/** @returns {never} */
function throwUnreachableError() {
  throw new ApiError(0, { code: "unreachable", message: "the server cannot be reached; try again" });
}
