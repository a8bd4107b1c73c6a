// A form in a modal dialog.

import { h } from "./dom.js";
import { createButton, createForm, createSubmitButton } from "./forms.js";

/**
 * Opens a dialog that closes when `onSubmit` succeeds. If it fails, the dialog stays open and shows the error.
 * @param {{title: string, content: Content, confirmLabel: string, onSubmit: SubmitHandler}} options
 */
export function openFormDialog({ title, content, confirmLabel, onSubmit }) {
  const closeDialog = () => dialog.close();
  /** @param {FormValues} values */
  const submitAndClose = async (values) => {
    await onSubmit(values);
    closeDialog();
  };
  const form = createForm(submitAndClose, content, [
    createButton("Cancel", closeDialog),
    createSubmitButton(confirmLabel),
  ]);
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("h2", {}, title), form);
  addEventListener("hashchange", closeDialog, { once: true });
  document.body.append(dialog);
  dialog.showModal();
}
