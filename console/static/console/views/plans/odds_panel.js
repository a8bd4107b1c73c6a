// Shows a plan's odds against a real or hypothetical enemy, compared with the saved plan or the default line.

import { h } from "../../ui/dom.js";
import { reloadInto, renderEmptyState, renderLoading } from "../../ui/feedback.js";
import { formatCount, formatIdentifier, formatPercent } from "../../ui/formatting.js";
import { createField, createInput, createSelect } from "../../ui/forms.js";
import { createStackedBar } from "../../ui/layout.js";

/** Previews are rate-limited, so requests are debounced. */
const DEBOUNCE_MS = 600;

/**
 * Previews `change`, and returns the land battle that the caller would fight in `region`, if any.
 * @param {Game} game
 * @param {string} region
 * @param {object} [change]
 */
export async function fetchOwnConfrontation(game, region, change = {}) {
  const { regions } = await game.api.post("previews/", { ...change, regions: [region] });
  return regions[0]?.after.confrontations.find(({ forces, yours }) => yours && forces === "land");
}

export class OddsPanel {
  resultElement = h("div", { class: "plan-odds", "aria-live": "polite" }, renderLoading("Weighing the odds…"));
  /** @type {number} */
  #debounceTimer;
  /** @type {Confrontation|null} */
  #baseline;

  /**
   * `otherRealms` have troops in the region. `hasRealEnemy` is whether the caller would fight there, on the
   * plan's side.
   * @param {PlanEditor} editor
   * @param {string[]} otherRealms
   * @param {boolean} hasRealEnemy
   * @param {AbortSignal} signal
   */
  constructor(editor, otherRealms, hasRealEnemy, signal) {
    this.editor = editor;
    this.otherRealms = otherRealms;
    this.game = editor.game;
    const landTroopTypes = Object.entries(this.game.rules.troop_types).filter(([, { naval }]) => !naval);
    const enemyOptions = [
      ["real", "Whoever is there"],
      ["mirror", "An army like yours"],
      ...landTroopTypes.map(([type]) => [`type ${type}`, `All ${formatIdentifier(type)}`]),
    ];
    const handleChange = () => this.resetBaseline();
    this.enemySelect = createSelect(enemyOptions, hasRealEnemy ? "real" : "mirror", { onchange: handleChange });
    this.strengthInput = createInput("strength", {
      type: "number",
      min: 10,
      max: 1000,
      step: 10,
      value: 100,
      onchange: handleChange,
    });
    this.enemyFieldset = h(
      "fieldset",
      {},
      createField("Against", this.enemySelect),
      createField("Their men (%)", this.strengthInput),
    );
    signal.addEventListener("abort", () => clearTimeout(this.#debounceTimer));
  }

  /**
   * Discards the cached baseline and updates the odds. Called when the enemy, the side or the saved plan
   * changes.
   */
  resetBaseline() {
    this.#baseline = null;
    this.scheduleUpdate(0);
  }

  /** @param {number} [delayMs] */
  scheduleUpdate(delayMs = DEBOUNCE_MS) {
    clearTimeout(this.#debounceTimer);
    this.resultElement.ariaBusy = "true";
    const loadOddsAndClearBusy = () => this.#loadOdds().finally(() => (this.resultElement.ariaBusy = null));
    this.#debounceTimer = setTimeout(() => reloadInto(this.resultElement, loadOddsAndClearBusy), delayMs);
  }

  async #loadOdds() {
    const { game, editor } = this;
    const scenario = this.#buildScenario();
    const plan = editor.plan;
    const [confrontation, baseline] = await Promise.all([
      fetchOwnConfrontation(game, editor.region, { ...scenario, plan }),
      this.#baseline ?? fetchOwnConfrontation(game, editor.region, scenario),
    ]);
    if (JSON.stringify(scenario) === JSON.stringify(this.#buildScenario())) this.#baseline = baseline;
    if (!confrontation) return renderEmptyState("Nobody would fight you here. Try the plan against an imagined army.");
    if (plan.side && plan.side !== confrontation.yours.side)
      return renderEmptyState(`Here you would be the ${confrontation.yours.side}, so this plan would not be followed.`);
    return renderOdds(confrontation, baseline, this.enemySelect.value !== "real");
  }

  /**
   * Returns the preview request for the selected enemy. A hypothetical enemy replaces the other forces in the
   * region, and stances are overridden so that the caller is on the plan's side.
   */
  #buildScenario() {
    const { game, editor, otherRealms } = this;
    const { region, deployment } = editor;
    const maxEntries = game.constants.limits.suppositions;
    const strength = (this.strengthInput.valueAsNumber || 100) / 100;
    /** @param {number} factor */
    const scaleOtherForces = (factor) =>
      otherRealms.slice(0, maxEntries).map((realm) => ({ realm, region, strength: factor }));
    if (this.enemySelect.value === "real")
      return strength === 1 ? {} : { suppose: { forces: scaleOtherForces(strength) } };
    const enemyRealm = [...game.realms.keys()].find((key) => key !== game.realm);
    const [ownStance, enemyStance] = deployment.side === "attacker" ? ["normal", "defensive"] : ["defensive", "normal"];
    const army = [...deployment.unitsByKey.values()].filter((unit) => unit.effective_stance !== "evasive");
    const templateUnits = army.slice(0, maxEntries);
    const menFactor = (strength * sumMen(army)) / sumMen(templateUnits);
    const enemyType = this.enemySelect.value.split(" ")[1];
    return {
      units: army.map(({ key }) => ({ key, stance: ownStance })),
      suppose: {
        forces: scaleOtherForces(0),
        units: templateUnits.map((unit) => ({
          realm: enemyRealm,
          region,
          stance: enemyStance,
          type: enemyType ?? unit.type,
          men: Math.ceil(unit.men * menFactor),
        })),
        relations: [{ between: [game.realm, enemyRealm], relation: "war" }],
      },
    };
  }
}

/** @param {Unit[]} units */
const sumMen = (units) => units.reduce((sum, { men }) => sum + men, 0);

/**
 * @param {Confrontation} confrontation
 * @param {Confrontation|null} baseline
 * @param {boolean} isHypothetical
 */
function renderOdds({ yours, odds }, baseline, isHypothetical) {
  const [lowerBound, upperBound] = odds[`${yours.side}_interval`];
  const pointDifference = Math.round(100 * yours.chance) - Math.round(100 * (baseline?.yours.chance ?? yours.chance));
  const comparisonText = pointDifference
    ? `${pointDifference > 0 ? "▲" : "▼"} ${formatCount(Math.abs(pointDifference), "point")} from`
    : "The same as";
  return [
    h(
      "p",
      {},
      h("strong", {}, formatPercent(yours.chance)),
      ` to win (${formatPercent(lowerBound)} to ${formatPercent(upperBound)}), `,
      `losing ${formatPercent(yours.loss)} of the men`,
    ),
    createStackedBar([yours.side, yours.chance], ["rest", 1 - yours.chance]),
    baseline &&
      h(
        "small",
        {},
        `${comparisonText} the ${formatPercent(baseline.yours.chance)} of your saved plan or default line.`,
      ),
    isHypothetical &&
      h("small", {}, ` Your stances are taken to be ${yours.side === "attacker" ? "normal" : "defensive"}.`),
  ];
}
