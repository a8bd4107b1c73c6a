// Draws the map: regions in their owners' colours, routes, marches and markers, at a level of detail that depends on
// the zoom.

import {
  drawArrow,
  drawIcon,
  drawLabel,
  drawShield,
  drawWithStyles,
  LabelCollisionIndex,
  traceCircle,
} from "../../canvas/drawing.js";
import { formatMenCompact } from "../../ui/formatting.js";
import { EMBLEM_COLOR, getCoatOfArms } from "../../ui/heraldry.js";

/** The on-screen spacing of regions from which outlines and routes are drawn. */
const OUTLINE_MIN_SPACING_PX = 14;
const NAME_MIN_SPACING_PX = 22;
export const READABLE_SPACING_PX = 48;
const EXPENSIVE_NODE_COUNT = 60;
const MAX_MARCHES = 250;
const MAX_MARKERS = 1000;
const MAX_MARKERS_ZOOMED_OUT = 100;
const MAX_FORCE_LABELS = 3;

/**
 * Returns whether the scene is too expensive to paint on every frame of a pan.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {MapScene} scene
 */
export function paintMap(context, camera, palette, scene) {
  const { geometry } = scene;
  const spacingPx = geometry.spacing * camera.scale;
  const visibleNodes = geometry.nodes.filter(({ x, y }) => camera.isVisible(x, y, geometry.maxRadius));
  const paintState = { context, camera, palette, spacingPx, collisionIndex: new LabelCollisionIndex(), ...scene };
  context.fillStyle = palette.sea;
  context.fillRect(0, 0, camera.width, camera.height);
  drawWithStyles(context, { lineJoin: "round" }, () => {
    camera.applyTransform(context);
    if (spacingPx < OUTLINE_MIN_SPACING_PX) return paintLandZoomedOut(paintState, visibleNodes);
    paintLand(paintState, visibleNodes);
    paintRoutes(paintState);
  });
  paintMarches(paintState);
  paintMarkers(
    paintState,
    visibleNodes.filter(({ x, y }) => camera.isVisible(x, y, 40 / camera.scale)),
  );
  return visibleNodes.length > EXPENSIVE_NODE_COUNT;
}

/**
 * @param {PaintState} paintState
 * @param {MapNode[]} nodes
 */
function paintLandZoomedOut({ context, palette, geometry, game }, nodes) {
  const radius = 0.85 * geometry.spacing;
  const colorsByRealm = new Map([...game.realms.keys()].map((key) => [key, getRegionColor(game, palette, key)]));
  // The large squares fill the gaps; the small ones, drawn on top, keep every region visible.
  for (const halfSize of [1.4 * radius, 0.7 * radius]) {
    for (const { x, y, owner } of nodes) {
      context.fillStyle = colorsByRealm.get(owner) ?? palette.land;
      context.fillRect(x - halfSize, y - halfSize, 2 * halfSize, 2 * halfSize);
    }
  }
}

/**
 * @param {Game} game
 * @param {Palette} palette
 * @param {string|null} owner
 */
const getRegionColor = (game, palette, owner) =>
  owner ? `color-mix(in srgb, ${getCoatOfArms(game, owner).color} 38%, ${palette.land})` : palette.land;

/**
 * @param {PaintState} paintState
 * @param {MapNode[]} nodes
 */
function paintLand({ context, camera, palette, geometry, game, selectedKey }, nodes) {
  /**
   * @param {MapNode[]} outlinedNodes
   * @param {string} color
   * @param {number} widthPx
   */
  const strokeOutlines = (outlinedNodes, color, widthPx) => {
    Object.assign(context, { strokeStyle: color, lineWidth: widthPx / camera.scale });
    for (const node of outlinedNodes) context.stroke(geometry.getOutline(node));
  };
  strokeOutlines(nodes, palette.shallows, 16);
  strokeOutlines(nodes, palette.coast, 2.5);
  for (const node of nodes) {
    context.fillStyle = getRegionColor(game, palette, node.owner);
    context.fill(geometry.getOutline(node));
  }
  strokeOutlines(nodes, palette.border, 1);
  strokeOutlines(
    nodes.filter(({ key }) => key === selectedKey),
    palette.text,
    2.5,
  );
}

/** @param {PaintState} paintState */
function paintRoutes({ context, camera, palette, geometry }) {
  /** @param {{from: MapNode, to: MapNode}} route */
  const isVisible = ({ from, to }) => camera.isVisible(from.x, from.y, Math.hypot(from.x - to.x, from.y - to.y));
  context.lineWidth = 1.2 / camera.scale;
  for (const { from, to, kind } of geometry.routes.filter(isVisible)) {
    context.strokeStyle = kind === "sea" ? palette.coast : palette.road;
    context.setLineDash(kind === "sea" ? [2 / camera.scale, 5 / camera.scale] : []);
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    context.stroke();
  }
}

/** @param {PaintState} paintState */
function paintMarches({ context, camera, palette, geometry, game, mapData, highlightedPath }) {
  /** @param {MapNode} node */
  const isVisible = (node) => node && camera.isVisible(node.x, node.y, 3 * geometry.maxRadius);
  /**
   * @param {string[]} regionKeys
   * @param {{color: string, isDashed?: boolean}} style
   */
  const drawPath = (regionKeys, style) => {
    const points = regionKeys
      .map((key) => geometry.nodesByKey.get(key))
      .filter(Boolean)
      .map(({ x, y }) => camera.toScreen(x, y));
    if (points.length > 1) drawArrow(context, points, { haloColor: palette.surface, endGapPx: 8, ...style });
  };
  const marchingCommanders = mapData.commanders.filter(
    ({ region, path }) => path.length && isVisible(geometry.nodesByKey.get(region)),
  );
  for (const { realm, region, path } of marchingCommanders.slice(0, MAX_MARCHES)) {
    drawPath([region, ...path.map((step) => step.region)], {
      color: game.realm ? palette.text : getCoatOfArms(game, realm).color,
    });
  }
  drawPath(highlightedPath, { color: palette.accent, isDashed: true });
}

