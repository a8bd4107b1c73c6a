// The stance guide, and the dialogs that preview and submit stance changes.

import { openFormDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { showNotification } from "../../ui/feedback.js";
import { formatCount, formatList, formatNumber, formatTitle } from "../../ui/formatting.js";
import { createField, createSelect } from "../../ui/forms.js";
import { renderPreview } from "../preview.js";

/**
 * Describes each stance from the attack table of the game's ruleset.
 * @param {Game} game
 */
export function renderStanceGuide(game) {
  const attackTable = Object.entries(game.rules.diplomacy.attack);
  /** @param {string} stance */
  const describeStance = (stance) => {
    const relations = attackTable.filter(([, stances]) => stances.includes(stance)).map(([relation]) => relation);
    if (stance === "evasive") return "Attacks nobody, and tries to get away.";
    return relations.length
      ? `Attacks where the relation is ${formatList(relations).replace(" and ", " or ")}.`
      : "Attacks nobody.";
  };
  const entries = game.constants.stances.map((stance) =>
    h("div", {}, h("dt", {}, formatTitle(stance)), h("dd", {}, describeStance(stance))),
  );
  return h("dl", { class: "guide" }, entries);
}

/**
 * Previews and submits `unitChanges`, then calls `onDone`.
 * @param {Game} game
 * @param {{key: string, stance: string}[]} unitChanges
 * @param {() => void} onDone
 */
export function openStanceDialog(game, unitChanges, onDone) {
  const { turn } = game;
  const previewLimit = game.constants.limits.preview_units;
  const exceedsLimit = unitChanges.length > previewLimit;
  openFormDialog({
    title: `New stances for ${formatCount(unitChanges.length, "unit")}`,
    content: [
      exceedsLimit && h("p", {}, `The preview covers the first ${formatNumber(previewLimit)} units.`),
      game.realm
        ? renderPreview(game, { units: unitChanges.slice(0, previewLimit) })
        : h("p", {}, "Look as a realm to see a preview."),
    ],
    confirmLabel: `Confirm for turn ${turn}`,
    onSubmit: async () => {
      await updateUnits(game, unitChanges, turn);
      showNotification(`The new stances count from turn ${turn}.`);
      onDone();
    },
  });
}

/**
 * Sends `unitChanges` in batches of the maximum size. The requests are idempotent.
 * @param {Game} game
 * @param {{key: string, stance?: string, captain?: string}[]} unitChanges
 * @param {number} [turn]
 */
export async function updateUnits(game, unitChanges, turn) {
  const batchSize = game.constants.limits.unit_changes;
  for (let startIndex = 0; startIndex < unitChanges.length; startIndex += batchSize) {
    await game.api.patch("units/", { units: unitChanges.slice(startIndex, startIndex + batchSize), turn });
  }
}

/**
 * @param {Game} game
 * @param {() => void} onDone
 */
export function openStanceCapDialog(game, onDone) {
  const realm = game.realms.get(game.realm);
  const turn = game.turn;
  const previewContainer = h("div");
  /** @param {ControlEvent} event */
  const handleChange = ({ target }) => setChildren(previewContainer, renderPreview(game, { stance_cap: target.value }));
  const capOptions = [...game.constants.stances.slice(0, -1), ["murderous", "No cap"]];
  openFormDialog({
    title: "Cap the realm’s stances",
    content: [
      createField(
        "No unit goes beyond",
        createSelect(capOptions, realm.stance_cap, { name: "stance_cap", onchange: handleChange }),
      ),
      previewContainer,
    ],
    confirmLabel: `Confirm for turn ${turn}`,
    onSubmit: async ({ stance_cap }) => {
      const response = await game.api.patch(`realms/${realm.key}/`, { stance_cap, turn });
      game.realms.get(game.realm).stance_cap = response.stance_cap;
      showNotification(`The cap counts from turn ${response.effective_turn}.`);
      onDone();
    },
  });
}
