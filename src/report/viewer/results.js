// The list at the top of a page with several results, which shows one at a time.

/**
 * @param {HTMLElement} results
 * @param {HTMLElement[]} findings Those of the whole page, in the order of their addresses.
 * @returns {(finding: HTMLElement | undefined) => void} Shows that one, or else the first that is not good.
 */
function resultList(results, findings) {
  const sections = all(".result", results);
  const views = findings.filter((finding) => sections.includes(finding));
  if (views.length < 2) return () => {};
  /** @type {(section: Element) => string} */
  const subjectOf = (section) => section.querySelector(".subject")?.textContent ?? "";
  const links = views.map((view) => {
    const whole = view.parentElement?.closest(".result");
    const title = whole ? `${subjectOf(whole)} (${subjectOf(view)})` : subjectOf(view);
    const link = el("a", view.querySelector(".badge")?.cloneNode(true), el("span", title));
    link.setAttribute("href", addressText({ finding: findings.indexOf(view) }));
    return link;
  });
  const list = scroller("nav", el("div", links));
  results.before(list);
  const firstBad = Math.max(0, links.findIndex((link) => !link.querySelector(".good")));
  return (finding) => {
    const index = finding && views.includes(finding) ? views.indexOf(finding) : firstBad;
    choose(links, index);
    for (const section of sections) section.hidden = !section.contains(views[index]);
    scrollWithin(list, [links[index]]);
  };
}
