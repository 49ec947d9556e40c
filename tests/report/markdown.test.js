import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import MarkdownIt from "markdown-it";
import * as specs from "./specs.js";
import { binary, example, launchBrowser, root, scratch, unwedge, write } from "./support.js";

const ISSUE_LIMIT = 65536;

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

/** @type {(args: string[], status: number, options?: {cwd?: string, input?: string}) => string} */
const check = (args, status, options) => unwedge(["check", "--format", "markdown", ...args], status, options);
const parser = new MarkdownIt({ html: true });

/** @type {(markdown: string, language: string) => string[]} */
const fences = (markdown, language) =>
  parser.parse(markdown, {}).flatMap((token) => (token.type === "fence" && token.info === language ? [token.content] : []));

/**
 * What a reader sees: the text of each element that matches, the tags used, and the text nodes outside code.
 * @param {string} markdown
 * @param {string} selector
 */
function read(markdown, selector) {
  return page.evaluate(
    ([html, selector]) => {
      const { body } = new DOMParser().parseFromString(html, "text/html");
      const elements = [...body.querySelectorAll("*")];
      return {
        texts: [...body.querySelectorAll(selector)].map((element) => element.textContent?.trim() ?? ""),
        tags: [...new Set(elements.map((element) => element.localName))],
        prose: elements
          .filter((element) => !element.closest("code"))
          .flatMap((element) => [...element.childNodes].flatMap((node) => (node instanceof Text ? [node.data] : []))),
      };
    },
    [parser.render(markdown), selector],
  );
}

/** Has Mermaid parse every diagram, and returns their types. @param {string} markdown */
function parseDiagrams(markdown) {
  return page.evaluate(async (diagrams) => {
    const types = [];
    for (const diagram of diagrams) types.push((await Reflect.get(window, "mermaid").parse(diagram)).diagramType);
    return types;
  }, fences(markdown, "mermaid"));
}

/** Has Mermaid draw a diagram, and returns its labels. @param {string} diagram */
function drawnLabels(diagram) {
  return page.evaluate(async (diagram) => {
    document.body.innerHTML = (await Reflect.get(window, "mermaid").render("drawn", diagram)).svg;
    return [...document.querySelectorAll("text, .nodeLabel")].map((label) => label.textContent?.replaceAll("\u2060", ""));
  }, diagram);
}

test("the KMM report has each part of the explanation", async () => {
  const markdown = check(["examples/kmm-drain.uw"], 1, { cwd: root });
  assert.deepEqual((await read(markdown, "h2, h3")).texts, [
    "Deadlock: examples/kmm-drain.uw, scenario drain",
    "How it happens",
    "Workaround",
    "In the model's terms",
    "Wait cycle",
    "Trace",
    "Point of no return",
    "Reproduce",
  ]);
  const [cycle, sequence] = fences(markdown, "mermaid");
  assert.match(cycle, /w0\["unloader\.unload"\][^]*w0 -->\|"waits for plugin is Gone"\| w1[^]*\| w0\n$/);
  assert.match(sequence, /2\. drop_spec.*\n.*point of no return[^]*loop for ever[^]*retry/);
  assert.match(markdown, /lucky ordering, from step 2 on: `configs\.read`, `modules\.drop_spec`/);
  const [workaround, command] = fences(markdown, "sh");
  assert.match(workaround, /^kubectl label node/);
  assert.equal(command, "unwedge check examples/kmm-drain.uw --scenario drain\n");
  assert.deepEqual(fences(markdown, "text"), [readFileSync(example("kmm-drain"), "utf8")]);
  assert.equal(unwedge(["check", "examples/kmm-drain.uw", "--format", "md"], 1, { cwd: root }), markdown);
});

test("Mermaid accepts the diagrams of the examples and of every verdict", async () => {
  assert.deepEqual(await parseDiagrams(check([example("kmm-drain")], 1)), ["flowchart-v2", "sequence"]);
  assert.ok((await parseDiagrams(check(["examples"], 1, { cwd: root }))).length >= 9);
  assert.equal((await parseDiagrams(check([write("verdicts.uw", specs.verdicts)], 2))).length, 5);
  await assert.rejects(parseDiagrams("```mermaid\nsequenceDiagram\n  end\n```"));
});

