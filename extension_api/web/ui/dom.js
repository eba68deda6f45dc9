// Describes elements, and brings the page in line with the description.
// Elements are kept where they can be, so focus and a press under way survive an update.
// Text only ever goes into text nodes, so nothing that a viewer writes can become markup.

/** @typedef {{tag: string, props: Record<string, any>, children: (Sketch | string)[]}} Sketch */
/** @typedef {Sketch | string | number | false | null | undefined} Piece */
/** @typedef {Piece | Piece[]} Child */

/** @type {WeakMap<Node, Sketch>} */
const drawnFrom = new WeakMap();

/**
 * `tag` may carry classes, as in "p.note". Props are attributes, but for `on...` handlers, `style` (an
 * object), `key` (a change makes a new element) and `created` (called with a new element).
 * @param {string} tag @param {Record<string, any>} [props] @param {Child[]} children @returns {Sketch}
 */
export function h(tag, props = {}, ...children) {
  const shown = children.flat().filter((child) => child || child === 0);
  return {
    tag,
    props,
    children: shown.map((child) => (child && typeof child === "object" ? child : `${child}`)),
  };
}

/** @param {Element} parent @param {Child[]} children */
export function render(parent, ...children) {
  const wanted = h("", {}, ...children).children;
  for (const [place, sketch] of wanted.entries()) {
    const present = parent.childNodes[place];
    const node = typeof sketch === "string" ? text(present, sketch) : element(present, sketch);
    if (!present) parent.append(node);
    else if (node !== present) present.replaceWith(node);
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @param {Node | undefined} present @param {string} words */
function text(present, words) {
  if (!(present instanceof Text)) return new Text(words);
  if (present.data !== words) present.data = words;
  return present;
}

/** @param {Node | undefined} present @param {Sketch} sketch */
function element(present, sketch) {
  const before = present && drawnFrom.get(present);
  const kept =
    present instanceof HTMLElement && before?.tag === sketch.tag && before.props.key === sketch.props.key;
  const [name, ...classes] = sketch.tag.split(".");
  const node = kept ? present : document.createElement(name);
  const old = kept ? before.props : {};
  if (!kept) node.classList.add(...classes);
  for (const prop of Object.keys({ ...old, ...sketch.props })) {
    if (sketch.props[prop] !== old[prop]) setProp(node, prop, sketch.props[prop]);
  }
  drawnFrom.set(node, sketch);
  render(node, sketch.children);
  if (!kept) sketch.props.created?.(node);
  return node;
}

/** @param {HTMLElement} node @param {string} prop @param {any} value */
function setProp(node, prop, value) {
  if (prop === "key" || prop === "created") return;
  if (prop.startsWith("on")) Object.assign(node, { [prop]: value ?? null });
  else if (prop === "style") for (const name in value) node.style.setProperty(name, value[name]);
  else if (value == null || (value === false && !prop.startsWith("aria-"))) node.removeAttribute(prop);
  else node.setAttribute(prop, `${value}`);
}

/** @param {string} selector */
export function find(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return found;
}
