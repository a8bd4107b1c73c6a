// Interpolates a replay's frames into blocks and camera bounds at any time.

import { computeBounds } from "../../canvas/camera.js";

const MARGIN_M = 70;
const MELEE_VICINITY_M = 120;
/** The camera follows only the middle of a wider battle line, whose blocks would be too small to see. */
const MAX_CAMERA_WIDTH_M = 2500;
const CAMERA_SMOOTHING_MINUTES = 2.5;
/** @type {(keyof Bounds)[]} */
const BOUNDS_EDGES = ["left", "right", "bottom", "top"];

export class ReplayAnimation {
  #frameBounds;
  #onFieldStates;

  /**
   * @param {Game} game
   * @param {BattleReport} report
   * @param {Replay} replay
   */
  constructor(game, report, { units, frames }) {
    const reportUnitsByKey = new Map(report.units.map((unit) => [unit.key, unit]));
    this.#onFieldStates = new Set(game.constants.on_field_states);
    this.frames = frames;
    this.durationMinutes = frames.at(-1).minute;
    this.blocks = units.map((unit) => {
      const { name, type } = reportUnitsByKey.get(unit.key);
      return /** @type {ReplayBlock} */ ({
        ...unit,
        label: name,
        arm: game.rules.troop_types[type]?.arm,
        initialUnit: unit,
      });
    });
    this.#frameBounds = frames.map((frame) => this.#computeFrameBounds(frame));
  }

  /**
   * Returns the blocks that are on the field at `minute`. Each call mutates and returns the same objects.
   * @param {number} minute
   */
  getBlocksAt(minute) {
    const frameIndex = this.frames.findLastIndex((frame) => frame.minute <= minute);
    const [startFrame, endFrame = startFrame] = this.frames.slice(frameIndex, frameIndex + 2);
    const fraction = (minute - startFrame.minute) / (endFrame.minute - startFrame.minute || 1);
    return this.blocks.filter((block, index) => {
      /** @param {"x"|"y"|"men"} fieldName */
      const interpolateField = (fieldName) =>
        startFrame[fieldName][index] + fraction * (endFrame[fieldName][index] - startFrame[fieldName][index]);
      const facingDelta = ((endFrame.facing[index] - startFrame.facing[index] + 540) % 360) - 180;
      block.x = interpolateField("x");
      block.y = interpolateField("y");
      block.men = interpolateField("men");
      block.facing = startFrame.facing[index] + fraction * facingDelta;
      block.depth_m = (block.initialUnit.depth_m * block.men) / block.initialUnit.men;
      block.state = startFrame.state[index];
      block.fighting = startFrame.fighting[index];
      return this.#onFieldStates.has(block.state);
    });
  }

  /**
   * Returns a Gaussian-weighted average of the frames' bounds, centred one minute after `minute`.
   * @param {number} minute
   * @returns {Bounds}
   */
  getCameraBounds(minute) {
    const weights = this.frames.map(
      (frame) => Math.exp(-(((frame.minute - minute - 1) / CAMERA_SMOOTHING_MINUTES) ** 2)) + 1e-9,
    );
    /** @param {number[]} values */
    const sumValues = (values) => values.reduce((total, value) => total + value);
    /** @param {keyof Bounds} edge */
    const averageEdge = (edge) => [
      edge,
      sumValues(this.#frameBounds.map((bounds, index) => bounds[edge] * weights[index])) / sumValues(weights),
    ];
    return Object.fromEntries(BOUNDS_EDGES.map(averageEdge));
  }

  /** The bounds of all steady or shaken blocks over all frames. */
  get overallBounds() {
    return computeBounds(
      this.frames.flatMap((frame) => this.#getFrontEndpoints(frame, isStanding)),
      MARGIN_M,
    );
  }

  /**
   * Returns the bounds of the standing blocks near a melee; failing that, of all standing blocks; failing that,
   * of all blocks.
   * @param {ReplayFrame} frame
   */
  #computeFrameBounds(frame) {
    const meleePoints = this.#getFrontEndpoints(frame, (_frame, index) => frame.fighting[index]);
    const standingPoints = this.#getFrontEndpoints(frame, isStanding);
    const meleeBounds = computeBounds(meleePoints, MELEE_VICINITY_M);
    const nearbyPoints = standingPoints.filter(
      ({ x, y }) => x > meleeBounds.left && x < meleeBounds.right && y > meleeBounds.bottom && y < meleeBounds.top,
    );
    const bounds = computeBounds(
      [nearbyPoints, standingPoints, this.#getFrontEndpoints(frame, () => true)].find((points) => points.length),
      MARGIN_M,
    );
    const excessWidth = Math.max(0, bounds.right - bounds.left - MAX_CAMERA_WIDTH_M) / 2;
    return { ...bounds, left: bounds.left + excessWidth, right: bounds.right - excessWidth };
  }

  /**
   * @param {ReplayFrame} frame
   * @param {(frame: ReplayFrame, index: number) => boolean} predicate
   */
  #getFrontEndpoints(frame, predicate) {
    return this.blocks.flatMap(({ frontage_m }, index) =>
      predicate(frame, index)
        ? [-0.5, 0.5].map((offset) => ({ x: frame.x[index] + offset * frontage_m, y: frame.y[index] }))
        : [],
    );
  }
}

/**
 * @param {ReplayFrame} frame
 * @param {number} index
 */
const isStanding = (frame, index) => frame.state[index] === "steady" || frame.state[index] === "shaken";
