// The TextMate grammar, run by the engine of VS Code.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { root } from "./support.js";

/** @param {string[]} parts */
const read = (...parts) => readFileSync(join(root, ...parts), "utf8");

const [{ path, scopeName }] = JSON.parse(read("editors/vscode/package.json")).contributes.grammars;
const source = read("editors/vscode", path);
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(source, path),
}).loadGrammar(scopeName);

/** Each piece of the text with its innermost scope, which is source.uw if no pattern took it. @param {string} text */
function scoped(text) {
  assert.ok(grammar);
  let stack = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex),
      scope: scopes[scopes.length - 1],
    }));
  });
}

/** @type {(text: string, scope: RegExp) => string[]} */
const pieces = (text, scope) => scoped(text).flatMap((piece) => (scope.test(piece.scope) ? [piece.text] : []));
/** @param {string} text */
const keywords = (text) => pieces(text, /^(keyword\.(?!operator)|storage\.|constant\.language\.boolean)/);

test("its keywords are the parser's", () => {
  // The lexer knows no keywords. They are the words that the parser's sources quote, but for these.
  const others = ["syntax", "misplaced", "state", "invalid", "incomplete"];
  const files = readdirSync(join(root, "src/language")).filter((name) => /^(parse.*\.cpp|verdict\.h)$/.test(name));
  const code = files.map((name) => read("src/language", name).replace(/\/\/.*/g, "")).join("");
  const words = [...new Set(code.match(/(?<=")[a-z]+(?=")/g))].filter((word) => !others.includes(word)).sort();
  /** @param {string} word */
  const isColoured = (word) =>
    [`${word} x`, `expect ${word}`, `x as ${word}()`, `xs.${word}(x, x)`].some((use) => keywords(use).includes(word));
  assert.deepEqual(words.filter((word) => !isColoured(word)), []);

  const quoted = JSON.stringify(JSON.parse(source).repository).replace(/\\\\./g, " ").match(/[a-z]+/g);
  assert.deepEqual([...new Set(quoted)].filter(isColoured).sort(), words);
});

test("a keyword that is used as a name is not coloured", () => {
  assert.deepEqual(keywords("var on = false step restart when pod.lock { check = true; max[0] = 1 }"),
    ["var", "false", "step", "when", "true"]);
  assert.deepEqual(keywords("p = Pod(timeout: 3s, ok) goal of: pod.exists && xs.exists(x, object.ready)"),
    ["goal", "exists"]);
  assert.deepEqual(pieces("remedy process reboot { step stop }", /^entity/), ["reboot", "stop"]);
});

test("comments, strings and numbers end where the lexer ends them", () => {
  assert.deepEqual(keywords('/* step a\nif */ import "a // \\" if // else'), ["import", "if"]);
  assert.deepEqual(pieces("/// told\n//// not told", /documentation/), ["/// told"]);
  assert.deepEqual(pieces("after 1m30s..1.5h + v2 * 0..5µs", /numeric/), ["1m30s", "1.5h", "0", "5µs"]);
});

test("only punctuation is left over in the examples", () => {
  for (const name of readdirSync(join(root, "examples")).filter((each) => each.endsWith(".uw"))) {
    assert.match(pieces(read("examples", name), /^source/).join(""), /^[\s{}()[\],;:.]+$/, name);
  }
});
