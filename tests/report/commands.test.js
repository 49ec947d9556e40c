// The diagrams and the Markdown of graph, compare and library.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import MarkdownIt from "markdown-it";
import * as specs from "./specs.js";
import { example, launchBrowser, root, unwedge, write } from "./support.js";

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
before(async () => {
  browser = await launchBrowser();
  page = await browser.newPage();
  await page.addScriptTag({ path: fileURLToPath(new URL("node_modules/mermaid/dist/mermaid.min.js", import.meta.url)) });
});
after(() => browser.close());

/** @type {(diagram: string) => Promise<string>} */
const typeOf = (diagram) => page.evaluate(async (text) => (await Reflect.get(window, "mermaid").parse(text)).diagramType, diagram);

/** The text of each element that matches. @type {(markdown: string, selector: string) => Promise<string[]>} */
const texts = (markdown, selector) =>
  page.evaluate(
    ([html, selector]) =>
      [...new DOMParser().parseFromString(html, "text/html").querySelectorAll(selector)].map((found) => found.textContent ?? ""),
    [new MarkdownIt({ html: true }).render(markdown), selector],
  );

test("Mermaid accepts the graph of every example, and of the starter", async () => {
  const files = readdirSync(join(root, "examples")).map((name) => join(root, "examples", name));
  for (const file of [...files, join(root, "model/starter.uw")]) {
    assert.equal(await typeOf(unwedge(["graph", file], 0)), "flowchart-v2", file);
  }
});

test("a graph's labels stay text", async () => {
  for (const text of specs.awkward) {
    // A label has room for this much.
    const literal = `"${text.replaceAll('"', "'").slice(0, 16)}"`;
    const condition = `end.exists(e, e.on && ${literal}!="")`;
    const spec = `component graph { var on = false } end = [2]graph() step click when ${condition}`;
    const labels = await page.evaluate(
      async (diagram) => {
        document.body.innerHTML = (await Reflect.get(window, "mermaid").render("drawn", diagram)).svg;
        return [...document.querySelectorAll(".nodeLabel, span.edgeLabel")].map((label) => label.textContent?.replaceAll("\u2060", ""));
      },
      unwedge(["graph", "-"], 0, { input: spec }),
    );
    assert.ok(labels.includes("end × 2graph"), labels.join("\n"));
    assert.ok(labels.includes(`click: ${condition}`), labels.join("\n"));
  }
});

test("a comparison has its summary first, then the finding with its diagrams", async () => {
  const markdown = unwedge(["compare", example("kmm-drain"), "--with", "fix=TargetLabel", "--format", "markdown"], 0);
  assert.deepEqual((await texts(markdown, "td")).slice(0, 4), ["drain", "deadlock", "ok", "fixed"]);
  const diagrams = await texts(markdown, "code.language-mermaid");
  assert.deepEqual(await Promise.all(diagrams.map(typeOf)), ["flowchart-v2", "sequence"]);
});

test("a comparison keeps file names as text, and fits in an issue", async () => {
  const scenarios = Array.from({ length: 200 }, (_, n) => `scenario s${n} { goal dark: !on }`).join("\n");
  const file = write(specs.awkwardPath, `var on = false step light when !on { on = true } ${scenarios}`);
  const markdown = unwedge(["compare", file, file, "--format", "markdown"], 1);
  assert.equal((await texts(markdown, "h2"))[0], `${file}, against ${file}`);
  assert.ok(Buffer.byteLength(markdown) <= 65536);
  assert.match(markdown, /The proposal does not hold[^]*Shortened/);
});

test("the library's index links to a heading for each component", async () => {
  const markdown = unwedge(["library", "--format", "markdown"], 0);
  const links = await texts(markdown, "td a");
  assert.ok(links.includes("Pod"));
  assert.deepEqual(await texts(markdown, "h3"), links);
  assert.doesNotMatch(markdown, /Shortened|left out_/);
});
