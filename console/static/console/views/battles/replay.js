// The replay player: the battlefield, the playback controls and the timeline.

import { paintBattlefield } from "../../canvas/battlefield.js";
import { findBlockAt, paintBlocks } from "../../canvas/blocks.js";
import { Viewport } from "../../canvas/viewport.js";
import { h, setChildren } from "../../ui/dom.js";
import { renderEmptyState } from "../../ui/feedback.js";
import { createButton, createCheckbox, createSelect } from "../../ui/forms.js";
import { createIcon } from "../../ui/icons.js";
import { ReplayAnimation } from "./replay_animation.js";
import { renderTimeline } from "./timeline.js";

/** Each value is in battle minutes per second of playback. */
const SPEED_OPTIONS = [
  ["0.5", "Slow"],
  ["1.5", "Normal"],
  ["5", "Fast"],
];
const REDUCED_MOTION_QUERY = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {Game} game
 * @param {BattleReport} report
 * @param {Replay} replay
 * @param {AbortSignal} signal
 */
export function renderReplay(game, report, replay, signal) {
  if (!replay.frames.length) return renderEmptyState("No replay was kept of this battle.");
  return signal.aborted
    ? null
    : new ReplayPlayer(new ReplayAnimation(game, report, replay), replay, report.timeline, signal).element;
}

class ReplayPlayer {
  #currentMinute = 0;
  #animationFrameId = 0;
  #timeOutput = h("output", { "aria-live": "off" });
  #speedSelect = createSelect(SPEED_OPTIONS, "1.5", { "aria-label": "Speed" });
  #followCheckbox = createCheckbox("Follow the action", {
    checked: !REDUCED_MOTION_QUERY.matches,
    onchange: () => this.viewport.requestRepaint(),
  });
  #followInput = this.#followCheckbox.querySelector("input");
  #playButton = createButton(null, () => (this.#animationFrameId ? this.#pausePlayback() : this.#startPlayback()), {
    class: "primary",
  });

  /**
   * @param {ReplayAnimation} animation
   * @param {Replay} replay
   * @param {TimelineEntry[]} timelineEntries
   * @param {AbortSignal} signal
   */
  constructor(animation, { field, features }, timelineEntries, signal) {
    this.animation = animation;
    /** @type {Viewport} */
    this.viewport = new Viewport({
      label: "Replay of the battle that the timeline tells",
      worldBounds: {
        left: -field.width_m / 2,
        right: field.width_m / 2,
        bottom: -field.depth_m / 2,
        top: field.depth_m / 2,
      },
      initialBounds: animation.overallBounds,
      onUserMove: () => (this.#followInput.checked = false),
      maxScale: 8,
      onPaint: (context, camera, palette) => {
        if (this.#followInput.checked) camera.fitBounds(animation.getCameraBounds(this.#currentMinute));
        paintBattlefield(context, camera, palette, features);
        paintBlocks(
          context,
          camera,
          palette,
          animation.getBlocksAt(this.#currentMinute),
          REDUCED_MOTION_QUERY.matches ? 0 : this.#currentMinute,
        );
      },
      onTap: (x, y) =>
        this.#highlightUnits([
          findBlockAt(animation.getBlocksAt(this.#currentMinute), this.viewport.camera, x, y)?.key,
        ]),
      signal,
    });
    this.timeline = renderTimeline(timelineEntries, ({ minute, unit, other }) => {
      this.#highlightUnits([unit, other]);
      this.#seekToMinute(minute);
    });
    /** @param {ControlEvent} event */
    const handleInput = ({ target }) => this.#seekToMinute(target.valueAsNumber);
    this.scrubber = h("input", {
      type: "range",
      min: 0,
      max: animation.durationMinutes,
      step: 0.25,
      "aria-label": "Minute",
      oninput: handleInput,
    });
    const controls = h(
      "div",
      { class: "controls" },
      this.#playButton,
      this.scrubber,
      this.#timeOutput,
      this.#speedSelect,
    );
    this.element = h(
      "section",
      { class: "battle-layout", "data-busy": true },
      h("div", {}, this.viewport.element, controls, renderLegend(this.#followCheckbox)),
      this.timeline,
    );
    signal.addEventListener("abort", () => this.#pausePlayback());
    this.#seekToMinute(0);
  }

  #startPlayback() {
    if (this.#currentMinute >= this.animation.durationMinutes) this.#currentMinute = 0;
    let previousTimestamp = Number(document.timeline.currentTime);
    /** @param {number} timestamp */
    const advanceFrame = (timestamp) => {
      this.#animationFrameId = requestAnimationFrame(advanceFrame);
      // Limit the step to 250 ms, so that playback resumes where it was after the tab has been hidden.
      this.#showMinute(
        this.#currentMinute +
          (Math.max(0, Math.min(timestamp - previousTimestamp, 250)) / 1000) * Number(this.#speedSelect.value),
      );
      previousTimestamp = timestamp;
      if (this.#currentMinute >= this.animation.durationMinutes) this.#pausePlayback();
    };
    this.#animationFrameId = requestAnimationFrame(advanceFrame);
    setChildren(this.#playButton, createIcon("pause", "Pause"));
  }

  #pausePlayback() {
    cancelAnimationFrame(this.#animationFrameId);
    this.#animationFrameId = 0;
    setChildren(this.#playButton, createIcon("play", "Play"));
  }

  /** @param {number} minute */
  #seekToMinute(minute) {
    this.#pausePlayback();
    this.#showMinute(minute);
  }

  /** @param {number} minute */
  #showMinute(minute) {
    this.#currentMinute = Math.min(minute, this.animation.durationMinutes);
    this.scrubber.value = String(this.#currentMinute);
    const text = `${Math.floor(this.#currentMinute)} of ${this.animation.durationMinutes} min`;
    if (text !== this.#timeOutput.value) this.#timeOutput.value = this.scrubber.ariaValueText = text;
    this.timeline.showMinute(this.#currentMinute);
    this.viewport.paintNow();
  }

  /** @param {string[]} unitKeys */
  #highlightUnits(unitKeys) {
    for (const block of this.animation.blocks) block.isHighlighted = unitKeys.includes(block.key);
    this.viewport.requestRepaint();
  }
}

/** @param {HTMLElement} followCheckbox */
function renderLegend(followCheckbox) {
  /**
   * @param {string} className
   * @param {string} text
   */
  const renderEntry = (className, text) => h("span", {}, h("i", { class: `swatch ${className}` }), text);
  const stateEntries = [
    renderEntry("fighting", "In melee"),
    renderEntry("shaken", "Shaken"),
    renderEntry("routed", "Routed"),
  ];
  return h(
    "div",
    { class: "replay-legend" },
    renderEntry("attacker", "Attackers"),
    renderEntry("defender", "Defenders"),
    stateEntries,
    followCheckbox,
  );
}
