// The sign-in page, for a password or a token. main.js handles sign-in links.

import { Api } from "../api.js";
import { h } from "../ui/dom.js";
import { renderError } from "../ui/feedback.js";
import { createField, createForm, createInput, createSubmitButton } from "../ui/forms.js";
import { createCard } from "../ui/layout.js";
import { renderEntryPage } from "./entry_page.js";

/**
 * @param {(token: string) => void} onSignIn
 * @param {DisplayError} [error]
 */
export function renderSignInView(onSignIn, error) {
  const passwordForm = createForm(
    async (credentials) => onSignIn((await new Api().post("sign-in/", credentials)).token),
    createField(
      "Username",
      createInput("username", { required: true, autocomplete: "username", autocapitalize: "none" }),
    ),
    createField(
      "Password",
      createInput("password", { required: true, type: "password", autocomplete: "current-password" }),
    ),
    createSubmitButton("Sign in"),
  );
  const tokenForm = createForm(
    async ({ token }) => {
      // Exchange it for a session token, which a password change or signing out revokes without affecting programs.
      const { code } = await new Api(token.trim()).post("sign-in-links/");
      onSignIn((await new Api().post("sign-in/link/", { code })).token);
    },
    createField(
      "Token",
      createInput("token", { required: true, type: "password" }),
      "As “realmwar player add” prints it.",
    ),
    createSubmitButton("Use this token"),
  );
  return renderEntryPage(
    error && renderError(error),
    createCard("Sign in", passwordForm, h("details", {}, h("summary", {}, "Use a token instead"), tokenForm)),
    h("p", { class: "muted" }, "New here? Ask the game master for an invitation link."),
  );
}
