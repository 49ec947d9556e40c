import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as specs from "./specs.js";
import { example, launchBrowser, scratch, unwedge, write } from "./support.js";

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** Errors, console messages, and requests for anything but the page. @type {string[]} */
let problems = [];
let pages = 0;

before(async () => {
  browser = await launchBrowser();
  page = await browser.newPage();
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
});
after(() => browser.close());
beforeEach(() => {
  problems = [];
  return page.setViewportSize({ width: 1280, height: 800 });
});
afterEach(() => assert.deepEqual(problems, []));

/** @type {(args: string[], status?: number) => Promise<string>} */
async function open(args, status = 1) {
  const file = write(`report-${++pages}.html`, unwedge(["check", "--format", "html", ...args], status));
  const address = pathToFileURL(join(scratch, file)).href;
  await page.goto(address);
  await unfoldTraces();
  return address;
}

const unfoldTraces = () => page.locator("details:has(.viewer)").evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute("open", "")));

/** @param {string} selector */
const texts = (selector) => page.locator(selector).allTextContents();

/** The verdict of the result that is shown. */
const verdict = () => texts(".results > :visible > .title .badge");
const shownText = () => page.locator(".results").innerText();

/** The counter, the step, and each changed variable as its name, old value and new value. */
const position = () => texts(".counter, .details b, .changed dt, .changed del, .changed span");

/** @param {string} name */
const valueOf = (name) => page.locator(".state dt", { hasText: new RegExp(`^${name}$`) }).locator("+ dd span").textContent();

/** Follows a link of the list, and waits for its view. @param {string} text */
async function follow(text) {
  await page.locator("nav a", { hasText: text }).click();
  await page.locator("nav a[aria-current=true]", { hasText: text }).waitFor();
}

test("the KMM report opens at the point of no return, with the cycle and both orderings", async () => {
  await open([example("kmm-drain")]);
  assert.deepEqual(await texts(".cycle b"), ["unloader.unload", "plugin.delete", "configs.drop_label", "configs.drop_status"]);
  assert.deepEqual(await texts(".orderings li:first-child span"), ["modules.drop_spec", "configs.read"]);
  assert.deepEqual(await texts(".head b"), ["top level", "node", "modules", "config", "configs", "unloader"]);
  assert.match((await texts(".command code"))[0], /^kubectl label node/);
  assert.deepEqual(await position(), ["Step 2 of 6", "modules.drop_spec", "config.in_spec", "true", "false"]);
});

test("keys step through the trace and stop at its ends", async () => {
  await open([example("kmm-drain")]);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await position(), ["Step 3 of 6", "configs.read", "configs.saw_cordon", "false", "true"]);
  assert.equal(await valueOf("config.in_spec"), "false");
  for (let presses = 0; presses < 5; ++presses) await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await position(), ["Step 0 of 6", "The start"]);
  assert.equal(await valueOf("config.in_spec"), "true");
  await page.locator(".row[aria-current]").focus();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await position(), ["Step 6 of 6", "configs.start_unloader", "unloader.state", "Absent", "Running"]);
});

test("clicks step through either ordering", async () => {
  await open([example("kmm-drain")]);
  await page.locator(".actor", { hasText: /^cordon$/ }).click();
  assert.deepEqual(await position(), ["Step 1 of 6", "cordon", "node.cordoned", "false", "true"]);
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByRole("button", { name: "Lucky ordering" }).click();
  assert.deepEqual(await texts(".details b"), ["configs.read"]);
  assert.equal(await valueOf("config.in_spec"), "true");
  await page.locator(".orderings .lucky button").last().click();
  assert.equal(await valueOf("node.module_loaded"), "false");
  await page.locator(".orderings .bad button").last().click();
  assert.equal(await valueOf("node.module_loaded"), "true");
});