for (const text of specs.awkward) {
  test(`stays text: ${text}`, async () => {
    const markdown = check([write("awkward.uw", specs.specWith(text))], 1);
    const { texts, tags, prose } = await read(markdown, "p, li, td");
    for (const label of ["What should happen: ", "The scenario: "]) assert.ok(texts.includes(label + text), label);
    assert.equal(texts.filter((each) => each === text).length, 2, "the remedy, and the step in the table");
    assert.deepEqual(tags.sort().join(" "), "code details h2 h3 li ol p pre strong summary table tbody td th thead tr ul");
    assert.doesNotMatch(prose.join("\n"), /@\w|#\d|:\w+:/);
    assert.deepEqual((await read(markdown, "td:nth-child(2) code")).texts, [specs.stepNamed(text)]);

    const [cycle, sequence] = fences(markdown, "mermaid");
    const name = specs.stepNamed(text);
    const [nodes, messages] = [await drawnLabels(cycle), await drawnLabels(sequence)];
    assert.ok(nodes.includes(name.replace("take", "end.finish")), nodes.join("\n"));
    assert.ok(messages.includes(`1. ${name}`) && messages.includes("end"), messages.join("\n"));
  });
}

test("control characters and broken UTF-8 are spelt out", async () => {
  const markdown = check([specs.controlFile()], 1);
  assert.doesNotMatch(markdown, /[\0-\t\v-\x1f\x7f]/);
  assert.ok((await read(markdown, "p")).texts.some((text) => text.includes(": a\\x01\\x1b[31m\\x7f\\xff\\xc3")));
  assert.equal((await parseDiagrams(markdown)).length, 2);
});

test("the command gives the same report when a shell runs it", () => {
  const spec = specs.specWith("text");
  const cases = [
    [write(specs.awkwardPath, spec), "--set", "label=it's $(echo no) `x` ```", "--fairness", "weak"],
    [specs.controlFile(), "--set", 'label=" padded "'],
    [write("two.uw", specs.twoFindings), "--keep-going"],
    [example("kmm-drain"), "--set", "fix=DelayUnloader"],
  ];
  for (const args of cases) {
    const markdown = check(args, 1);
    const script = `unwedge() { "$0" "$@" --format markdown; }\n${fences(markdown, "sh").at(-1)}`;
    assert.equal(spawnSync("bash", ["-c", script, binary], { cwd: scratch }).stdout.toString(), markdown);
  }
  assert.deepEqual(fences(check(["-"], 1, { input: specs.twoFindings }), "sh"), ["unwedge check -\n"]);
});

test("a pass, an unfinished check and bad input each say what they are", () => {
  const file = write("verdicts.uw", specs.verdicts);
  assert.match(check([file, "--scenario", "ok"], 0), /^## Ok[^]*over 3 states[^]*middle is reached by: up[^]*never fired/);
  assert.match(check([file, "--scenario", "ok", "--max-states", "1"], 3), /^## Incomplete[^]*This is not a pass/);
  assert.match(fences(check([file, "--scenario", "invalid"], 2), "text")[0], /n would become 3/);
  assert.match(fences(check([write("bad.uw", specs.misspelt)], 2), "text")[0], /```\n[^]*did you mean 'ready'/);
});

test("test lists failures first, and explains only those", async () => {
  const markdown = unwedge(["test", write("verdicts.uw", specs.verdicts), "--format", "markdown"], 1);
  assert.deepEqual((await read(markdown, "h2, h3, h2 + table td:first-child")).texts, [
    "1 passed, 1 failed",
    "FAIL",
    "pass",
    "Failed: expect ok",
    "Violation: verdicts.uw, scenario violation",
  ]);
});

/** @param {string} markdown */
async function assertFits(markdown) {
  assert.ok(Buffer.byteLength(markdown) <= ISSUE_LIMIT, `${Buffer.byteLength(markdown)} bytes`);
  assert.match(markdown, /left out|Shortened/);
  // An open fence would swallow the heading.
  assert.equal((await read(`${markdown}\n# after`, "h1")).texts[0], "after");
  await parseDiagrams(markdown);
}

test("a long trace loses its middle, and keeps its point of no return", async () => {
  for (const description of ["Short.", "@#<".repeat(3000)]) {
    const markdown = check([write("long.uw", specs.relay({ lanes: 15, steps: 3000, description }))], 1);
    await assertFits(markdown);
    assert.match(markdown, /\n\| 1 \|[^]*left out[^]*\n\| 1501 \|.*point of no return[^]*left out[^]*\n\| 3000 \|/);
    assert.deepEqual(fences(markdown, "sh"), ["unwedge check long.uw\n"]);
  }
});

test("a long cycle is drawn closed", async () => {
  const markdown = check([write("ring.uw", specs.ring(120))], 1);
  await assertFits(markdown);
  assert.match(fences(markdown, "mermaid")[0], /80 steps left out[^]*w119 -->.* w0\n$/);
});

test("many results fit, and the bad ones come first", async () => {
  /** @type {(name: string, body: string) => string} */
  const scenarios = (name, body) => Array.from({ length: 300 }, (_, n) => `scenario ${name}${n} { ${body} }`).join("\n");
  const file = write(
    "many.uw",
    `var on = false\nstep light when !on { on = true }\nexpect livelock\n` +
      `${scenarios("good", "goal lit: on")}\n${scenarios("bad", "goal dark: !on")}`,
  );
  const markdown = check([file], 1);
  await assertFits(markdown);
  assert.match(markdown, /^## 300 of 600 checks ok[^]*## Deadlock: many.uw, scenario bad0[^]*the end is left out/);
  await assertFits(unwedge(["test", file, "--format", "markdown"], 1));
});
