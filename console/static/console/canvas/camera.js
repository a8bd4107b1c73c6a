// Converts between world coordinates, where y points up, and screen pixels, where y points down.

const MARGIN_PX = 28;

export class Camera {
  x = 0;
  y = 0;
  /** Pixels per world unit. */
  scale = 1;
  width = 0;
  height = 0;

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Vector}
   */
  toScreen(x, y) {
    return [(x - this.x) * this.scale + this.width / 2, (this.y - y) * this.scale + this.height / 2];
  }

  /**
   * @param {number} left
   * @param {number} top
   * @returns {Vector}
   */
  toWorld(left, top) {
    return [(left - this.width / 2) / this.scale + this.x, this.y - (top - this.height / 2) / this.scale];
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} [radius]
   */
  isVisible(x, y, radius = 0) {
    const halfWidth = this.width / 2 / this.scale + radius;
    const halfHeight = this.height / 2 / this.scale + radius;
    return Math.abs(x - this.x) < halfWidth && Math.abs(y - this.y) < halfHeight;
  }

  /**
   * Transforms `context` so that subsequent drawing uses world coordinates.
   * @param {CanvasRenderingContext2D} context
   */
  applyTransform(context) {
    context.transform(this.scale, 0, 0, -this.scale, ...this.toScreen(0, 0));
  }

  /** @param {Bounds} bounds */
  getScaleToFit({ left, right, bottom, top }) {
    /** @param {number} sizePx */
    const subtractMargins = (sizePx) => Math.max(sizePx - 2 * MARGIN_PX, 1);
    return Math.min(subtractMargins(this.width) / (right - left), subtractMargins(this.height) / (top - bottom));
  }

  /** @param {Bounds} bounds */
  fitBounds(bounds) {
    this.x = (bounds.left + bounds.right) / 2;
    this.y = (bounds.bottom + bounds.top) / 2;
    this.scale = this.getScaleToFit(bounds);
  }

  /** The bounds for which `fitBounds` restores the current view. */
  get bounds() {
    const [left, top] = this.toWorld(MARGIN_PX, MARGIN_PX);
    const [right, bottom] = this.toWorld(this.width - MARGIN_PX, this.height - MARGIN_PX);
    return { left, right, bottom, top };
  }

  /**
   * @param {number} rightPx
   * @param {number} downPx
   */
  panBy(rightPx, downPx) {
    this.x -= rightPx / this.scale;
    this.y += downPx / this.scale;
  }

  /**
   * Sets the scale, keeping the world point at the screen position (`left`, `top`) fixed.
   * @param {number} scale
   * @param {number} [left]
   * @param {number} [top]
   */
  zoomToScale(scale, left = this.width / 2, top = this.height / 2) {
    const anchor = this.toWorld(left, top);
    this.scale = scale;
    const [movedLeft, movedTop] = this.toScreen(...anchor);
    this.panBy(left - movedLeft, top - movedTop);
  }
}

/**
 * Returns the bounding box of `points`, extended by `padding` on each side.
 * @param {Point[]} points
 * @param {number} padding
 */
export function computeBounds(points, padding) {
  const bounds = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };
  for (const { x, y } of points) {
    [bounds.left, bounds.right] = [Math.min(bounds.left, x - padding), Math.max(bounds.right, x + padding)];
    [bounds.bottom, bounds.top] = [Math.min(bounds.bottom, y - padding), Math.max(bounds.top, y + padding)];
  }
  return bounds;
}
