// The only way in which the viewer makes elements. Strings become text nodes, never markup.

/** @typedef {Node | string | false | undefined} Child */

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

/**
 * @param {string} spec A tag and its classes, such as "p.note".
 * @param {...(Child | Child[])} children
 */
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @param {string} spec
 * @param {string | undefined} text
 */
function ifText(spec, text) {
  return text ? el(spec, text) : undefined;
}

/**
 * A name that may wrap after a dot or an underscore, rather than within a word.
 * @param {string} name
 */
function wrappable(name) {
  return name.split(/(?<=[._])/).flatMap((part) => [part, el("wbr")]);
}

/**
 * @param {string} classes Such as ".step", or "".
 * @param {() => void} onClick
 * @param {...(Child | Child[])} children
 */
function button(classes, onClick, ...children) {
  const element = el("button" + classes, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Marks one of the elements as the current one.
 * @param {Element[]} elements
 * @param {number} index
 */
function choose(elements, index) {
  elements.forEach((element, at) => element.setAttribute("aria-current", String(at === index)));
}

/** @param {HTMLElement} code What it copies. */
function copyButton(code) {
  const copy = button("", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected";
    }
    // Otherwise two buttons would claim the clipboard.
    copy.addEventListener("blur", () => (copy.textContent = "Copy"), { once: true });
  });
  copy.textContent = "Copy";
  return copy;
}
