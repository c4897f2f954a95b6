/**
 * Times the page in headless Chromium, opened from disk. Arguments choose rows: ready, soup, jumps, words, stop, forwards,
 * backwards.
 */
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { PAGE_FILE, type Driver } from "../tests/driver";
import { backwards, forwards } from "./features";
import { browser, median, timePress, visit } from "./timing";

const GOLLY = "/usr/share/golly/Patterns";
const JUMPS = [
  ["Life/Signal-Circuitry/Turing-Machine-3-state.rle", 24],
  ["HashLife/unlimited-novelty.mc", 15],
  ["HashLife/metacatacryst.mc", 22],
  ["Life/Methuselahs/lidka-predecessor.rle", 15],
  ["HashLife/catacryst.mc", 19],
  ["HashLife/metacatacryst.mc", 30],
  ["HashLife/unlimited-novelty.mc", 19],
] as const;
const WORDS = ["maple", "Quick", "ZEBRA", "night", "frost"];
const WORD_DEPTH = 12;
const WORD_SECONDS = 10;

async function ready(): Promise<void> {
  const time = await median(({ page }) =>
    page.evaluate(() => performance.getEntriesByName("ready")[0]?.startTime ?? NaN),
  );
  console.log(`ready: ${time} ms, ${(statSync(PAGE_FILE).size / 1000).toFixed(0)} kB`);
}

/** A frame counts only if it shows a new generation. */
async function framesPerSecond(efil: Driver): Promise<string> {
  const rate = await efil.generation.evaluate(async (generation) => {
    const SECONDS = 3;
    const seen = new Set<string | null>();
    const end = (await new Promise(requestAnimationFrame)) + 1000 * SECONDS;
    while ((await new Promise(requestAnimationFrame)) <= end) seen.add(generation.textContent);
    return seen.size / SECONDS;
  });
  return rate.toFixed(1);
}

function soup(): Promise<void> {
  return visit(async (efil) => {
    await (await efil.panel("Gallery")).getByRole("button", { name: "2048" }).click();
    await efil.button("Pause").waitFor();
    console.log(`2048x2048 soup, whole: ${await framesPerSecond(efil)} frames a second`);
    await efil.press("Zoom in");
    await efil.press("Zoom in");
    console.log(`2048x2048 soup, a cell a pixel: ${await framesPerSecond(efil)} frames a second`);
  });
}

async function jumps(): Promise<void> {
  for (const [path, exponent] of JUMPS) {
    const time = await median(async (efil) => {
      const before = await efil.population.innerText();
      await efil.openFile(basename(path), readFileSync(`${GOLLY}/${path}`));
      await efil.population.filter({ hasNotText: new RegExp(`^${before}$`) }).waitFor();
      await (await efil.panel("Board")).getByLabel("Go to generation").fill(`2^${exponent}`);
      return timePress([efil.button("Go")], "#generation", new RegExp(`^${(2 ** exponent).toLocaleString("en")}$`));
    });
    console.log(`${basename(path)} to 2^${exponent}: ${time} ms`);
  }
}

async function words(): Promise<void> {
  const deepEnough = new RegExp(`^(?!(${[...Array(WORD_DEPTH).keys()].join("|")})$)\\d`);
  for (const word of WORDS)
    await visit(async (efil) => {
      await efil.page.getByLabel("Word", { exact: true }).fill(word);
      const time = await timePress([efil.button("Find its past")], "#depth", deepEnough, WORD_SECONDS);
      const depth = await efil.page.locator("#depth").innerText();
      console.log(`${word}: ${depth} back in ${Math.min(WORD_SECONDS, time / 1000).toFixed(1)} s`);
    });
}

async function stop(): Promise<void> {
  const time = await median(async (efil) => {
    await efil.openFile("seeds.rle", Buffer.from("x = 4, y = 3, rule = B2/S\n2obo$bo$ob2o!"));
    await efil.population.filter({ hasText: /^7$/ }).waitFor();
    await efil.jump("1e9");
    return timePress([efil.button("Stop"), efil.button("Step forwards")], "#generation", /^1$/);
  });
  console.log(`from stopping an endless jump to showing the next step: ${time} ms`);
}

const asked = process.argv.slice(2);
for (const [name, row] of Object.entries({ ready, soup, jumps, words, stop, forwards, backwards }))
  if (!asked.length || asked.includes(name)) await row();
await browser.close();
