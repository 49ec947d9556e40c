// Every command that has a report, in text, Markdown and HTML, on input that is full of markup.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import MarkdownIt from "markdown-it";
import { launchBrowser, unwedge, write } from "./support.js";

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
before(async () => {
  browser = await launchBrowser();
  page = await browser.newPage();
});
after(() => browser.close());

// It has no space, so that a terminal does not wrap it, and no slash, so that it can name a file.
const hostile = "<img>*a*|`b`[c](d)&amp;@e<!--";

const spec = write(
  `${hostile}.uw`,
  `import "kubernetes/pod"
   option safe = false
   node = Node()
   audit node as object("nodes", "*")
   component Part {
     var done = false
     /// ${hostile}
     step finish when !done { done = true }
   }
   user = Part()
   driver = Part()
   user.finish needs !driver.done
   if safe { driver.finish needs user.done }
   /// ${hostile}
   goal released: user.done
   expect ok`,
);

// A graph shows no description and no path, so the text has to be in a condition.
const wired = write("wired.uw", `component Lamp { var on = false } lamps = [2]Lamp() step look when lamps.exists(l, l.on && "${hostile}" != "")`);

const labels = { app: "web" };
const metadata = { name: hostile, namespace: "shop" };
const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web" }] } };
const manifests = write(
  "web.yaml",
  [
    { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { replicas: 1, selector: { matchLabels: labels }, template } },
    { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata, spec: { minAvailable: 1, selector: { matchLabels: labels } } },
  ]
    .map((object) => JSON.stringify(object))
    .join("\n---\n"),
);

/** @param {number} second A write of the node, which is cordoned by the second. */
const event = (second) =>
  JSON.stringify({
    kind: "Event",
    apiVersion: "audit.k8s.io/v1",
    level: "RequestResponse",
    stage: "ResponseComplete",
    verb: "patch",
    requestReceivedTimestamp: `2026-01-01T00:00:0${second}.000000Z`,
    stageTimestamp: `2026-01-01T00:00:0${second}.000000Z`,
    user: { username: hostile },
    responseStatus: { code: 200 },
    objectRef: { resource: "nodes", name: "a", apiVersion: "v1" },
    responseObject: { kind: "Node", metadata: { name: "a", uid: "1", resourceVersion: `${second}` }, spec: { unschedulable: second === 2 } },
  });

/** @type {(name: string, args: string[]) => string} */
const saved = (name, args) => write(name, unwedge([...args, "--format", "json"], 1));

/** The arguments, the exit code, and what every format must say. @type {[string[], number, string[]][]} */
const uses = [
  [["check", spec, "--verbose"], 1, [hostile, "Dead end"]],
  [["test", spec, "--verbose"], 1, [hostile, "0 passed, 1 failed", "Dead end"]],
  [["compare", spec, "--with", "safe=true", "--verbose"], 0, [hostile, "fixed", "Dead end"]],
  [["simulate", spec, "--runs", "20"], 1, [hostile, "20 runs from seed 1"]],
  [["prove", spec], 1, [hostile, "goal released: refuted"]],
  [["fix", spec], 0, [hostile, "Rechecked: ok"]],
  [["scan", manifests, "--scenario", "drain"], 1, [hostile, "To prevent it"]],
  [["conform", spec, "--audit-log", write("audit.log", `${event(1)}\n${event(2)}\n`)], 1, [hostile, "Why not"]],
  [["lint", spec, write("bad.uw", `goal g: nothing // ${hostile}`)], 2, ["2 files, 1 error"]],
  [["replay", spec, saved("result.json", ["check", spec]), "--set", "safe=true"], 1, [hostile, "is not enabled"]],
  [["merge", saved("runs.json", ["simulate", spec, "--runs", "20", "--shard", "1/1"])], 1, [hostile, "20 runs from seed 1"]],
  [["merge", saved("tests.json", ["test", spec, "--shard", "1/1"])], 1, [hostile, "0 passed, 1 failed"]],
  [["graph", wired], 0, ["none sets an order"]],
  [["library", "Node"], 0, ["slow_boot: bool = false"]],
];

for (const [args, status, facts] of uses) {
  test(`${args[0]} ${args[1]} has its report in three formats`, async () => {
    /** @param {string} format */
    const report = (format) => unwedge([...args, "--format", format], status);
    const text = report("text");
    for (const fact of facts) assert.ok(text.includes(fact), `${fact} is not in:\n${text}`);

    for (const html of [new MarkdownIt({ html: true }).render(report("md")), report("html")]) {
      await page.goto("about:blank");
      await page.setContent(html);
      await page.locator("details").evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
      const shown = await page.locator("body").innerText();
      for (const fact of args[0] === "library" ? facts : [hostile, ...facts]) assert.ok(shown.includes(fact), `${fact} is not in:\n${shown}`);
      assert.equal(await page.locator("img, em, a:not(.address)").count(), 0);
    }
  });
}
