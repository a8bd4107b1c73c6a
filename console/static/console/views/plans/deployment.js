// A battle plan with its layout, and the operations that edit it. Coordinates are metres from the middle of the army's
// own edge: x to the right and y forward.

import { toRadians } from "../../canvas/blocks.js";

const GRID_STEP_M = 5;

/** @param {number} meters */
const snapToGrid = (meters) => Math.round(meters / GRID_STEP_M) * GRID_STEP_M;

/** The server sizes and arranges the blocks of each assignment. Moving and turning one needs no request. */
export class Deployment {
  /** @type {Map<Assignment, Pick<AssignmentLayout, "start" | "goal" | "blocks">>} */
  #layouts = new Map();
  #blockRequestCount = 0;

  /**
   * Use `Deployment.load`, which fetches `response`.
   * @param {Game} game
   * @param {DeploymentOptions} options
   * @param {PostResponses["plan-layouts/"]} response
   */
  constructor(game, { region, army, side, plan }, { layout, events_text }) {
    this.game = game;
    this.region = region;
    this.side = side;
    /** @type {Plan} */
    this.plan = { units: [], formations: [], ...plan };
    this.unitsByKey = new Map(army.map((unit) => [unit.key, unit]));
    this.depth_m = layout.depth_m;
    this.features = layout.features;
    this.zone = layout.deployment_zone;
    this.initialEventsText = events_text;
    for (const { kind, key, ...assignmentLayout } of layout.assignments) {
      const assignment =
        kind === "formation" ? this.getOrAddFormation(key) : this.plan.units.find((unit) => unit.key === key);
      this.#layouts.set(assignment, assignmentLayout);
    }
  }

  /**
   * @param {Game} game
   * @param {DeploymentOptions} options
   */
  static async load(game, options) {
    const { region, side, plan } = options;
    return new Deployment(game, options, await game.api.post("plan-layouts/", { region, side, plan }));
  }

  /** The entries that have a position and an order: formations, and units that are positioned individually. */
  get assignments() {
    return [...this.plan.formations, ...this.plan.units.filter((unit) => this.#layouts.has(unit))];
  }

  /** @param {Assignment} assignment */
  isFormation = (assignment) => this.plan.formations.includes(assignment);

  /** @param {Assignment} assignment */
  getDisplayName = (assignment) =>
    this.isFormation(assignment) ? assignment.key : (this.unitsByKey.get(assignment.key)?.name ?? assignment.key);

  /** @param {Assignment} assignment */
  getStartPosition(assignment) {
    const { x, y } = this.#layouts.get(assignment).start ?? { x: 0, y: this.zone.default_y };
    return { x, y: this.#clampToZone(y) };
  }

  /** @param {Assignment} assignment */
  getGoalPosition = (assignment) => this.#layouts.get(assignment).goal;

  /**
   * Returns the blocks of `assignment` at its current position and facing.
   * @param {Assignment} assignment
   */
  getBlocks(assignment) {
    const { x, y } = this.getStartPosition(assignment);
    const facing = assignment.facing ?? 0;
    const sin = Math.sin(toRadians(facing));
    const cos = Math.cos(toRadians(facing));
    return this.#layouts.get(assignment).blocks.map(({ right_m, back_m, ...block }) => ({
      ...block,
      assignment,
      side: this.side,
      facing,
      x: x + right_m * cos - back_m * sin,
      y: this.#clampToZone(y - right_m * sin - back_m * cos),
    }));
  }

  /** Fetches the formations' blocks. Call it after `assignUnit`, and after changing a formation's `column`. */
  async reloadBlocks() {
    const requestNumber = ++this.#blockRequestCount;
    const { units, formations } = this.toJSON();
    // Orders and events are omitted, because they can be invalid in the middle of an edit.
    const plan = {
      units: units.map(({ key, formation, x, y, feature }) => ({ key, formation, x, y, feature })),
      formations: formations.map(({ key, column }) => ({ key, column })),
    };
    const { layout } = await this.game.api.post("plan-layouts/", { region: this.region, side: this.side, plan });
    if (requestNumber !== this.#blockRequestCount) return;
    for (const formation of this.plan.formations) {
      const formationLayout = layout.assignments.find(({ kind, key }) => kind === "formation" && key === formation.key);
      this.#layouts.get(formation).blocks = formationLayout?.blocks ?? [];
    }
  }

  /**
   * Returns the formation `key`, adding it to the plan if it does not exist.
   * @param {string} key
   */
  getOrAddFormation(key) {
    let formation = this.plan.formations.find((candidate) => candidate.key === key);
    if (!formation) {
      formation = { key };
      this.plan.formations.push(formation);
      this.#layouts.set(formation, { start: null, goal: null, blocks: [] });
    }
    return formation;
  }

  /**
   * Moves the unit `unitKey` into `formation` or, without one, out of the plan and into the default line.
   * @param {string} unitKey
   * @param {Assignment|false} formation
   */
  assignUnit(unitKey, formation) {
    this.plan.units = this.plan.units.filter((unit) => unit.key !== unitKey);
    if (formation) this.plan.units.push({ key: unitKey, formation: formation.key });
  }

  /**
   * Sets the start position. A goal that coincides with the old position moves with it.
   * @param {Assignment} assignment
   * @param {number} x
   * @param {number} y
   */
  setStartPosition(assignment, x, y) {
    const oldStart = this.getStartPosition(assignment);
    const goal = this.getGoalPosition(assignment);
    const start = { x: snapToGrid(x), y: this.#clampToZone(snapToGrid(y)) };
    this.#layouts.get(assignment).start = start;
    Object.assign(assignment, start, { feature: undefined });
    if (goal && Math.hypot(goal.x - oldStart.x, goal.y - oldStart.y) < GRID_STEP_M) this.setGoal(assignment, start);
  }

  /**
   * Sets the goal, or clears it if `position` is null.
   * @param {Assignment} assignment
   * @param {Point|null} position
   */
  setGoal(assignment, position) {
    const goal = position && { x: snapToGrid(position.x), y: snapToGrid(position.y) };
    this.#layouts.get(assignment).goal = goal;
    Object.assign(assignment, { to_x: goal?.x, to_y: goal?.y, to_feature: undefined });
  }

  /**
   * Sets the order, clears `support_unit`, and clears or initializes the goal as the order requires.
   * @param {Assignment} assignment
   * @param {string} order
   */
  setOrder(assignment, order) {
    Object.assign(assignment, { order: order || undefined, support_unit: undefined });
    const { x, y } = this.getStartPosition(assignment);
    if (!this.acceptsGoal(order)) this.setGoal(assignment, null);
    else if (!this.getGoalPosition(assignment))
      this.setGoal(assignment, { x, y: y + (this.requiresGoal(order) ? 100 : 0) });
  }

  /** The orders of a battle plan. */
  get orders() {
    return Object.keys(this.game.constants.plan_orders);
  }

  /** @param {string} order */
  acceptsGoal = (order) => (this.game.constants.plan_orders[order] ?? "none") !== "none";

  /** @param {string} order */
  requiresGoal = (order) => this.game.constants.plan_orders[order] === "required";

  /** Returns the plan in the API's format, without formations that have no units. */
  toJSON() {
    const usedFormationKeys = new Set(this.plan.units.map((unit) => unit.formation));
    return { ...this.plan, formations: this.plan.formations.filter(({ key }) => usedFormationKeys.has(key)) };
  }

  /** @param {number} y */
  #clampToZone(y) {
    return Math.max(this.zone.min_y, Math.min(y, this.zone.max_y));
  }
}
