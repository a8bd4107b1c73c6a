// The lists of players and invitations. A game master invites rulers and captains; a ruler invites only the realm's
// captains.

import { h, setChildren } from "../../ui/dom.js";
import { renderEmptyState } from "../../ui/feedback.js";
import { formatDateTime } from "../../ui/formatting.js";
import {
  createAsyncButton,
  createCopyField,
  createField,
  createForm,
  createInput,
  createSelect,
  createSubmitButton,
} from "../../ui/forms.js";
import { renderRealmLabel } from "../../ui/heraldry.js";
import { createCard, createList } from "../../ui/layout.js";
import { createApiPagedList } from "../../ui/lists.js";

/** @param {Game} game */
export function renderPlayerCards(game) {
  /** @param {Player} player */
  const renderPlayer = (player) => [h("strong", {}, player.username), renderRole(game, player)];
  /** @param {Player[]} players */
  const renderPlayers = (players) =>
    players.length ? createList(players.map(renderPlayer)) : renderEmptyState("Nobody has joined yet.");
  const playersCard = createCard("Players", createApiPagedList(game.api, "players/", { limit: 15 }, renderPlayers));
  return h("div", { class: "stack" }, playersCard, game.status.role !== "captain" && renderInvitationsCard(game));
}

/**
 * @param {Game} game
 * @param {Player|Invitation} member
 */
function renderRole(game, { realm, captain }) {
  return h("span", {}, captain ? `${captain}, captain of ` : "Ruler of ", renderRealmLabel(game, realm));
}

/** @param {Game} game */
function renderInvitationsCard(game) {
  const linkContainer = h("div");
  /** @param {Invitation} invitation */
  const revokeInvitation = async ({ key }) => {
    await game.api.delete(`invitations/${key}/`);
    setChildren(linkContainer);
    invitationList.reloadPage();
  };
  /** @param {Invitation} invitation */
  const renderInvitation = (invitation) => [
    renderRole(game, invitation),
    createAsyncButton("Revoke", () => revokeInvitation(invitation)),
  ];
  const invitationList = createApiPagedList(game.api, "invitations/", { limit: 10 }, (invitations) =>
    createList(invitations.map(renderInvitation)),
  );
  /** @param {FormValues} values */
  const createInvitation = async (values) => {
    const { url, expires } = await game.api.post("invitations/", values);
    setChildren(
      linkContainer,
      createCopyField(
        "Invitation link",
        url,
        `It is shown only now, and admits one person until ${formatDateTime(expires)}.`,
      ),
    );
    invitationList.reloadPage();
  };
  const realmOptions = [...game.realms.values()].map(({ key, name }) => [key, name]);
  const fields = [
    !game.realm && createField("Realm", createSelect(realmOptions, null, { name: "realm" })),
    createField(
      "Captain’s name",
      createInput("captain", { required: game.isRuler }),
      !game.realm && "Leave it empty to invite a ruler.",
    ),
  ];
  return createCard(
    "Invite a player",
    createForm(createInvitation, fields, createSubmitButton("Make a link")),
    linkContainer,
    invitationList,
  );
}
