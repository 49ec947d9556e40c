// The part of the page's address after `#`. "3" is the third finding, "3/step-7" is a step of its trace, and
// "3/lucky-7" is one of its lucky ordering. Anything else is the id of a section, which the browser finds.

/**
 * @typedef {object} Address
 * @property {number} finding Its index.
 * @property {{ordering: number, position: number}} [step]
 */

const orderingNames = ["step", "lucky"];

/** @returns {Address | undefined} */
function readAddress() {
  const [, finding, ordering, position] = location.hash.match(/^#(\d+)(?:\/(step|lucky)-(\d+))?$/) ?? [];
  if (!finding) return undefined;
  const step = ordering ? { ordering: orderingNames.indexOf(ordering), position: Number(position) } : undefined;
  return { finding: Number(finding) - 1, step };
}

/** @param {Address} address */
function addressText({ finding, step }) {
  return `#${finding + 1}${step ? `/${orderingNames[step.ordering]}-${step.position}` : ""}`;
}

/**
 * Returns a function that rewrites the address in place, so that Back leaves a trace and does not rewind it.
 * Browsers refuse more than about ten changes a second, which a held key would make.
 */
function addressWriter() {
  const pause = 150;
  /** @type {{from: string, to: string} | undefined} */
  let waiting;
  let isPausing = false;
  const flush = () => {
    const change = waiting;
    waiting = undefined;
    isPausing = change !== undefined;
    if (!change) return;
    setTimeout(flush, pause);
    // The reader may have followed a link in the meantime.
    if (location.hash !== change.from) return;
    history.replaceState(null, "", change.to);
    // On the way back, the address says where to scroll to.
    history.scrollRestoration = "manual";
  };
  return (/** @type {Address} */ address) => {
    waiting = { from: location.hash, to: addressText(address) };
    if (!isPausing) flush();
  };
}

/**
 * Ends the section's title with a link to the section.
 * @param {Element} section
 * @param {string} address
 */
function addOwnLink(section, address) {
  const link = el("a.address");
  link.setAttribute("href", address);
  link.setAttribute("aria-label", "Link to this part");
  link.title = "Link to this part";
  section.querySelector(":scope > .title")?.append(link);
}
