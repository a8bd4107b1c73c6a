// Runs a control's request once per activation: the second click of a double click is ignored. Controls get
// `aria-disabled` instead of `disabled`, which would remove the keyboard focus.

const COOLDOWN_MS = 1000;
/** @type {Set<HTMLElement>} */
const pendingControls = new Set();
/** @type {WeakMap<HTMLElement, number>} */
const cooldownTimers = new WeakMap();
let lastCooldownEnd = 0;

/**
 * Disables `control` while `runTask` runs and, if it succeeds, for the cooldown. Passes an error to
 * `handleError`.
 * @param {HTMLElement} control
 * @param {() => unknown} runTask
 * @param {(error: DisplayError) => unknown} handleError
 */
export async function runOnce(control, runTask, handleError) {
  if (control.ariaDisabled) return;
  pendingControls.add(control);
  updateDisabledState(control);
  try {
    await runTask();
    lastCooldownEnd = performance.now() + COOLDOWN_MS;
    startCooldown(control);
  } catch (error) {
    handleError(error);
  } finally {
    pendingControls.delete(control);
    updateDisabledState(control);
  }
}

/**
 * @param {HTMLElement} control
 * @param {number} [durationMs]
 */
export function startCooldown(control, durationMs = COOLDOWN_MS) {
  clearTimeout(cooldownTimers.get(control));
  const timer = setTimeout(() => endCooldown(control), durationMs);
  cooldownTimers.set(control, timer);
  updateDisabledState(control);
}

/** @param {HTMLElement} control */
export function endCooldown(control) {
  clearTimeout(cooldownTimers.get(control));
  cooldownTimers.delete(control);
  updateDisabledState(control);
}

/**
 * Applies any current cooldown to a new control, which may be rendered at the position of the one just
 * clicked, as Resume replaces Pause.
 * @param {HTMLElement} control
 */
export function inheritCooldown(control) {
  const remainingMs = pendingControls.size ? COOLDOWN_MS : lastCooldownEnd - performance.now();
  if (remainingMs > 0) startCooldown(control, remainingMs);
}

/** @param {HTMLElement} control */
function updateDisabledState(control) {
  control.ariaDisabled = pendingControls.has(control) || cooldownTimers.has(control) ? "true" : null;
}