test("every result, finding and error has its place in one file", async () => {
  const files = [write("verdicts.uw", specs.verdicts), write("two.uw", specs.twoFindings), write("bad.uw", specs.misspelt)];
  const address = await open([...files, "--keep-going"], 2);
  assert.match((await texts(".card pre"))[0], /unknown name 'raedy'/);
  assert.deepEqual(await verdict(), ["violation"]);
  const expected = {
    "scenario ok": /Every property holds.*over 3 states.*never fired/s,
    "scenario dead_end": /Dead end.*waits for lit.*nothing can make it true/s,
    "scenario livelock": /undone by: flip/,
    "scenario starvation": /this loop can repeat for ever.*now and then: escape/s,
    "scenario unreachable": /No state satisfies/,
    "scenario invalid": /n would become 3/,
    "finding 2 of 2": /not_two can be broken/,
  };
  for (const [link, pattern] of Object.entries(expected)) {
    await follow(link);
    assert.match(await shownText(), pattern);
  }
  assert.doesNotMatch(await shownText(), /not_one can be broken|n would become 3/);
  await page.goto("about:blank");
  await page.goto(`${address}#4`);
  assert.deepEqual(await verdict(), ["livelock"]);
});

test("an unfinished check is not shown as a pass", async () => {
  await open([write("verdicts.uw", specs.verdicts), "--scenario", "ok", "--max-states", "1"], 3);
  assert.deepEqual(await verdict(), ["incomplete"]);
  assert.match(await shownText(), /This is not a pass/);
});

test("descriptions, names and paths stay text", async () => {
  // A story shows what stands between backticks as code.
  const tags = () => page.evaluate(() => [...document.querySelectorAll(":not(wbr, code)")].map((element) => element.localName));
  await open([write("plain.uw", specs.specWith("plain"))]);
  const plainTags = await tags();
  for (const text of specs.awkward) {
    await open([write(specs.awkwardPath, specs.specWith(text))]);
    assert.deepEqual(await tags(), plainTags);
    assert.equal(await page.title(), `deadlock: ${specs.awkwardPath}, scenario graph`);
    assert.deepEqual(await texts(".details b, .details p"), [specs.stepNamed(text), text]);
  }
  await open([specs.controlFile()]);
  assert.match((await texts(".details p"))[0], /^a\\x01\\x1b/);
});

test("15 lanes and 500 steps fit a phone, and the current step stays in sight", async () => {
  await page.setViewportSize({ width: 360, height: 700 });
  await open([write("relay.uw", specs.relay({ lanes: 15, steps: 500 }))]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.locator(".row[aria-current]").focus();
  for (const [key, count] of [["ArrowRight", "252"], ["End", "500"]]) {
    await page.keyboard.press(key);
    assert.equal(await valueOf("count"), count);
    const frame = await page.locator(".frame").boundingBox();
    const step = await page.locator("[aria-current] .actor").boundingBox();
    assert.ok(frame && step);
    assert.ok(step.x >= frame.x && step.x + step.width <= frame.x + frame.width);
    assert.ok(step.y >= frame.y && step.y + step.height <= frame.y + frame.height);
  }
});

test("the colours follow the reader's choice of light or dark", async () => {
  await open([example("kmm-drain")]);
  for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
    await page.emulateMedia({ colorScheme });
    const [background, text] = await page.evaluate(() => {
      const style = getComputedStyle(document.body);
      return [style.backgroundColor, style.color].map((colour) => Number(colour.match(/\d+/)));
    });
    assert.ok(colorScheme === "dark" ? text - background > 150 : background - text > 150);
  }
});

test("a page with several traces steps through the one in use", async () => {
  const files = [write("wrong.uw", specs.specWith("text")), write("verdicts.uw", specs.verdicts)];
  const file = write("failures.html", unwedge(["test", ...files, "--format", "html"], 1));
  await page.goto(pathToFileURL(join(scratch, file)).href);
  await unfoldTraces();
  assert.deepEqual(await texts(".counter"), ["Step 1 of 1", "Step 2 of 2"]);
  await page.locator(".row[aria-current]").last().focus();
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await texts(".counter"), ["Step 1 of 1", "Step 1 of 2"]);
});

test("without scripts, the page has the whole report, with the trace as text", async () => {
  const text = specs.awkward[0].replace("<!--", "</pre>");
  const address = await open([write("plain.uw", specs.specWith(text))]);
  const plain = await browser.newPage({ javaScriptEnabled: false });
  await plain.goto(address);
  assert.ok((await plain.locator(".viewer pre").innerText()).startsWith(`> 1. ${specs.stepNamed(text)}`));
  assert.match(await plain.locator("main").innerText(), /How it happens[^]*Workaround[^]*Wait cycle[^]*lucky ordering[^]*Reproduce/);
});
