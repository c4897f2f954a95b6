/**
 * Each feature on a small board, a large one and one of ten times its cells, beside the command on one core. The page's
 * times are taken from outside, so each holds some tens of milliseconds of driving the browser.
 */
import type { Locator } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { COMMAND, type Driver } from "../tests/driver";
import { visit } from "./timing";

const LONGEST_MS = 120_000;
const SEED = process.env.EFIL_SEED ?? "1";

const scratch = mkdtempSync(join(tmpdir(), "efil-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

function command(words: string, ...files: string[]): void {
  execFileSync(COMMAND, [...words.split(" "), ...files], { cwd: scratch, stdio: "ignore" });
}

function soup(options: string, age: number, name = "board.rle"): string {
  command(`soup ${options} --seed ${SEED} -o ${name}`);
  command(`step -n ${age} ${name} -o ${name}`);
  return join(scratch, name);
}

async function time(work: () => unknown): Promise<string> {
  const start = performance.now();
  await work();
  return `${(performance.now() - start).toFixed(0)} ms`;
}

/** Waits in the page, since a locator's own waiting looks less and less often. */
async function until(efil: Driver, selector: string, pattern: RegExp): Promise<void> {
  await efil.page.waitForFunction(
    (wanted) => [...document.querySelectorAll(wanted.selector)].some((one) => wanted.pattern.test(one.textContent)),
    { selector, pattern },
  );
}

async function untilChanged(efil: Driver, shown: Locator, act: () => Promise<unknown>): Promise<void> {
  const [element, before] = [await shown.elementHandle(), await shown.textContent()];
  await act();
  await efil.page.waitForFunction((was) => was.element.textContent !== was.before, { element, before });
}

const click = (efil: Driver, name: string): Promise<void> => efil.button(name).dispatchEvent("click");

/** What to time, the panel that it needs, what the user does, and the command that does the same. */
type Feature = [name: string, panel: string, act: (efil: Driver) => Promise<unknown>, words?: string];

function pressing(button: string, selector: string, pattern: RegExp): Feature[2] {
  return async (efil) => {
    await click(efil, button);
    await until(efil, selector, pattern);
  };
}

async function measure(title: string, file: string, features: Feature[]): Promise<void> {
  await visit(async (efil) => {
    efil.page.setDefaultTimeout(LONGEST_MS);
    const chooser = (await efil.panel("Open")).getByLabel("Open a file");
    const open: Feature[2] = () => untilChanged(efil, efil.population, () => chooser.setInputFiles(file));
    for (const [name, panel, act, words] of [["open", "Open", open, "step -n 0 --stats"] as Feature, ...features]) {
      await efil.panel(panel);
      const page = await time(() => act(efil));
      const beside = words ? `; the command ${await time(() => command(`${words} --threads 1`, file))}` : "";
      console.log(`${title}, ${name}: ${page}${beside}`);
    }
  });
}

async function drawCell({ page, board }: Driver): Promise<void> {
  const DOUBLINGS = 8;
  await board.focus();
  for (let i = 0; i < DOUBLINGS; i++) await page.keyboard.press("+");
  await page.mouse.click(400, 400);
}

const EDITING: Feature[] = [
  ["save RLE", "Save", (efil) => efil.download("Save file"), "convert -o out.rle"],
  ["save PNG", "Save", (efil) => efil.download("Save PNG"), "render -o out.png"],
  ["save GIF", "Save", (efil) => efil.download("Save GIF"), "render -n 100 -o out.gif"],
  ["step", "Save", pressing("Step forwards", "#generation", /[1-9]$/)],
  ["zoom in and draw", "Save", (efil) => untilChanged(efil, efil.population, () => drawCell(efil))],
  ["undo", "Save", (efil) => untilChanged(efil, efil.population, () => click(efil, "Undo"))],
  [
    "jump to 1,000",
    "Board",
    (efil) => untilChanged(efil, efil.generation, () => efil.jump("1000")),
    "step -n 1000 --stats",
  ],
];

const ANSWER: Feature[2] = (efil) => until(efil, "#answer", /./);

function contest(cases: number): string {
  const cells = (i: number): string => `${i % 3} ${(i >> 2) % 4}\n3 ${(i >> 4) % 4}\n`;
  const path = join(scratch, "contest.in");
  writeFileSync(path, `${Array.from({ length: cases }, (_, i) => `4 4\n2\n${cells(i)}`).join("")}0 0\n`);
  return path;
}

export async function forwards(): Promise<void> {
  for (const side of [100, 2000, 6400])
    for (const surface of ["torus", "plane"])
      await measure(`${side}x${side} ${surface}`, soup(`--size ${side} --${surface}`, 0), EDITING);
  for (const side of [8, 1000, 3200])
    await measure(`${side}x${side} kata`, soup(`--size ${side} --to grid`, 0, "kata.txt"), [
      ["answer, once open", "Open", ANSWER, "step"],
    ]);
  for (const side of [16, 128, 400])
    await measure(`${side}x${side} soup`, soup(`--size ${side} --plane`, 0), [
      ["identify", "Board", (efil) => until(efil, ".result strong", /^(?!Finding)/), "identify"],
      ["census", "Board", pressing("List what it turns into", ".objects td", /./), "census"],
    ]);
}

export async function backwards(): Promise<void> {
  for (const cases of [2, 10_000, 100_000])
    await measure(`${cases} contest cases`, contest(cases), [["answer, once open", "Open", ANSWER, "count"]]);
  for (const size of ["6x6", "12x12", "12x120"])
    await measure(`${size} bounded`, soup(`--size ${size} --bounded --density 0.35`, 1), [
      ["count", "Parents", pressing("Count exactly", ".result p", /exact/), "count"],
      ["heat map", "Parents", pressing("Heat map", ".legend", /./), "count --cells"],
      ["list", "Parents", pressing("Leaf through", ".pager", /Parent 1/), "back --limit 16"],
    ]);
  for (const size of ["6x6", "24x24", "24x240"])
    await measure(`${size} bounded`, soup(`--size ${size} --bounded --density 0.35`, 1), [
      ["estimate", "Parents", pressing("Estimate", ".result strong", /parent/), "count --estimate"],
    ]);
  for (const side of [20, 128, 400])
    await measure(`${side}x${side} torus`, soup(`--size ${side} --torus --density 0.35`, 8), [
      [
        "step back",
        "Parents",
        (efil) => untilChanged(efil, efil.generation, () => click(efil, "Step into the past")),
        "back",
      ],
    ]);
  for (const side of [20, 200, 640])
    await measure(`${side}x${side} crowded`, soup(`--size ${side} --plane --density 0.75`, 0), [
      ["decide", "Parents", pressing("Decide", ".result strong", /Eden/), "eden"],
    ]);
}
