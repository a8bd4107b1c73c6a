// The event feed view, newest event first.

import { h } from "../ui/dom.js";
import { loadInto, reloadInto, renderEmptyState } from "../ui/feedback.js";
import { formatCount, formatDateTime, formatIdentifier, formatList, formatSentence } from "../ui/formatting.js";
import { createButton } from "../ui/forms.js";
import { createCard, createList, createMutedText, createPage } from "../ui/layout.js";
import { createPagedList } from "../ui/lists.js";

const TURNS_PER_LOAD = 3;
/** @param {Record<string, unknown>} valuesByUnitKey */
const formatUnitCount = (valuesByUnitKey) => formatCount(Object.keys(valuesByUnitKey).length, "unit");

/**
 * By event kind. In `data`, the `realm` and `other` keys have been replaced by realm names.
 * @type {Record<string, (data: FeedEventData, event: FeedEvent, game: Game) => Content>}
 */
const EVENT_FORMATTERS = {
  game_created: () => "The game began.",
  events_pruned: () => "Earlier events have been pruned.",
  turn_sealed: (_, { turn }) => `Turn ${turn} closed for orders.`,
  turn_resolved: (_, { turn }) => h("strong", {}, `Turn ${turn} was resolved.`),
  turn_stopped: ({ error }, { turn }) => `Turn ${turn} kept failing, and was stopped: ${error}`,
  rolled_back: ({ to_turn, reason }) => `The game was rolled back to turn ${to_turn}. ${reason}`,
  restored: () => "The game was restored from a backup.",
  ruleset_published: ({ version }) => `Version ${version} of the rules was published.`,
  schedule_changed: ({ paused }) => (paused ? "The game is paused." : "The schedule changed."),
  readiness_changed: ({ realm, ready }) => `${realm} is ${ready ? "ready" : "no longer ready"}.`,
  player_joined: ({ username, realm }) => `${username} joined ${realm}.`,
  player_left: ({ username, realm }) => `${username} left ${realm}.`,
  stances_ordered: ({ realm, stances }) => `${realm} gave ${formatUnitCount(stances)} a new stance.`,
  units_capped: ({ realm, caps }) => `The stance of ${formatUnitCount(caps)} of ${realm} was capped.`,
  realm_capped: ({ realm, cap }) => `The stances of ${realm} were capped at ${cap}.`,
  captains_appointed: ({ realm, captains }) => `${realm} gave ${formatUnitCount(captains)} a new captain.`,
  orders_given: ({ realm, orders }) => `${realm} gave ${formatCount(orders.length, "order")}.`,
  orders_withdrawn: ({ realm, orders }) => `${realm} took back ${formatCount(orders.length, "order")}.`,
  plan_kept: ({ realm, plan }) => `${realm} saved the plan ${plan}.`,
  plan_discarded: ({ realm, plan }) => `${realm} deleted the plan ${plan}.`,
  region_taken: ({ region, was, owner }, _, game) =>
    `${game.getRealmName(owner) ?? "Nobody"} now holds ${game.getRegionName(region)}` +
    `${was ? `, in place of ${game.getRealmName(was)}` : ""}.`,
  relation_declared: ({ realm, other, relation, effective_turn }) =>
    `${realm} declared ${relation} towards ${other}, from turn ${effective_turn}.`,
  offer_made: ({ realm, other, relation }) => `${realm} offered ${other} ${relation}.`,
  offer_accepted: ({ realm, other, relation }) => `${other} accepted ${realm}’s offer of ${relation}.`,
  offer_withdrawn: ({ realm, other, relation }) => `${realm} withdrew its offer of ${relation} to ${other}.`,
  relation_changed: ({ between, was, relation }, _, game) =>
    `${formatList(between.map(game.getRealmName))} went from ${was} to ${relation}.`,
  battle_fought: ({ battle, region, attackers, defenders, winner }, _, game) => {
    const [attackerNames, defenderNames] = [attackers, defenders].map((realmKeys) =>
      formatList(realmKeys.map(game.getRealmName)),
    );
    const result = { attacker: "won", defender: "lost", draw: "drew" }[winner];
    return h(
      "a",
      { href: game.buildViewUrl("battle", battle) },
      `${attackerNames} attacked ${defenderNames} at ${game.getRegionName(region)}, and ${result}.`,
    );
  },
};

/**
 * @param {Game} game
 * @param {ViewContext} viewContext
 */
export function renderFeedView(game, { signal }) {
  const listContainer = h("div");
  let firstTurn = game.turn;
  const loadEvents = async () => {
    const events = (await game.api.getAllPages("events/", { from_turn: firstTurn })).reverse();
    return events.length
      ? createPagedList(events, 50, (pageItems) => renderEventsByTurn(game, pageItems))
      : renderEmptyState("Nothing has happened yet.");
  };
  const loadEarlierTurns = () => {
    firstTurn = Math.max(1, firstTurn - TURNS_PER_LOAD);
    earlierButton.hidden = firstTurn === 1;
    loadInto(listContainer, loadEvents);
  };
  const earlierButton = createButton("Show earlier turns", loadEarlierTurns);
  game.subscribe("events", signal, () => reloadInto(listContainer, loadEvents));
  loadEarlierTurns();
  return createPage(
    "Feed",
    "All that you have been told, the latest first.",
    createCard(null, listContainer, earlierButton),
  );
}

/**
 * @param {Game} game
 * @param {FeedEvent[]} events
 */
function renderEventsByTurn(game, events) {
  const groupStarts = [...events.keys()].filter((index) => events[index].turn !== events[index - 1]?.turn);
  return groupStarts.map((startIndex, groupIndex) => [
    h("h2", {}, `Turn ${events[startIndex].turn}`),
    createList(
      events
        .slice(startIndex, groupStarts[groupIndex + 1])
        .map((event, index, group) => renderEvent(game, event, group[index - 1])),
    ),
  ]);
}

/**
 * An event kind without a formatter is shown by its name, since the server may be newer than this client.
 * @param {Game} game
 * @param {FeedEvent} event
 * @param {FeedEvent} previousEvent
 */
function renderEvent(game, event, previousEvent) {
  const { kind, data, actor, created } = event;
  const dataWithNames = { ...data, realm: game.getRealmName(data.realm), other: game.getRealmName(data.other) };
  const text = EVENT_FORMATTERS[kind]?.(dataWithNames, event, game) ?? formatSentence(formatIdentifier(kind));
  const isNewMinute = !previousEvent || formatDateTime(previousEvent.created) !== formatDateTime(created);
  return [
    h("span", {}, text),
    createMutedText([actor, isNewMinute && formatDateTime(created)].filter(Boolean).join(" · ")),
  ];
}
