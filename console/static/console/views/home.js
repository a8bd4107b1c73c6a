// The home page: the user's games and account.

import { buildRouteUrl } from "../router.js";
import { h, setChildren } from "../ui/dom.js";
import { renderEmptyState, showNotification } from "../ui/feedback.js";
import { formatDateTime } from "../ui/formatting.js";
import {
  createAsyncButton,
  createCopyField,
  createField,
  createForm,
  createInput,
  createSubmitButton,
} from "../ui/forms.js";
import { createCard, createList, createMutedText, createToolbar } from "../ui/layout.js";
import { createPagedList } from "../ui/lists.js";
import { renderEntryPage } from "./entry_page.js";

/**
 * @param {Api} api
 * @param {Account} account
 * @param {GameStatus[]} games
 * @param {() => void} onSignOut
 */
export function renderHomeView(api, account, games, onSignOut) {
  const gameList = games.length
    ? createPagedList(games, 20, (pageItems) => createList(pageItems.map(renderGameRow)))
    : renderEmptyState("You are in no game yet.");
  return renderEntryPage(createCard("Your games", gameList), renderAccountCard(api, account, onSignOut));
}

/** @param {GameStatus} gameStatus */
function renderGameRow({ key, name, role, realm, open_turn }) {
  const roleText = role === "master" ? "game master" : `${role} of ${realm}`;
  return [
    h("a", { href: buildRouteUrl({ game: key, view: "map" }) }, name),
    createMutedText(`turn ${open_turn} · ${roleText}`),
  ];
}

/**
 * @param {Api} api
 * @param {Account} account
 * @param {() => void} onSignOut
 */
function renderAccountCard(api, account, onSignOut) {
  const credentialContainer = h("div");
  const createSignInLink = async () => {
    const { url, expires } = await api.post("sign-in-links/");
    setChildren(
      credentialContainer,
      createCopyField("Sign-in link", url, `It works once, until ${formatDateTime(expires)}.`),
    );
  };
  const createToken = async () =>
    setChildren(
      credentialContainer,
      createCopyField("Token", (await api.post("tokens/")).token, "It is shown only now."),
    );
  const revokeTokenAndSignOut = async () => {
    await api.delete("tokens/current/");
    onSignOut();
  };
  return createCard(
    `Signed in as ${account.username}`,
    createToolbar(
      createAsyncButton("Link for another device", createSignInLink),
      createAsyncButton("Token for a program", createToken),
      createAsyncButton("Sign out", revokeTokenAndSignOut),
    ),
    credentialContainer,
    h("details", {}, h("summary", {}, "Set a password"), renderPasswordForm(api, account)),
  );
}

/**
 * @param {Api} api
 * @param {Account} account
 */
function renderPasswordForm(api, { has_password }) {
  const oldPasswordField = createField(
    "Old password",
    createInput("old_password", { type: "password", autocomplete: "current-password" }),
  );
  oldPasswordField.hidden = !has_password;
  /** @param {FormValues} passwords */
  const savePassword = async (passwords) => {
    await api.put("me/password/", passwords);
    form.reset();
    oldPasswordField.hidden = false;
    showNotification("Your password is set, and other devices are signed out. Tokens for programs stay valid.");
  };
  const newPasswordInput = createInput("password", { type: "password", required: true, autocomplete: "new-password" });
  const form = createForm(
    savePassword,
    oldPasswordField,
    createField("New password", newPasswordInput),
    createSubmitButton("Set password"),
  );
  return form;
}
