// The picture's settings. Each control's id is its key in [overlay].

const fields = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#picture :is(input, select)")]);
/** Those that the streamer has changed, and the game has not yet taken. @type {Set<HTMLInputElement>} */
const edited = new Set();

/** @param {HTMLInputElement} field */
function showFigure(field) {
  const output = field.parentElement?.querySelector(":scope > [data-percent]");
  if (!(output instanceof HTMLElement)) return;
  output.textContent = `${Math.round(10 * field.valueAsNumber * Number(output.dataset.percent)) / 10}%`;
}

/** @param {HTMLInputElement} field */
function valueIn(field) {
  if (field.type === "checkbox") return field.checked;
  return field.type === "range" ? field.valueAsNumber : field.value;
}

/** @param {Record<string, any>} overlay */
export function drawPicture(overlay) {
  for (const field of fields.filter((each) => !edited.has(each))) {
    const value = overlay[field.id];
    if (valueIn(field) !== value) Object.assign(field, field.type === "checkbox" ? { checked: value } : { value });
    showFigure(field);
  }
}

/** @param {(changes: object, label: string) => Promise<unknown>} send */
export function onPictureChange(send) {
  for (const field of fields) {
    field.addEventListener("input", () => {
      edited.add(field);
      showFigure(field);
    });
    field.addEventListener("change", async () => {
      edited.add(field);
      const sent = valueIn(field);
      await send({ [field.id]: sent }, field.labels?.[0].textContent ?? "");
      if (valueIn(field) === sent) edited.delete(field);
    });
  }
}
