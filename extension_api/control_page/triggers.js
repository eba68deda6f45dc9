// Which effect each cheer, sub, raid or reward sets off.

import { h } from "../web/ui/dom.js";
import { lock } from "./fields.js";
import {
  bound,
  button,
  form,
  input,
  labelled,
  more,
  note,
  notice,
  panel,
  row,
  select,
  status,
} from "./parts.js";
import { call, change, setting, state } from "./state.js";

/** @typedef {{on: string, effect: string, at_least?: number | string, title?: string, cost?: number | string}} Trigger */

/** @type {Record<string, string>} */
const OCCASIONS = {
  cheer: "Cheer",
  sub: "Sub",
  gift: "Gifted subs",
  raid: "Raid",
  reward: "Channel points",
  follow: "Follow",
  hype_train: "Hype train",
};
/** @type {Record<string, string>} */
const SIZES = {
  cheer: "Bits, at least",
  gift: "Gifts, at least",
  raid: "Raiders, at least",
  hype_train: "Level, at least",
};
const NEEDS_A_LOGIN = ["reward", "follow", "hype_train"];
const SUGGESTED_REWARDS = ["fireworks", "heal", "reinforce", "ambush", "boss"];

/** @param {Trigger[] | null} triggers */
async function save(triggers) {
  await change({ triggers });
  return "Saved.";
}

export function triggersPanel() {
  const field = setting("triggers");
  if (!field) return null;
  const triggers = /** @type {Trigger[]} */ (field.value);
  const effects = state.form?.effects ?? [];
  const names = Object.fromEntries(effects.map(({ name, title }) => [name, title]));
  const occasions = Object.entries(OCCASIONS).filter(([on]) => state.pc || !NEEDS_A_LOGIN.includes(on));
  const rewards = SUGGESTED_REWARDS.filter((name) => name in names).map((effect) => ({
    on: "reward",
    effect,
  }));
  const offersRewards = !!state.pc && !triggers.some(({ on }) => on === "reward");
  const editing = [
    row(
      offersRewards && button("triggers", "Add channel point rewards", () => save([...triggers, ...rewards])),
      !field.is_default && button("triggers", "Back to the usual ones", () => save(null)),
    ),
    notice("triggers"),
    more(
      "Add a trigger",
      form(
        "new trigger",
        ({ on, effect, at_least }) => save([...triggers, { on, effect, at_least: at_least || 1 }]),
        row(
          labelled("When", select(Object.fromEntries(occasions), { name: "on" })),
          labelled("Size, if it has one", input("at_least", { inputmode: "numeric", placeholder: "1" })),
          labelled("Effect", select(names, { name: "effect" })),
          h("button", {}, "Add"),
        ),
      ),
    ),
  ];
  return panel(
    "Triggers",
    note(
      "Of the triggers that a cheer or a gift reaches, the biggest counts. Cheers, subs and raids need no login.",
    ),
    h("div", {}, lock(field)),
    h(
      "div",
      {},
      triggers.map((_, place) => triggerRow(triggers, place, names, !!field.locked_by)),
    ),
    h(
      "div",
      {},
      state.pc?.login.troubles.map((text) => status(text, "bad")),
    ),
    !field.locked_by && editing,
  );
}

/** @param {Trigger[]} triggers @param {number} place @param {Record<string, string>} names @param {boolean} disabled */
function triggerRow(triggers, place, names, disabled) {
  const [trigger, id] = [triggers[place], `trigger ${place}`];
  const effect = state.form?.effects.find(({ name }) => name === trigger.effect);
  /** @param {keyof Trigger} key @param {string | number} value @param {unknown} [empty] */
  const edits = (key, value, empty = "") => ({
    disabled,
    ...bound(id, value, (typed) =>
      save(triggers.map((it) => (it === trigger ? { ...it, [key]: typed || empty } : it))),
    ),
  });
  const details =
    trigger.on === "reward"
      ? [
          labelled(
            "Title",
            input("title", { placeholder: effect?.title, ...edits("title", trigger.title ?? "") }),
          ),
          labelled(
            "Points",
            input("cost", { placeholder: effect?.points, ...edits("cost", trigger.cost || "", 0) }),
          ),
        ]
      : trigger.on in SIZES &&
        labelled(SIZES[trigger.on], input("size", edits("at_least", trigger.at_least ?? 1, 1)));
  const tried =
    trigger.on === "reward"
      ? `/effects/${trigger.effect}?test=true`
      : `/triggers/${trigger.on}?size=${trigger.at_least}`;
  const choices = { [trigger.effect]: trigger.effect, ...names };
  return h(
    "div.trigger",
    { key: `${place} ${trigger.on}`, role: "group", "aria-label": `${OCCASIONS[trigger.on]} trigger` },
    row(
      h("b", {}, OCCASIONS[trigger.on]),
      details,
      labelled("Effect", select(effect ? names : choices, edits("effect", trigger.effect))),
      button(id, "Test", async () => (await call("POST", tried)).message),
      !disabled && button("triggers", "Remove", () => save(triggers.filter((it) => it !== trigger))),
    ),
    notice(id),
  );
}
