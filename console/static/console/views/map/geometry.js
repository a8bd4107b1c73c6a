// Computes region outlines. A world defines only points and routes, so each region gets a polygon around its point,
// extended along its land routes and clipped halfway to its neighbours.

import { computeBounds } from "../../canvas/camera.js";

const POLYGON_VERTEX_COUNT = 32;
/** This and the next two lengths are multiples of `spacing`, the median distance between nearest neighbours. */
const BASE_RADIUS = 0.9;
const ROAD_HALF_WIDTH = 0.55;
const MAX_RADIUS = 4;
/** The fraction of the distance to an overseas neighbour that is drawn as land. */
const COAST_FRACTION = 0.32;
const MAX_LAND_HOPS = 4;

/** @param {Region} region */
export const hasCoordinates = ({ x, y }) => x !== null && y !== null;

export class MapGeometry {
  /**
   * A spatial hash of the nodes.
   * @type {Map<string, MapNode[]>}
   */
  #gridCells = new Map();

  /**
   * @param {Region[]} regions
   * @param {MapRoute[]} routes
   */
  constructor(regions, routes) {
    /** @type {MapNode[]} */
    this.nodes = regions
      .filter(hasCoordinates)
      .map((region) => ({ ...region, edges: /** @type {MapNode["edges"]} */ ([]) }));
    this.nodesByKey = new Map(this.nodes.map((node) => [node.key, node]));
    this.routes = routes
      .map(({ from, to, kind }) => ({ from: this.nodesByKey.get(from), to: this.nodesByKey.get(to), kind }))
      .filter(({ from, to }) => from && to);
    for (const { from, to, kind } of this.routes) {
      from.edges.push({ to, kind });
      to.edges.push({ to: from, kind });
    }
    this.spacing = estimateSpacing(this.nodes);
    // The upper bound of the distance from a node to its outline.
    this.maxRadius = MAX_RADIUS * this.spacing;
    this.bounds = computeBounds(this.nodes, this.spacing);
    for (const node of this.nodes) {
      const cellKey = this.#getCellKey(node.x, node.y);
      if (!this.#gridCells.has(cellKey)) this.#gridCells.set(cellKey, []);
      this.#gridCells.get(cellKey).push(node);
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  findNearestNode(x, y) {
    /** @param {MapNode} node */
    const getDistance = (node) => Math.hypot(node.x - x, node.y - y);
    return this.#getNearbyNodes(x, y).reduce(
      (nearestNode, node) =>
        getDistance(node) < (nearestNode ? getDistance(nearestNode) : 1.5 * this.spacing) ? node : nearestNode,
      null,
    );
  }

  /**
   * Returns the outline of `node`, computing it on first use.
   * @param {MapNode} node
   */
  getOutline(node) {
    if (!node.outline) {
      node.outline = new Path2D();
      for (const [x, y] of this.#computeVertices(node)) node.outline.lineTo(node.x + x, node.y + y);
      node.outline.closePath();
    }
    return node.outline;
  }

  /** @param {MapNode} node */
  #computeVertices(node) {
    /**
     * @param {MapNode} otherNode
     * @returns {Vector}
     */
    const getOffset = (otherNode) => [otherNode.x - node.x, otherNode.y - node.y];
    const landNeighbors = getLandNeighbors(node);
    const nearbyLandNodes = isPort(node) && findNearbyLandNodes(node);
    /** @param {MapNode} otherNode */
    const isOverseas = (otherNode) => nearbyLandNodes && isPort(otherNode) && !nearbyLandNodes.has(otherNode);
    let vertices = buildPolygon(node, landNeighbors.map(getOffset), this.spacing);
    for (const otherNode of new Set([...this.#getNearbyNodes(node.x, node.y), ...node.edges.map(({ to }) => to)])) {
      vertices = clipPolygon(vertices, getOffset(otherNode), isOverseas(otherNode) ? COAST_FRACTION : 0.5);
    }
    return vertices;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #getCellKey(x, y) {
    return `${Math.floor(x / this.spacing / 2.5)} ${Math.floor(y / this.spacing / 2.5)}`;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #getNearbyNodes(x, y) {
    const offsets = [-2.5 * this.spacing, 0, 2.5 * this.spacing];
    return offsets.flatMap((offsetX) =>
      offsets.flatMap((offsetY) => this.#gridCells.get(this.#getCellKey(x + offsetX, y + offsetY)) ?? []),
    );
  }
}

/** @param {MapNode} node */
const getLandNeighbors = ({ edges }) => edges.filter(({ kind }) => kind === "land").map(({ to }) => to);
/** @param {MapNode} node */
const isPort = ({ edges }) => edges.some(({ kind }) => kind === "sea");

/**
 * Returns the nodes within MAX_LAND_HOPS land routes. A port outside this set is treated as overseas.
 * @param {MapNode} node
 */
function findNearbyLandNodes(node) {
  let reachedNodes = new Set([node]);
  for (let hop = 0; hop < MAX_LAND_HOPS; hop++)
    reachedNodes = new Set([...reachedNodes].flatMap((reachedNode) => [reachedNode, ...getLandNeighbors(reachedNode)]));
  return reachedNodes;
}

/**
 * Returns the median distance to the nearest neighbour, over a sample of at most 100 nodes.
 * @param {MapNode[]} nodes
 */
function estimateSpacing(nodes) {
  const sample = nodes.filter((_, index) => index % Math.ceil(nodes.length / 100) === 0);
  /** @param {MapNode} node */
  const getNearestDistance = (node) =>
    nodes.reduce(
      (minDistance, otherNode) =>
        Math.min(minDistance, Math.hypot(node.x - otherNode.x, node.y - otherNode.y) || minDistance),
      Infinity,
    );
  const distances = sample
    .map(getNearestDistance)
    .filter(Number.isFinite)
    .sort((first, second) => first - second);
  return distances[distances.length >> 1] ?? 1;
}

/**
 * Returns the unclipped vertices, relative to the node.
 * @param {MapNode} node
 * @param {Vector[]} roadOffsets
 * @param {number} spacing
 * @returns {number[][]}
 */
function buildPolygon({ x, y }, roadOffsets, spacing) {
  const noisePhase = (x * 12.9 + y * 78.2) / spacing;
  return Array.from({ length: POLYGON_VERTEX_COUNT }, (_, vertexIndex) => {
    const angle = (2 * Math.PI * vertexIndex) / POLYGON_VERTEX_COUNT;
    const directionX = Math.cos(angle);
    const directionY = Math.sin(angle);
    const noiseFactor =
      1 +
      0.12 * Math.sin(3 * angle + noisePhase) +
      0.07 * Math.sin(7 * angle + 3 * noisePhase) +
      0.04 * Math.sin(11 * angle + 7 * noisePhase);
    /** @param {Vector} roadOffset */
    const getRoadRadius = ([roadX, roadY]) => {
      const length = Math.hypot(roadX, roadY);
      const sineToRoad = Math.abs(directionX * roadY - directionY * roadX) / length;
      return directionX * roadX + directionY * roadY > 0
        ? Math.min(Math.max(ROAD_HALF_WIDTH * spacing, 0.22 * length) / sineToRoad, length)
        : 0;
    };
    const radius = Math.min(
      noiseFactor * Math.max(BASE_RADIUS * spacing, ...roadOffsets.map(getRoadRadius)),
      MAX_RADIUS * spacing,
    );
    return [directionX * radius, directionY * radius];
  });
}

/**
 * Clips to the half-plane within `fraction` of the distance from the origin to a neighbour.
 * @param {number[][]} vertices
 * @param {Vector} neighborOffset
 * @param {number} fraction
 */
function clipPolygon(vertices, [x, y], fraction) {
  const limit = fraction * (x * x + y * y);
  const signedDistances = vertices.map((vertex) => vertex[0] * x + vertex[1] * y - limit);
  if (!signedDistances.some((distance) => distance > 0)) return vertices;
  /** @type {number[][]} */
  const clippedVertices = [];
  vertices.forEach((vertex, index) => {
    const nextIndex = (index + 1) % vertices.length;
    const crossingFraction = signedDistances[index] / (signedDistances[index] - signedDistances[nextIndex]);
    if (signedDistances[index] <= 0) clippedVertices.push(vertex);
    if (crossingFraction > 0 && crossingFraction < 1)
      clippedVertices.push(vertex.map((value, axis) => value + crossingFraction * (vertices[nextIndex][axis] - value)));
  });
  return clippedVertices;
}
