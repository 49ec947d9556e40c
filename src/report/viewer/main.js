// The page: a list of results and findings, of which one is shown at a time.

/** @typedef {{result: Result, finding?: Finding, number: number}} View */

/** @param {View} view */
function summaryOf({ result, finding }) {
  return el(
    "header",
    el("p.subject", badge(finding?.verdict ?? result.verdict), el("span", result.subject)),
    el("h1", finding?.headline ?? result.summary),
    ifText("p.lead", finding?.certainty),
    ifText("p.limit", result.limit),
    ifText("p", result.description),
    ifText("p", finding?.description),
    ifText("pre", finding?.error),
    finding?.property &&
      el("p.facts", el("code", finding.property), finding.unmet && el("span", "Unmet: ", el("code", finding.unmet))),
  );
}

/** @param {Result} result */
function closingCards(result) {
  /** @type {(title: string, lines: string[]) => Child} */
  const listCard = (title, lines) => lines.length > 0 && card(title, el("ul", lines.map((line) => el("li", line))));
  return [
    listCard("Warnings", result.warnings),
    listCard("What was checked", result.coverage),
    card("Reproduce", command(result.command)),
  ];
}

/**
 * @param {HTMLElement} main
 * @param {View} view
 */
function showView(main, view) {
  const { result, finding } = view;
  const steps = finding && finding.verdict !== "unreachable" ? stepper(finding) : undefined;
  /** @type {(ordering: number, position: number) => void} */
  const jump = (ordering, position) => {
    steps?.show(ordering, position);
    steps?.element.scrollIntoView({ block: "nearest" });
  };
  const columns = finding ? [[waitsCard(finding), timingCard(finding)], [noReturnCard(finding, jump), workaroundCard(finding)]] : [];
  const filled = columns.filter((cards) => cards.some(Boolean)).map((cards) => el("div", cards));
  main.replaceChildren(
    el("article", summaryOf(view), el("div.columns", filled), steps?.element, closingCards(result)),
  );
  steps?.open();
  document.onkeydown = steps?.press ?? null;
}

/** @param {CheckReport} report */
function showReport(report) {
  /** @type {View[]} */
  const views = report.results.flatMap((result) =>
    (result.findings.length > 0 ? result.findings : [undefined]).map((finding, index) => ({
      result,
      finding,
      number: index + 1,
    })),
  );
  const links = views.map(({ result, finding, number }, index) => {
    const count = result.findings.length;
    const title = count > 1 ? `${result.subject} (finding ${number} of ${count})` : result.subject;
    const link = el("a", badge(finding?.verdict ?? result.verdict), el("span", title));
    link.setAttribute("href", `#${index + 1}`);
    return link;
  });
  const main = el("main");
  document.body.append(
    el(
      "div.page",
      el("p.brand", "unwedge"),
      report.errors.length > 0 && card("Errors in the input", report.errors.map((error) => el("pre", error))),
      links.length > 1 && el("nav", links),
      main,
    ),
  );
  if (views.length === 0) return;
  const firstBad = Math.max(0, views.findIndex(({ result }) => result.verdict !== "ok"));
  const followAddress = () => {
    const asked = Number(location.hash.slice(1)) - 1;
    const index = asked in views ? asked : firstBad;
    choose(links, index);
    links[index].scrollIntoView({ block: "nearest" });
    showView(main, views[index]);
  };
  addEventListener("hashchange", followAddress);
  followAddress();
}

addEventListener("DOMContentLoaded", () => showReport(JSON.parse(document.getElementById("data")?.textContent ?? "")));
