// Bringing things into sight, and saying when something is out of it.

/**
 * A box that scrolls, and says so while there is more below. Many browsers hide their scroll bars.
 * @param {string} spec
 * @param {HTMLElement} content
 */
function scroller(spec, content) {
  const box = el(`${spec}.scroller`, content);
  const update = () => box.classList.toggle("has-more", box.scrollHeight - box.scrollTop - box.clientHeight > 2);
  box.addEventListener("scroll", update);
  const observer = new ResizeObserver(update);
  observer.observe(box);
  observer.observe(content);
  return box;
}

/**
 * If any of the parts is out of sight, scrolls them to the middle of the box. The page stays where it is.
 * @param {HTMLElement} box
 * @param {HTMLElement[]} parts From top to bottom.
 * @param {number} [covered] How much of the top of the box is behind a header.
 */
function scrollWithin(box, parts, covered = 0) {
  const high = box.getBoundingClientRect().top + box.clientTop + covered;
  const low = high - covered + box.clientHeight;
  const top = parts[0].getBoundingClientRect().top;
  const bottom = parts[parts.length - 1].getBoundingClientRect().bottom;
  // The note that there is more covers about this much.
  const hint = 28;
  if (top < high || bottom > low - hint) box.scrollTop += Math.min(top - high, (top + bottom - high - low) / 2);
}

/** Opens every fold around the element. @param {Element} element */
function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
}

/** @param {Element} element */
const isShown = (element) => !element.closest("[hidden], details:not([open])");
