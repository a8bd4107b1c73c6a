// Draws a battlefield's background, grid and terrain features. World coordinates are in metres.

import { drawLabel, drawWithStyles, traceCircle } from "./drawing.js";

const MIN_GRID_STEP_M = 100;
const FULL_CIRCLE_RADIANS = 2 * Math.PI;

/**
 * By feature kind. Each draws at the origin, in units of the feature's radius.
 * @type {Record<string, (context: CanvasRenderingContext2D) => void>}
 */
const FEATURE_PAINTERS = {
  hill(context) {
    context.fillStyle = context.strokeStyle = "#a07c3c30";
    for (const radius of [1, 0.7, 0.4]) {
      traceCircle(context, 0, 0.12 * (1 - radius), radius);
      context.fill();
      context.stroke();
    }
  },
  wood(context) {
    context.fillStyle = "#3f7a4540";
    forEachSpiralPoint(26, 0.84, (x, y) => {
      traceCircle(context, x, y, 0.19);
      context.fill();
    });
  },
  village(context) {
    paintClearing(context);
    context.fillStyle = "#a5603f99";
    forEachSpiralPoint(11, 0.78, (x, y, index) =>
      context.fillRect(x - 0.11, y - 0.08, index % 2 ? 0.24 : 0.15, index % 2 ? 0.15 : 0.22),
    );
  },
  crossroads(context) {
    context.fillStyle = "#a08c6066";
    context.rotate(0.4);
    context.fill(new Path2D("M-1.6-.14h3.2v.28h-3.2zM-.14-1.6h.28v3.2h-.28z"));
  },
  bridge(context) {
    context.fillStyle = "#4f8fb566";
    context.fillRect(-1.8, -0.3, 3.6, 0.6);
    context.fillStyle = "#96744c";
    context.fillRect(-0.3, -0.6, 0.6, 1.2);
  },
  gap(context) {
    context.fillStyle = "#7d786f77";
    context.fill(new Path2D("M-1.3-.3l.2.5.15-.2.2.45.3-.75zM1.3-.3l-.25.7-.2-.4-.15.2-.25-.5z"));
  },
};

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {Feature[]} features
 */
export function paintBattlefield(context, camera, palette, features) {
  context.fillStyle = palette.field;
  context.fillRect(0, 0, camera.width, camera.height);
  paintGrid(context, camera, palette);
  for (const { kind, x, y, radius_m } of features) {
    drawWithStyles(context, { lineWidth: 0.02 }, () => {
      camera.applyTransform(context);
      context.transform(radius_m, 0, 0, radius_m, x, y);
      (FEATURE_PAINTERS[kind] ?? paintClearing)(context);
    });
  }
  for (const { key, kind, x, y, radius_m } of features) {
    const [screenX, screenY] = camera.toScreen(x, y - radius_m);
    if (radius_m * camera.scale > 9)
      drawLabel(context, palette, key ?? kind, screenX, screenY + 6, { size: 11, color: palette.muted });
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Palette} palette
 */
function paintGrid(context, camera, palette) {
  const stepM = MIN_GRID_STEP_M * 10 ** Math.max(0, Math.ceil(Math.log10(30 / (MIN_GRID_STEP_M * camera.scale))));
  const stepPx = stepM * camera.scale;
  const [screenX, screenY] = camera.toScreen(0, 0);
  drawWithStyles(context, { fillStyle: palette.text, globalAlpha: 0.06 }, () => {
    for (let x = screenX % stepPx; x < camera.width; x += stepPx) context.fillRect(Math.round(x), 0, 1, camera.height);
    for (let y = screenY % stepPx; y < camera.height; y += stepPx) context.fillRect(0, Math.round(y), camera.width, 1);
  });
  context.fillStyle = palette.muted;
  context.fillRect(12, camera.height - 12, stepPx, 2);
  drawLabel(context, palette, stepM < 1000 ? `${stepM} m` : `${stepM / 1000} km`, 12 + stepPx / 2, camera.height - 22, {
    size: 11,
    color: palette.muted,
  });
}

/** @param {CanvasRenderingContext2D} context */
function paintClearing(context) {
  context.fillStyle = "#a08c6026";
  traceCircle(context, 0, 0, 1);
  context.fill();
}

/**
 * Calls `drawPoint` for `count` points spread evenly over a disc, along a golden-angle spiral.
 * @param {number} count
 * @param {number} radius
 * @param {(x: number, y: number, index: number) => void} drawPoint
 */
function forEachSpiralPoint(count, radius, drawPoint) {
  for (let index = 0; index < count; index++) {
    const distance = radius * Math.sqrt((index + 0.5) / count);
    const angle = index * FULL_CIRCLE_RADIANS * 0.382;
    drawPoint(distance * Math.cos(angle), distance * Math.sin(angle), index);
  }
}
