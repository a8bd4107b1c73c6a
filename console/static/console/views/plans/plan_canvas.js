// The plan editor's canvas, on which formations and their goals can be dragged.

import { paintBattlefield } from "../../canvas/battlefield.js";
import { findBlockAt, paintBlocks } from "../../canvas/blocks.js";
import { computeBounds } from "../../canvas/camera.js";
import { drawArrow, drawLabel, drawWithStyles, traceCircle } from "../../canvas/drawing.js";
import { Viewport } from "../../canvas/viewport.js";
import { formatIdentifier } from "../../ui/formatting.js";

const HANDLE_RADIUS_PX = 9;
const MARGIN_M = 60;

/**
 * Draws `editor.deployment`, and reports selections and drags to `editor`.
 * @param {PlanEditor} editor
 * @param {AbortSignal} signal
 * @returns {Viewport}
 */
export function createPlanViewport(editor, signal) {
  const { deployment } = editor;
  const goals = deployment.assignments.map(deployment.getGoalPosition).filter(Boolean);
  const initialBounds = computeBounds(
    [...getAllBlocks(deployment), ...goals, { x: 0, y: deployment.zone.default_y + 2 * MARGIN_M }],
    MARGIN_M,
  );
  const halfWidth = Math.max(deployment.depth_m, -2 * initialBounds.left, 2 * initialBounds.right);
  /** @type {Viewport} */
  const viewport = new Viewport({
    label: "The plan on its battlefield; the form beside it places formations too",
    worldBounds: { left: -halfWidth, right: halfWidth, bottom: 0, top: deployment.depth_m },
    initialBounds,
    maxScale: 5,
    onPaint: (context, camera, palette) => paintPlan(context, camera, palette, editor),
    onDragStart: (x, y) => startDrag(editor, viewport.camera, x, y),
    signal,
  });
  return viewport;
}

/** @param {Deployment} deployment */
const getAllBlocks = (deployment) => deployment.assignments.flatMap((assignment) => deployment.getBlocks(assignment));

/**
 * Dragging a block moves its assignment; dragging the ring of the selected assignment moves its goal.
 * @param {PlanEditor} editor
 * @param {Camera} camera
 * @param {number} x
 * @param {number} y
 * @returns {DragHandler|null}
 */
function startDrag(editor, camera, x, y) {
  const { deployment, selectedAssignment } = editor;
  const goal = selectedAssignment && deployment.getGoalPosition(selectedAssignment);
  const isDraggingGoal =
    goal &&
    hasDistantGoal(deployment, selectedAssignment) &&
    Math.hypot(goal.x - x, goal.y - y) * camera.scale < 1.5 * HANDLE_RADIUS_PX;
  const assignment = isDraggingGoal
    ? selectedAssignment
    : findBlockAt(getAllBlocks(deployment), camera, x, y)?.assignment;
  if (!assignment) return null;
  const start = deployment.getStartPosition(assignment);
  editor.selectAssignment(assignment);
  return (toX, toY) => {
    if (isDraggingGoal) deployment.setGoal(assignment, { x: toX, y: toY });
    else deployment.setStartPosition(assignment, start.x + toX - x, start.y + toY - y);
    editor.handleDrag();
  };
}

/**
 * Whether the goal is more than 20 metres from the start position.
 * @param {Deployment} deployment
 * @param {Assignment} assignment
 */
function hasDistantGoal(deployment, assignment) {
  const start = deployment.getStartPosition(assignment);
  const goal = deployment.getGoalPosition(assignment);
  return Boolean(goal) && Math.hypot(goal.x - start.x, goal.y - start.y) > 20;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {PlanEditor} editor
 */
function paintPlan(context, camera, palette, { deployment, selectedAssignment }) {
  paintBattlefield(context, camera, palette, deployment.features);
  paintZones(context, camera, palette, deployment);
  for (const assignment of deployment.assignments.filter((candidate) => hasDistantGoal(deployment, candidate))) {
    const points = [deployment.getStartPosition(assignment), deployment.getGoalPosition(assignment)].map(({ x, y }) =>
      camera.toScreen(x, y),
    );
    drawArrow(context, points, {
      color: assignment === selectedAssignment ? palette.text : palette.muted,
      haloColor: palette.field,
      isDashed: true,
      width: 2,
    });
    traceCircle(context, ...points[1], HANDLE_RADIUS_PX);
    if (assignment === selectedAssignment)
      drawWithStyles(context, { strokeStyle: palette.gold, lineWidth: 3 }, () => context.stroke());
  }
  /** @param {Assignment} assignment */
  const getLabeledBlocks = (assignment) => {
    const label = [deployment.getDisplayName(assignment), assignment.order && formatIdentifier(assignment.order)]
      .filter(Boolean)
      .join(": ");
    const blocks = deployment.getBlocks(assignment);
    const labelIndex = assignment.column ? blocks.length - 1 : (blocks.length - 1) >> 1;
    return blocks.map((block, index) => ({
      ...block,
      isHighlighted: assignment === selectedAssignment,
      label: index === labelIndex && label,
    }));
  };
  paintBlocks(context, camera, palette, deployment.assignments.flatMap(getLabeledBlocks));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {Deployment} deployment
 */
function paintZones(context, camera, palette, { zone, side, depth_m }) {
  const [zoneBackPx, zoneFrontPx, enemyLinePx] = [zone.min_y, zone.max_y, depth_m - zone.default_y].map(
    (y) => camera.toScreen(0, y)[1],
  );
  const enemySide = side === "attacker" ? "defender" : "attacker";
  drawWithStyles(context, { fillStyle: palette[side], globalAlpha: 0.07 }, () =>
    context.fillRect(0, zoneFrontPx, camera.width, zoneBackPx - zoneFrontPx),
  );
  drawWithStyles(context, { fillStyle: palette[enemySide], globalAlpha: 0.5 }, () => {
    for (let left = 0; left < camera.width; left += 14) context.fillRect(left, enemyLinePx, 8, 2);
  });
  drawLabel(context, palette, "the enemy’s usual line", 85, enemyLinePx - 10, { size: 11, color: palette[enemySide] });
  drawLabel(context, palette, "you may start up to here", 90, zoneFrontPx + 10, { size: 11, color: palette[side] });
}
