// Writes docs/report.png. Run it through scripts/screenshot.

import { join } from "node:path";
import { launchBrowser, root, unwedge } from "./support.js";

const width = 1280;
const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width, height: 900 } });
await page.setContent(unwedge(["check", "scenarios/kmm-drain.uw", "--format", "html"], 1, { cwd: root }));
const lanes = await page.locator(".card:has(.stage)").boundingBox();
if (!lanes) throw new Error("the report has no lanes");
const clip = { x: 0, y: 0, width, height: lanes.y + lanes.height + 15 };
await page.screenshot({ path: join(root, "docs/report.png"), fullPage: true, clip });
await browser.close();
