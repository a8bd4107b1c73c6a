// Canvas drawing primitives for labels, icons and arrows, whose size does not depend on the zoom.

import { EMBLEM_COLOR, SHIELD_PATH } from "../ui/heraldry.js";
import { ICON_PATHS } from "../ui/icons.js";

/** @type {Map<string, Path2D>} */
const pathCache = new Map();

/** @param {string} pathData */
function getCachedPath(pathData) {
  if (!pathCache.has(pathData)) pathCache.set(pathData, new Path2D(pathData));
  return pathCache.get(pathData);
}

/**
 * Calls `drawShapes` with `styles` applied, then restores the context's state.
 * @param {CanvasRenderingContext2D} context
 * @param {Partial<CanvasRenderingContext2D>} styles
 * @param {() => void} drawShapes
 */
export function drawWithStyles(context, styles, drawShapes) {
  context.save();
  Object.assign(context, styles);
  drawShapes();
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} centerX
 * @param {number} centerY
 * @param {number} radius
 */
export function traceCircle(context, centerX, centerY, radius) {
  context.beginPath();
  context.arc(centerX, centerY, radius, 0, 2 * Math.PI);
}

/**
 * Draws centred text with a halo that keeps it legible on any background.
 * @param {CanvasRenderingContext2D} context
 * @param {Palette} palette
 * @param {string} text
 * @param {number} centerX
 * @param {number} centerY
 * @param {{size?: number, weight?: number, color?: string}} [options]
 */
export function drawLabel(
  context,
  palette,
  text,
  centerX,
  centerY,
  { size = 12, weight = 500, color = palette.text } = {},
) {
  const font = `${weight} ${size}px ${palette.font}`;
  drawWithStyles(
    context,
    { font, textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3 },
    () => {
      Object.assign(context, { strokeStyle: palette.surface, fillStyle: color, globalAlpha: 0.75 });
      context.strokeText(text, centerX, centerY);
      context.globalAlpha = 1;
      context.fillText(text, centerX, centerY);
    },
  );
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {CoatOfArms} coatOfArms
 * @param {number} centerX
 * @param {number} centerY
 * @param {number} [scale]
 */
export function drawShield(context, { color, emblem }, centerX, centerY, scale = 1) {
  drawWithStyles(context, { fillStyle: color, strokeStyle: "#0008" }, () => {
    context.transform(scale, 0, 0, scale, centerX - 8 * scale, centerY - 9 * scale);
    context.fill(getCachedPath(SHIELD_PATH));
    context.fillStyle = EMBLEM_COLOR;
    context.fill(getCachedPath(emblem));
    context.stroke(getCachedPath(SHIELD_PATH));
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} name
 * @param {number} centerX
 * @param {number} centerY
 * @param {number} sizePx
 * @param {string} color
 */
export function drawIcon(context, name, centerX, centerY, sizePx, color) {
  drawWithStyles(context, { strokeStyle: color, lineWidth: 2.6, lineCap: "round", lineJoin: "round" }, () => {
    context.transform(sizePx / 24, 0, 0, sizePx / 24, centerX - sizePx / 2, centerY - sizePx / 2);
    context.stroke(getCachedPath(ICON_PATHS[name]));
  });
}

/**
 * Draws an arrow through the screen positions `points`. Its tip is `endGapPx` before the last one.
 * @param {CanvasRenderingContext2D} context
 * @param {Vector[]} points
 * @param {{color: string, haloColor: string, isDashed?: boolean, width?: number, endGapPx?: number}} options
 */
export function drawArrow(context, points, { color, haloColor, isDashed, width = 3, endGapPx = 0 }) {
  const [[fromX, fromY], [toX, toY]] = points.slice(-2);
  const angle = Math.atan2(toY - fromY, toX - fromX);
  /**
   * @param {number} distancePx
   * @param {number} [angleOffset]
   * @returns {Vector}
   */
  const getPointBehindTip = (distancePx, angleOffset = 0) => [
    toX - endGapPx * Math.cos(angle) - distancePx * Math.cos(angle + angleOffset),
    toY - endGapPx * Math.sin(angle) - distancePx * Math.sin(angle + angleOffset),
  ];
  const shaft = new Path2D();
  const head = new Path2D();
  for (const point of [...points.slice(0, -1), getPointBehindTip(2 * width)]) shaft.lineTo(...point);
  for (const point of [
    getPointBehindTip(0),
    getPointBehindTip(4 * width, 0.5),
    getPointBehindTip(4 * width, -0.5),
    getPointBehindTip(0),
  ])
    head.lineTo(...point);
  drawWithStyles(context, { lineJoin: "round", strokeStyle: haloColor, lineWidth: width + 3, fillStyle: color }, () => {
    context.stroke(shaft);
    context.stroke(head);
    Object.assign(context, { strokeStyle: color, lineWidth: width });
    context.setLineDash(isDashed ? [2.5 * width, 1.5 * width] : []);
    context.stroke(shaft);
    context.fill(head);
  });
}

/** Tracks occupied screen rectangles, each given by its centre and size, so that labels do not overlap. */
export class LabelCollisionIndex {
  /** @type {ScreenRect[]} */
  #rectangles = [];

  /**
   * Reserves the rectangle unless it overlaps a reserved one. Returns whether it was reserved.
   * @param {number} centerX
   * @param {number} centerY
   * @param {number} width
   * @param {number} height
   */
  tryReserveRect(centerX, centerY, width, height) {
    /** @param {ScreenRect} rectangle */
    const isOverlapping = (rectangle) =>
      2 * Math.abs(rectangle.centerX - centerX) < rectangle.width + width &&
      2 * Math.abs(rectangle.centerY - centerY) < rectangle.height + height;
    return !this.#rectangles.some(isOverlapping) && this.reserveRect(centerX, centerY, width, height);
  }

  /**
   * @param {number} centerX
   * @param {number} centerY
   * @param {number} width
   * @param {number} height
   */
  reserveRect(centerX, centerY, width, height) {
    this.#rectangles.push({ centerX, centerY, width, height });
    return true;
  }
}
