// The console's entry point: renders the page for the current URL fragment.

import { Api } from "./api.js";
import { Game } from "./game.js";
import { getCurrentRoute } from "./router.js";
import { clearToken, loadToken, saveToken } from "./session.js";
import { Shell } from "./shell.js";
import { h, setChildren } from "./ui/dom.js";
import { renderError, renderLoading } from "./ui/feedback.js";
import { renderEntryPage } from "./views/entry_page.js";
import { renderHomeView } from "./views/home.js";
import { renderSignInView } from "./views/sign_in.js";

const appElement = document.getElementById("app");
/** @type {Shell|null} */
let shell = null;
let navigationCount = 0;

async function handleNavigation() {
  const navigationId = ++navigationCount;
  const signInCode = new URLSearchParams(location.hash.slice(1)).get("sign-in");
  try {
    if (signInCode) await redeemSignInCode(signInCode);
    const page = await loadPage(getCurrentRoute());
    if (navigationId === navigationCount) showPage(page);
    else if (page !== shell && page instanceof Shell) page.close();
  } catch (error) {
    if (navigationId === navigationCount)
      showPage(signInCode ? renderSignInView(signIn, error) : handlePageError(error));
  }
}

/**
 * Exchanges a single-use sign-in code for a token, after removing it from the URL and the history.
 * @param {string} code
 */
async function redeemSignInCode(code) {
  history.replaceState(null, "", location.pathname);
  saveToken((await new Api().post("sign-in/link/", { code })).token);
}

/** @param {HashRoute} route */
async function loadPage(route) {
  const api = new Api(loadToken());
  if (!api.token) return renderSignInView(signIn);
  const game = shell?.game;
  if (game && game.key === route.game && game.viewAsRealm === route.query.as && game.api.token === api.token) {
    return shell;
  }
  showPage(renderEntryPage(renderLoading()));
  if (route.game) return new Shell(await Game.open(api, route.game, route.query.as));
  const [account, games] = await Promise.all([api.get("me/"), api.getAllPages("games/", { limit: 1000 })]);
  if (games.length !== 1 || location.hash) return renderHomeView(api, account, games, signOut);
  history.replaceState(null, "", `#/${games[0].key}/map`);
  return new Shell(await Game.open(api, games[0].key));
}

/**
 * Displays `page` and closes the shell that it replaces, if any.
 * @param {Shell|HTMLElement} page
 */
function showPage(page) {
  if (page !== shell) {
    shell?.close();
    shell = page instanceof Shell ? page : null;
    document.title = "realmwar";
    setChildren(appElement, page instanceof Shell ? page.element : page);
  }
  shell?.showView();
}

/** @param {DisplayError} error */
function handlePageError(error) {
  if (error.status !== 401)
    return renderEntryPage(renderError(error, handleNavigation), h("a", { href: "#/" }, "Your games"));
  clearToken();
  return renderSignInView(signIn, error);
}

/** @param {string} token */
function signIn(token) {
  saveToken(token);
  handleNavigation();
}

function signOut() {
  clearToken();
  history.replaceState(null, "", location.pathname);
  handleNavigation();
}

addEventListener("hashchange", handleNavigation);
handleNavigation();