/**
 * Where markers would overlap, draws only the one with the higher priority.
 * @param {PaintState} paintState
 * @param {MapNode[]} nodes
 */
function paintMarkers(paintState, nodes) {
  const { camera, mapData, selectedKey, spacingPx, collisionIndex } = paintState;
  /** @param {MapNode} node */
  const getPriority = ({ key, walls }) =>
    1e12 * Number(key === selectedKey) +
    1e10 * Number(mapData.battles.has(key) || mapData.sieges.has(key)) +
    mapData.countMenAt(key) +
    walls;
  const markers = nodes
    .map((node) => ({ node, priority: getPriority(node), position: camera.toScreen(node.x, node.y) }))
    .filter((marker) => spacingPx >= NAME_MIN_SPACING_PX || marker.priority > marker.node.walls)
    .sort((first, second) => second.priority - first.priority)
    .slice(0, MAX_MARKERS)
    .filter(({ position }) => collisionIndex.tryReserveRect(...position, 13, 13))
    .slice(0, spacingPx >= NAME_MIN_SPACING_PX ? MAX_MARKERS : MAX_MARKERS_ZOOMED_OUT);
  for (const { node, position } of markers) paintRegionMarker(paintState, node, ...position);
  for (const { node, position } of markers) {
    paintForceLabels(paintState, mapData.forces.get(node.key) ?? [], ...position);
    if (spacingPx >= NAME_MIN_SPACING_PX || node.key === selectedKey) paintRegionName(paintState, node, ...position);
  }
}

/**
 * @param {PaintState} paintState
 * @param {MapNode} node
 * @param {number} centerX
 * @param {number} centerY
 */
function paintRegionMarker({ context, palette, game, mapData, selectedKey }, { key, owner }, centerX, centerY) {
  if (mapData.sieges.has(key)) {
    drawWithStyles(context, { strokeStyle: palette.accent, lineWidth: 3 }, () => {
      context.setLineDash([4, 3]);
      traceCircle(context, centerX, centerY, 12);
      context.stroke();
    });
  }
  if (owner) drawShield(context, getCoatOfArms(game, owner), centerX, centerY, key === selectedKey ? 1.1 : 0.8);
  else drawBadge(context, palette.surface, palette.muted, centerX, centerY, 4);
  if (mapData.battles.has(key)) {
    drawBadge(context, "#a5281b", EMBLEM_COLOR, centerX + 15, centerY, 9);
    drawIcon(context, "battles", centerX + 15, centerY, 13, EMBLEM_COLOR);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} fillStyle
 * @param {string} strokeStyle
 * @param {number} centerX
 * @param {number} centerY
 * @param {number} radius
 */
function drawBadge(context, fillStyle, strokeStyle, centerX, centerY, radius) {
  drawWithStyles(context, { fillStyle, strokeStyle, lineWidth: 1.3 }, () => {
    traceCircle(context, centerX, centerY, radius);
    context.fill();
    context.stroke();
  });
}

/**
 * @param {PaintState} paintState
 * @param {MapNode} node
 * @param {number} centerX
 * @param {number} centerY
 */
function paintRegionName({ context, palette, collisionIndex, selectedKey }, { key, name }, centerX, centerY) {
  const text = name.length > 24 ? `${name.slice(0, 23)}…` : name;
  context.font = `500 12px ${palette.font}`;
  if (
    collisionIndex.tryReserveRect(centerX, centerY + 16, context.measureText(text).width + 6, 13) ||
    key === selectedKey
  ) {
    drawLabel(context, palette, text, centerX, centerY + 16, { weight: key === selectedKey ? 700 : 500 });
  }
}

/**
 * @param {PaintState} paintState
 * @param {Force[]} forces
 * @param {number} centerX
 * @param {number} centerY
 */
function paintForceLabels({ context, palette, game, collisionIndex }, forces, centerX, centerY) {
  context.font = `600 11px ${palette.font}`;
  forces.slice(0, MAX_FORCE_LABELS).every(({ realm, men, exact, forces: forceKind }, index) => {
    const text = formatMenCompact(men, exact);
    const width = context.measureText(text).width + (forceKind === "sea" ? 35 : 22);
    const labelCenterY = centerY - 17 - 17 * index;
    const labelLeft = centerX - width / 2;
    if (!collisionIndex.tryReserveRect(centerX, labelCenterY, width, 16)) return false;
    const coatOfArms = getCoatOfArms(game, realm);
    drawWithStyles(
      context,
      {
        fillStyle: palette.surface,
        strokeStyle: coatOfArms.color,
        lineWidth: realm === game.realm ? 2 : 1,
        textBaseline: "middle",
      },
      () => {
        context.beginPath();
        context.roundRect(labelLeft, labelCenterY - 8, width, 16, 4);
        context.fill();
        context.stroke();
        context.fillStyle = palette.text;
        context.fillText(text, labelLeft + 17, labelCenterY + 0.5);
      },
    );
    drawShield(context, coatOfArms, labelLeft + 9, labelCenterY, 0.68);
    if (forceKind === "sea") drawIcon(context, "ship", labelLeft + width - 9, labelCenterY, 11, palette.text);
    return true;
  });
}
