// Computes the turns in which marches and declarations take effect. These formulas are copied from the server.

export const TWELFTHS_PER_TURN = 12;

/**
 * Returns the turn in which a commander reaches `step` of his path if nothing delays him.
 * @param {Game} game
 * @param {PathStep} step
 */
export const getArrivalTurn = (game, { twelfths }) =>
  game.status.resolved_turn + Math.max(1, Math.ceil(twelfths / TWELFTHS_PER_TURN));

/**
 * Returns the number of turns by which a declaration that lowers `currentRelation` is delayed.
 * @param {Game} game
 * @param {string} currentRelation
 */
export const getNoticeTurns = (game, currentRelation) =>
  game.isLowerRelation(currentRelation, "peace") ? 0 : game.rules.diplomacy.notice_turns;
