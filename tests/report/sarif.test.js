import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import * as specs from "./specs.js";
import { example, root, scratch, unwedge, write } from "./support.js";

const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
// One of the schema's own patterns is not a valid Unicode regular expression.
const ajv = new Ajv.default({ strict: false, unicodeRegExp: false });
addFormats.default(ajv);
const validate = ajv.compile(schema);

/** The results of a log that is valid. @type {(...args: Parameters<typeof unwedge>) => import("sarif").Result[]} */
function results(args, status, options) {
  /** @type {import("sarif").Log} */
  const log = JSON.parse(unwedge([...args, "--format", "sarif"], status, options));
  assert.ok(validate(log), JSON.stringify(validate.errors));
  const [{ results = [], tool }] = log.runs;
  for (const result of results) {
    assert.equal(tool.driver.rules?.[result.ruleIndex ?? -1].id, result.ruleId);
    assert.equal(result.locations?.length, 1);
  }
  return results;
}

/** @param {import("sarif").Result} result */
const placeOf = (result) => result.locations?.[0].physicalLocation;
/** @param {import("sarif").Result} result */
const flowOf = (result) => result.codeFlows?.[0].threadFlows[0].locations.map((step) => step.location) ?? [];

test("the validator refuses a log that is wrong", () => {
  assert.ok(!validate({ version: "2.1.0", runs: [{ tool: { driver: { name: "x" } }, results: [{ level: "bad" }] }] }));
});

test("a deadlock points at its goal, its steps and its waits, with their source lines", () => {
  const lines = readFileSync(example("kmm-drain"), "utf8").split("\n");
  const [result] = results(["check", example("kmm-drain")], 1, { cwd: root });
  assert.equal(result.ruleId, "deadlock");
  assert.match(result.message.text ?? "", /unloader\.unload waits for plugin is Gone.*remove_ready_label cures it/);
  assert.match(placeOf(result)?.region?.snippet?.text ?? "", /goal unloaded/);
  assert.match(flowOf(result)[1]?.message?.text ?? "", /^Point of no return: modules\.drop_spec/);
  assert.match(flowOf(result)[1]?.physicalLocation?.region?.snippet?.text ?? "", /step drop_spec/);
  assert.equal(result.relatedLocations?.length, 4);
  for (const location of [...(result.locations ?? []), ...flowOf(result), ...(result.relatedLocations ?? [])]) {
    const { artifactLocation, region } = location?.physicalLocation ?? {};
    assert.equal(artifactLocation?.uri, "examples/kmm-drain.uw");
    assert.equal(region?.snippet?.text, lines[(region?.startLine ?? 0) - 1]);
  }
});

test("each verdict, warning and mistake has its rule and level", () => {
  const file = write("verdicts.uw", specs.verdicts);
  /** @type {(args: string[], status: number) => string[]} */
  const rules = (args, status) => results(args, status).map(({ level, ruleId }) => `${level} ${ruleId}`);
  const all = rules(["check", file, write("bad.uw", specs.misspelt), "missing.uw"], 2);
  for (const rule of ["violation", "deadlock", "livelock", "starvation", "unreachable", "invalid", "unknown-name", "unreadable-file"]) {
    assert.ok(all.includes(`error ${rule}`), rule);
  }
  assert.deepEqual(rules(["check", file, "--scenario", "ok"], 0), ["warning step-never-fired"]);
  assert.deepEqual(rules(["check", file, "--scenario", "ok", "--max-states", "1"], 3), ["error incomplete"]);
  assert.deepEqual(rules(["test", file, "--scenario", "ok", "--max-states", "1"], 3), ["error incomplete"]);
  assert.deepEqual(rules(["test", file, "--scenario", "ok"], 0), []);
});

test("a mistake is marked to the column, even on standard input", () => {
  const [result] = results(["check", "-"], 2, { input: specs.misspelt });
  const snippet = { text: specs.misspelt.split("\n")[1] };
  assert.deepEqual(placeOf(result)?.region, { startLine: 2, startColumn: 10, endColumn: 15, snippet });
});

test("a failed expectation points at its line, with the trace", () => {
  const [result, ...others] = results(["test", write("verdicts.uw", specs.verdicts)], 1);
  assert.deepEqual([result.ruleId, others.length, flowOf(result).length], ["failed-expectation", 0, 2]);
  assert.equal(placeOf(result)?.region?.snippet?.text?.trim(), "expect ok");
});

test("awkward text and paths give a valid log, and the URI leads to the file", () => {
  const found = results(["check", ...specs.awkwardFiles(), specs.controlFile()], 1);
  assert.equal(found.length, specs.awkward.length + 1);
  for (const result of found) assert.doesNotMatch(flowOf(result)[0]?.message?.text ?? "](", /\]\(|[^{]\{0\}/);

  const file = write(specs.awkwardPath, specs.specWith("text"));
  const [inside] = results(["check", `./${file}`], 1);
  assert.equal(decodeURIComponent(placeOf(inside)?.artifactLocation?.uri ?? ""), file);
  const [outside] = results(["check", join(scratch, write("plain.uw", specs.twoFindings))], 1, { cwd: root });
  assert.equal(placeOf(outside)?.artifactLocation?.uri, pathToFileURL(join(scratch, "plain.uw")).href);
});

test("a long trace keeps within what code scanning shows", () => {
  const [result] = results(["check", write("long.uw", specs.relay({ lanes: 2, steps: 3000 }))], 1);
  const messages = flowOf(result).map((step) => step?.message?.text);
  assert.ok(messages.length <= 1000);
  assert.match(messages.join("\n"), /left out[^]*Point of no return[^]*left out[^]*count = 3000/);
});

test("a step of the built-in library has its source line, and no path in the user's tree", () => {
  const steps = results(["check", "scenarios/gpu-reboot-dra-stack.uw"], 1, { cwd: root }).flatMap(flowOf);
  const { artifactLocation, region } = steps.find((step) => step?.physicalLocation?.artifactLocation?.uriBaseId)?.physicalLocation ?? {};
  assert.equal(artifactLocation?.uriBaseId, "LIBRARY");
  const lines = readFileSync(join(root, "model", artifactLocation?.uri ?? ""), "utf8").split("\n");
  assert.equal(region?.snippet?.text, lines[(region?.startLine ?? 0) - 1]);
});

test("lint reports mistakes, and nothing else", () => {
  const good = write("good.uw", specs.twoFindings);
  assert.deepEqual(results(["lint", good], 0), []);
  assert.deepEqual(results(["lint", good, write("bad.uw", specs.misspelt)], 2).map(({ ruleId }) => ruleId), ["unknown-name"]);
});

test("scan points at the lines of the manifests, with errors and warnings apart", () => {
  const found = results(["scan", "tests/manifests/budget.yaml", "tests/manifests/dra-plugin-alone.yaml"], 1, { cwd: root });
  const budget = found.find((result) => placeOf(result)?.artifactLocation?.uri?.endsWith("budget.yaml"));
  assert.equal(budget?.level, "error");
  const lines = readFileSync(join(root, "tests/manifests/budget.yaml"), "utf8").split("\n");
  assert.match(lines[((budget && placeOf(budget)?.region?.startLine) ?? 0) - 1], /minAvailable/);
  assert.ok(found.some((result) => result.level === "warning"));
});
