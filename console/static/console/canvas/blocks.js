// Draws units as blocks. Attackers are filled and defenders outlined; shaken units oscillate, and routed units are
// drawn as scattered dots.

import { drawLabel, LabelCollisionIndex } from "./drawing.js";

const MIN_BLOCK_SIZE_PX = [3, 4];
const DETAIL_MIN_WIDTH_PX = 12;
const DETAILED_DEPTH_PX = 8;
const MAX_LABELS = 60;
const ROUT_DOT_OFFSETS = [
  [-0.5, 0.2],
  [-0.3, -0.9],
  [-0.1, 0.7],
  [0.05, -0.3],
  [0.25, 1.1],
  [0.35, -0.7],
  [0.5, 0.3],
];

/**
 * Draws the visible `blocks` and their labels. `phase` animates the oscillation of shaken blocks.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {Block[]} blocks
 * @param {number} [phase]
 */
export function paintBlocks(context, camera, palette, blocks, phase = 0) {
  const screenTransform = context.getTransform();
  const visibleBlocks = blocks.filter((block) => camera.isVisible(block.x, block.y, block.frontage_m));
  visibleBlocks.forEach((block, index) => {
    const oscillation = block.state === "shaken" ? 0.13 * Math.sin(phase * 9 + index) : 0;
    const angle = toRadians(block.facing) + oscillation;
    const cos = Math.cos(angle) * screenTransform.a;
    const sin = Math.sin(angle) * screenTransform.a;
    const [centerX, centerY] = camera.toScreen(block.x, block.y);
    context.setTransform(cos, sin, -sin, cos, centerX * screenTransform.a, centerY * screenTransform.a);
    (block.state === "routed" ? paintRoutedBlock : paintBlock)(
      context,
      palette,
      block,
      ...getBlockSizePx(block, camera),
    );
  });
  context.setTransform(screenTransform);
  paintLabels(
    context,
    camera,
    palette,
    visibleBlocks.length > MAX_LABELS ? visibleBlocks.filter((block) => block.isHighlighted) : visibleBlocks,
  );
}

/**
 * Returns [width, depth] in pixels, with a minimum so that a depth of a few metres stays visible.
 * @param {Block} block
 * @param {Camera} camera
 * @returns {Vector}
 */
function getBlockSizePx({ frontage_m, depth_m }, { scale }) {
  const width = Math.max(frontage_m * scale, MIN_BLOCK_SIZE_PX[0]);
  return [width, Math.max(depth_m * scale, width > DETAIL_MIN_WIDTH_PX ? DETAILED_DEPTH_PX : MIN_BLOCK_SIZE_PX[1])];
}

/**
 * Draws a block centred on the origin, with its front towards negative y.
 * @param {CanvasRenderingContext2D} context
 * @param {Palette} palette
 * @param {Block} block
 * @param {number} width
 * @param {number} depth
 */
function paintBlock(context, palette, { side, arm, state, fighting, isHighlighted }, width, depth) {
  const left = -width / 2;
  const frontY = -depth / 2;
  const isSolid = side === "attacker";
  if (width > DETAIL_MIN_WIDTH_PX) fillRect(context, palette.field, left - 1, frontY - 1, width + 2, depth + 2);
  if (isHighlighted) fillRect(context, palette.gold, left - 3, frontY - 3, width + 6, depth + 6);
  if (fighting) fillRect(context, palette.gold, left, frontY - 2.5, width, 2.5);
  fillRect(context, palette[side], left, frontY, width, depth);
  if (!isSolid)
    fillRect(
      context,
      palette.surface,
      left + 1.2,
      frontY + Math.min(depth / 2.2, 3),
      width - 2.4,
      depth - Math.min(depth / 2.2, 3) - 1.2,
    );
  if (state === "shaken")
    for (const gapOffset of [-0.2, 0.2]) fillRect(context, palette.field, gapOffset * width - 1, frontY, 2, depth);
  if (width <= DETAIL_MIN_WIDTH_PX) return;
  context.fillStyle = palette[side];
  context.fill(new Path2D(`M-4 ${frontY + 0.5}l4 -4.5l4 4.5z`));
  paintArmSymbol(context, arm, isSolid ? palette.surface : palette[side], width, depth);
}

