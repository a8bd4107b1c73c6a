// The plan editor view. It starts from the AI's draft or a saved plan, and updates the odds after each edit.

import { updateCurrentRoute } from "../../router.js";
import { openFormDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { showNotification } from "../../ui/feedback.js";
import {
  createAsyncButton,
  createButton,
  createField,
  createForm,
  createInput,
  createSelect,
  createSubmitButton,
} from "../../ui/forms.js";
import { createCard, createColumns, createPage, createToolbar } from "../../ui/layout.js";
import { renderAssignmentForm } from "./assignment_form.js";
import { Deployment } from "./deployment.js";
import { renderEventsForm } from "./events.js";
import { fetchOwnConfrontation, OddsPanel } from "./odds_panel.js";
import { createPlanViewport } from "./plan_canvas.js";

const KEY_INPUT_ATTRIBUTES = { required: true, pattern: "[\\p{L}\\p{N}_\\-]+", title: "Letters, digits, - and _" };
const SIDE_OPTIONS = [
  ["attacker", "Attack"],
  ["defender", "Defence"],
];
const MAX_UNIT_LOOKUPS = 10;

/**
 * @param {Game} game
 * @param {ViewContext} viewContext
 */
export async function renderPlanEditorView(game, { key, query, signal }) {
  const { api } = game;
  const savedPlan = key && (await api.get(`plans/${encodeURIComponent(key)}/`)).plan;
  const region = query.region ?? (await findPlanRegion(game, savedPlan));
  const [units, forcesPage, confrontation] = await Promise.all([
    api.getAllPages("units/", { region }),
    api.get("forces/", { region }),
    fetchOwnConfrontation(game, region),
  ]);
  const side =
    savedPlan?.side ??
    confrontation?.yours.side ??
    (game.regions.get(region).owner === game.realm ? "defender" : "attacker");
  const plan = savedPlan ?? (await api.post("plan-drafts/", { region, side })).plan;
  const army = units.filter(({ type, men }) => men && !game.rules.troop_types[type].naval);
  const deployment = await Deployment.load(game, { region, army, side, plan });
  if (signal.aborted) return null;
  const otherRealms = new Set(
    forcesPage.results[0]?.forces.map(({ realm }) => realm).filter((realm) => realm !== game.realm),
  );
  const editor = new PlanEditor(game, { key, region, army }, signal);
  return editor.renderPage(
    deployment,
    new OddsPanel(editor, [...otherRealms], confrontation?.yours.side === side, signal),
  );
}

/**
 * A plan names units but no region. Returns the current region of the first of its units that still exists.
 * @param {Game} game
 * @param {Plan} plan
 */
async function findPlanRegion(game, plan) {
  for (const { key } of plan?.units?.slice(0, MAX_UNIT_LOOKUPS) ?? []) {
    const unit = (await game.api.getAllPages("units/", { search: key })).find((candidate) => candidate.key === key);
    if (unit) return unit.region;
  }
  throw new Error("the units of this plan are gone, so there is no field to show it on");
}

export class PlanEditor {
  #selectorContainer = h("div");
  #formContainer = h("div");
  #eventsContainer = h("div");
  #draftCount = 0;
  /** @type {ReturnType<typeof renderAssignmentForm>|undefined} */
  #assignmentForm;
  /** @type {Assignment|undefined} */
  selectedAssignment;

  /**
   * @param {Game} game
   * @param {{key: string, region: string, army: Unit[]}} options
   * @param {AbortSignal} signal
   */
  constructor(game, { key, region, army }, signal) {
    this.game = game;
    this.signal = signal;
    this.key = key;
    this.region = region;
    this.army = army;
  }

  get plan() {
    return this.deployment.toJSON();
  }

  /**
   * @param {Deployment} deployment
   * @param {OddsPanel} oddsPanel
   */
  renderPage(deployment, oddsPanel) {
    this.oddsPanel = oddsPanel;
    this.#setDeployment(deployment);
    this.viewport = createPlanViewport(this, this.signal);
    const title = `Plan for ${this.game.getRegionName(this.region)}`;
    const subtitle = "Drag a formation to move it, and the ring to move its goal. The odds follow each change.";
    const canvasColumn = h("div", {}, this.viewport.element, oddsPanel.resultElement);
    const workspace = h(
      "section",
      { class: "battle-layout plan-editor", "data-busy": true },
      canvasColumn,
      h("div", { class: "panel" }, oddsPanel.enemyFieldset, this.#selectorContainer, this.#formContainer),
    );
    this.element = createPage(
      title,
      subtitle,
      workspace,
      createColumns(
        createCard("Events", this.#eventsContainer),
        h("div", { class: "stack" }, this.#renderSaveCard(), this.#renderDraftCard(deployment.side)),
      ),
    );
    return this.element;
  }

  /** @param {Assignment} assignment */
  selectAssignment(assignment) {
    if (assignment === this.selectedAssignment) return;
    this.selectedAssignment = assignment;
    this.#assignmentForm =
      assignment &&
      renderAssignmentForm(
        this.deployment,
        assignment,
        () => this.#handleEdit(),
        () => this.#reloadBlocks(),
      );
    setChildren(this.#formContainer, this.#assignmentForm);
    this.#selectorContainer.querySelector("select").value = String(this.deployment.assignments.indexOf(assignment));
    this.viewport?.requestRepaint();
  }

  handleDrag() {
    this.#assignmentForm.updatePositionFields();
    this.#handleEdit();
  }

  #reloadBlocks() {
    this.deployment.reloadBlocks().then(
      () => this.viewport.requestRepaint(),
      (error) => showNotification(`The formations could not be redrawn: ${error.message}`, "failure"),
    );
  }

  #handleEdit() {
    this.element.dataset.unsaved = "";
    this.viewport.requestRepaint();
    this.oddsPanel.scheduleUpdate();
  }

  /** @param {Deployment} deployment */
  #setDeployment(deployment) {
    this.deployment = deployment;
    setChildren(
      this.#eventsContainer,
      renderEventsForm(this.deployment, () => this.#handleEdit()),
    );
    this.#updateAssignmentSelector(this.deployment.assignments[0]);
    this.oddsPanel.resetBaseline();
  }

  /** @param {Assignment} selectedAssignment */
  #updateAssignmentSelector(selectedAssignment) {
    const { assignments, getDisplayName } = this.deployment;
    /** @param {ControlEvent} event */
    const handleChange = ({ target }) => this.selectAssignment(assignments[Number(target.value)]);
    const selectorField = createField(
      "Formation",
      createSelect(
        assignments.map((assignment, index) => [index, getDisplayName(assignment)]),
        null,
        { onchange: handleChange },
      ),
    );
    setChildren(
      this.#selectorContainer,
      h(
        "div",
        { class: "inline-row" },
        selectorField,
        createButton("New…", () => this.#openFormationDialog()),
      ),
    );
    this.selectAssignment(selectedAssignment);
  }

  #openFormationDialog() {
    /** @param {FormValues} values */
    const addFormation = ({ key }) => this.#updateAssignmentSelector(this.deployment.getOrAddFormation(key));
    openFormDialog({
      title: "New formation",
      content: createField("Name", createInput("key", KEY_INPUT_ATTRIBUTES), "Then tick its units."),
      confirmLabel: "Add",
      onSubmit: addFormation,
    });
  }

  /** @param {string} side */
  #renderDraftCard(side) {
    const sideSelect = createSelect(SIDE_OPTIONS, side, { "aria-label": "Side" });
    const loadDraft = async () => {
      const { game, region, army } = this;
      const { plan } = await game.api.post("plan-drafts/", {
        region,
        side: sideSelect.value,
        seed: ++this.#draftCount,
      });
      this.#setDeployment(await Deployment.load(game, { region, army, side: plan.side, plan }));
      this.#handleEdit();
    };
    return createCard(
      "Start afresh",
      h("p", { class: "muted" }, "The AI drafts another plan, in place of what is on the table."),
      createToolbar(sideSelect, createAsyncButton("Draft a plan", loadDraft)),
    );
  }

  #renderSaveCard() {
    const { game } = this;
    /** @param {FormValues} values */
    const savePlan = async ({ key }) => {
      const isKeyTaken =
        key !== this.key && (await game.api.getAllPages("plans/")).some((savedPlan) => savedPlan.key === key);
      if (isKeyTaken) throw new Error(`you have another plan named ${key}; choose a new name, or delete that one`);
      const { effective_turn } = await game.api.put(`plans/${encodeURIComponent(key)}/`, {
        ...this.plan,
        turn: game.turn,
      });
      showNotification(`The plan counts from turn ${effective_turn ?? game.turn}.`);
      if (this.signal.aborted) return;
      delete this.element.dataset.unsaved;
      this.key = key;
      updateCurrentRoute({ key });
      this.oddsPanel.resetBaseline();
    };
    const hint = "In a battle on its side, your army follows the saved plan that names the most of its men.";
    return createCard(
      "Keep the plan",
      createForm(
        savePlan,
        createField("Name", createInput("key", { ...KEY_INPUT_ATTRIBUTES, value: this.key ?? this.region }), hint),
        createSubmitButton("Save the plan"),
      ),
    );
  }
}
