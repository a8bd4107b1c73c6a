// A canvas that can be panned and zoomed, used by the map, the replay and the plan editor.

import { h } from "../ui/dom.js";
import { createButton } from "../ui/forms.js";
import { createIcon } from "../ui/icons.js";
import { Camera } from "./camera.js";
import { attachGestures, ZOOM_STEP } from "./gestures.js";

export const PALETTE_COLOR_NAMES = /** @type {const} */ ([
  "sea",
  "shallows",
  "land",
  "coast",
  "road",
  "border",
  "field",
  "text",
  "muted",
  "surface",
  "accent",
  "attacker",
  "defender",
  "gold",
]);
const DARK_MODE_QUERY = matchMedia("(prefers-color-scheme: dark)");
const REPAINT_DELAY_MS = 140;

export class Viewport {
  camera = new Camera();
  #animationFrameId = 0;
  /** @type {number} */
  #repaintTimer;
  /**
   * Bitmaps of an expensive scene, each with the world area that it covers: the first painted and the latest.
   * @type {{bitmap: OffscreenCanvas, topLeft: Vector, size: number[]}[]}
   */
  #snapshots = [];

  /**
   * Creates the canvas and its zoom buttons. The observers are removed when `signal` aborts.
   * @param {ViewportOptions} options
   */
  constructor({
    label,
    worldBounds,
    initialBounds = worldBounds,
    maxScale,
    onPaint,
    onTap,
    onDragStart,
    onUserMove,
    signal,
  }) {
    this.worldBounds = worldBounds;
    this.initialBounds = initialBounds;
    this.maxScale = maxScale;
    this.onPaint = onPaint;
    this.onUserMove = onUserMove;
    this.canvas = h("canvas", {
      tabindex: 0,
      role: "img",
      "aria-label": `${label}. Arrow keys pan; plus and minus zoom.`,
    });
    this.context = this.canvas.getContext("2d", { alpha: false });
    this.element = h("div", { class: "viewport" }, this.canvas, this.#renderZoomControls());
    attachGestures(this, { onTap, onDragStart });
    const resizeObserver = new ResizeObserver(() => this.#handleResize());
    resizeObserver.observe(this.canvas);
    signal.addEventListener("abort", () => resizeObserver.disconnect());
    DARK_MODE_QUERY.addEventListener("change", () => this.#handleResize(), { signal });
  }

  requestRepaint() {
    this.#scheduleFrame(() => this.paintNow());
  }

  paintNow() {
    if (!this.camera.width) return;
    this.#resetContext();
    const isExpensive = this.onPaint(this.context, this.camera, this.palette);
    this.#snapshots = isExpensive ? [...this.#snapshots.slice(0, 1), this.#takeSnapshot()] : [];
  }

  /**
   * @param {number} rightPx
   * @param {number} downPx
   */
  panBy(rightPx, downPx) {
    this.camera.panBy(rightPx, downPx);
    this.#handleCameraMove();
  }

  /**
   * @param {number} factor
   * @param {number} [anchorX]
   * @param {number} [anchorY]
   */
  zoomBy(factor, anchorX, anchorY) {
    const minScale = this.camera.getScaleToFit(this.worldBounds) / ZOOM_STEP;
    this.camera.zoomToScale(Math.max(minScale, Math.min(this.camera.scale * factor, this.maxScale)), anchorX, anchorY);
    this.#handleCameraMove();
  }

  /**
   * Centres on (`x`, `y`), at `minScale` or more, unless the point is already visible at such a scale.
   * @param {number} x
   * @param {number} y
   * @param {number} minScale
   */
  revealPoint(x, y, minScale) {
    const { camera } = this;
    if (camera.scale >= minScale && camera.isVisible(x, y, -30 / camera.scale)) return this.requestRepaint();
    Object.assign(camera, { x, y, scale: Math.max(camera.scale, minScale) });
    this.requestRepaint();
  }

  #renderZoomControls() {
    const fitWorldBounds = () => {
      this.camera.fitBounds(this.worldBounds);
      this.#handleCameraMove();
    };
    return h(
      "div",
      { class: "zoom" },
      createButton(createIcon("zoomIn", "Zoom in"), () => this.zoomBy(ZOOM_STEP)),
      createButton(createIcon("zoomOut", "Zoom out"), () => this.zoomBy(1 / ZOOM_STEP)),
      createButton(createIcon("zoomToFit", "Show all"), fitWorldBounds),
    );
  }

  #handleResize() {
    const { camera, canvas } = this;
    if (!canvas.clientWidth) return;
    const isFirstLayout = !camera.width;
    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
    Object.assign(canvas, { width: camera.width * devicePixelRatio, height: camera.height * devicePixelRatio });
    if (isFirstLayout) camera.fitBounds(this.initialBounds);
    const style = getComputedStyle(canvas);
    const colors = PALETTE_COLOR_NAMES.map((name) => [name, style.getPropertyValue(`--${name}`)]);
    this.palette = /** @type {Palette} */ (Object.fromEntries(colors));
    this.palette.font = style.fontFamily;
    this.#snapshots = [];
    this.paintNow();
  }

  /** Clamps the camera and repaints. An expensive scene is drawn from its snapshots until the movement stops. */
  #handleCameraMove() {
    const { camera, worldBounds } = this;
    this.onUserMove?.();
    camera.x = Math.max(worldBounds.left, Math.min(camera.x, worldBounds.right));
    camera.y = Math.max(worldBounds.bottom, Math.min(camera.y, worldBounds.top));
    if (!this.#snapshots.length) return this.requestRepaint();
    this.#scheduleFrame(() => this.#paintSnapshots());
    this.#repaintTimer = setTimeout(() => this.requestRepaint(), REPAINT_DELAY_MS);
  }

  /** @param {() => void} drawFrame */
  #scheduleFrame(drawFrame) {
    clearTimeout(this.#repaintTimer);
    cancelAnimationFrame(this.#animationFrameId);
    this.#animationFrameId = requestAnimationFrame(drawFrame);
  }

  #takeSnapshot() {
    const bitmap = new OffscreenCanvas(this.canvas.width, this.canvas.height);
    bitmap.getContext("2d", { alpha: false }).drawImage(this.canvas, 0, 0);
    const { width, height, scale } = this.camera;
    return { bitmap, topLeft: this.camera.toWorld(0, 0), size: [width / scale, height / scale] };
  }

  #paintSnapshots() {
    const { context, camera } = this;
    this.#resetContext();
    context.fillStyle = this.palette.sea;
    context.fillRect(0, 0, camera.width, camera.height);
    context.imageSmoothingEnabled = false;
    for (const { bitmap, topLeft, size } of this.#snapshots) {
      context.drawImage(bitmap, ...camera.toScreen(...topLeft), size[0] * camera.scale, size[1] * camera.scale);
    }
  }

  #resetContext() {
    this.context.reset();
    this.context.scale(devicePixelRatio, devicePixelRatio);
  }
}