/**
 * Draws the military map symbol of `arm`: a cross for infantry, a dot for missile troops, otherwise a slash.
 * @param {CanvasRenderingContext2D} context
 * @param {string} arm
 * @param {string} color
 * @param {number} width
 * @param {number} depth
 */
function paintArmSymbol(context, arm, color, width, depth) {
  const x = width / 2 - 1;
  const y = depth / 2 - 1;
  if (arm === "missile") return fillRect(context, color, -2, -1.5, 4, 4);
  context.strokeStyle = color;
  context.stroke(new Path2D(`M${-x} ${y}L${x} ${-y}` + (arm === "infantry" ? `M${-x} ${-y}L${x} ${y}` : "")));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Palette} palette
 * @param {Block} block
 * @param {number} width
 * @param {number} depth
 */
function paintRoutedBlock(context, palette, { side }, width, depth) {
  const isSmall = width <= DETAIL_MIN_WIDTH_PX;
  const dotSize = isSmall ? 1.5 : 5;
  context.fillStyle = palette[side];
  for (const [offsetX, offsetY] of isSmall ? ROUT_DOT_OFFSETS.slice(2, 5) : ROUT_DOT_OFFSETS)
    context.fillRect(offsetX * width, offsetY * depth, dotSize, dotSize);
}

/**
 * Draws each label behind its block unless it would overlap. A highlighted block's label is always drawn.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {Block[]} blocks
 */
function paintLabels(context, camera, palette, blocks) {
  const collisionIndex = new LabelCollisionIndex();
  const screenBoxes = new Map(blocks.map((block) => [block, getScreenBox(block, camera)]));
  for (const box of screenBoxes.values()) collisionIndex.reserveRect(...box);
  for (const block of blocks.toSorted(
    (first, second) => Number(Boolean(second.isHighlighted)) - Number(Boolean(first.isHighlighted)),
  )) {
    if (!block.label) continue;
    const text = ["shaken", "routed"].includes(block.state) ? `${block.label} (${block.state})` : block.label;
    const [centerX, centerY, , height] = screenBoxes.get(block);
    const labelY = centerY + (Math.cos(toRadians(block.facing)) < 0 ? -1 : 1) * (height / 2 + 12);
    const isReserved = collisionIndex.tryReserveRect(centerX, labelY, text.length * 6 + 10, 13);
    if (isReserved || block.isHighlighted) drawLabel(context, palette, text, centerX, labelY, { size: 11 });
  }
}

/**
 * Returns the centre and size of a block's axis-aligned bounding box, in pixels.
 * @param {Block} block
 * @param {Camera} camera
 * @returns {[number, number, number, number]}
 */
function getScreenBox(block, camera) {
  const [width, depth] = getBlockSizePx(block, camera);
  const [cos, sin] = [Math.cos, Math.sin].map((trigFunction) => Math.abs(trigFunction(toRadians(block.facing))));
  return [...camera.toScreen(block.x, block.y), width * cos + depth * sin, width * sin + depth * cos];
}

/** @param {number} degrees */
export const toRadians = (degrees) => (degrees * Math.PI) / 180;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} color
 * @param {[number, number, number, number]} rect
 */
function fillRect(context, color, ...rect) {
  context.fillStyle = color;
  context.fillRect(...rect);
}

/**
 * Returns the block nearest to the world point (`x`, `y`), if one is within 10 pixels.
 * @template {Block} T
 * @param {T[]} blocks
 * @param {Camera} camera
 * @param {number} x
 * @param {number} y
 */
export function findBlockAt(blocks, camera, x, y) {
  /** @param {Block} block */
  const getDistancePx = (block) => {
    const angle = toRadians(block.facing);
    const deltaX = (x - block.x) * camera.scale;
    const deltaY = (y - block.y) * camera.scale;
    const [width, depth] = getBlockSizePx(block, camera);
    const lateralDistance = Math.abs(deltaX * Math.cos(angle) - deltaY * Math.sin(angle)) - width / 2;
    return Math.max(lateralDistance, Math.abs(deltaX * Math.sin(angle) + deltaY * Math.cos(angle)) - depth / 2);
  };
  return blocks
    .filter((block) => getDistancePx(block) < 10)
    .sort((first, second) => getDistancePx(first) - getDistancePx(second))[0];
}
