// Mouse, touch and keyboard input for panning and zooming a viewport.

const MAX_TAP_TRAVEL_PX = 6;
const KEY_PAN_STEP_PX = 60;
export const ZOOM_STEP = 1.5;
/** @type {Record<string, Vector>} */
export const ARROW_KEY_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOM_KEY_FACTORS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

/**
 * Adds the pointer, wheel and keyboard listeners to the viewport's canvas.
 * @param {Viewport} viewport
 * @param {GestureHandlers} handlers
 */
export function attachGestures(viewport, { onTap, onDragStart }) {
  const { canvas, camera } = viewport;
  /** @type {Map<number, Vector>} */
  const pointerPositions = new Map();
  /** @type {DragHandler|null} */
  let onDrag = null;
  let travelPx = 0;
  /**
   * @param {PointerEvent} event
   * @returns {Vector}
   */
  const getPointerPosition = (event) => [event.offsetX, event.offsetY];

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointerPositions.set(event.pointerId, getPointerPosition(event));
    [onDrag, travelPx] =
      pointerPositions.size === 1
        ? [onDragStart?.(...camera.toWorld(...getPointerPosition(event))), 0]
        : [null, Infinity];
  });
  canvas.addEventListener("pointermove", (event) => {
    const previousPosition = pointerPositions.get(event.pointerId);
    const currentPosition = getPointerPosition(event);
    if (!previousPosition) return;
    const otherPosition = [...pointerPositions.values()].find((position) => position !== previousPosition);
    pointerPositions.set(event.pointerId, currentPosition);
    travelPx += getDistance(previousPosition, currentPosition);
    if (otherPosition)
      viewport.zoomBy(
        getDistance(currentPosition, otherPosition) / (getDistance(previousPosition, otherPosition) || 1),
        ...otherPosition,
      );
    else if (!onDrag)
      viewport.panBy(currentPosition[0] - previousPosition[0], currentPosition[1] - previousPosition[1]);
    else if (travelPx > MAX_TAP_TRAVEL_PX) onDrag(...camera.toWorld(...currentPosition));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointerPositions.delete(event.pointerId) && travelPx <= MAX_TAP_TRAVEL_PX)
      onTap?.(...camera.toWorld(...getPointerPosition(event)));
  });
  canvas.addEventListener("pointercancel", (event) => pointerPositions.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => zoomByWheel(viewport, event), { passive: false });
  canvas.addEventListener("keydown", (event) => handleKeyDown(viewport, event));
}

/**
 * On a scrollable page, the wheel zooms only while the canvas has focus or Ctrl is held.
 * @param {Viewport} viewport
 * @param {WheelEvent} event
 */
function zoomByWheel(viewport, event) {
  const isPageScrollable = document.documentElement.scrollHeight > innerHeight;
  if (isPageScrollable && !event.ctrlKey && document.activeElement !== viewport.canvas) return;
  event.preventDefault();
  viewport.zoomBy(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
}

/**
 * @param {Viewport} viewport
 * @param {KeyboardEvent} event
 */
function handleKeyDown(viewport, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = ARROW_KEY_DIRECTIONS[event.key];
  const zoomFactor = ZOOM_KEY_FACTORS[event.key];
  if (direction) viewport.panBy(-direction[0] * KEY_PAN_STEP_PX, direction[1] * KEY_PAN_STEP_PX);
  if (zoomFactor) viewport.zoomBy(zoomFactor);
  if (direction || zoomFactor) event.preventDefault();
}

/**
 * @param {Vector} from
 * @param {Vector} to
 */
const getDistance = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
