import { test as base, expect } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { COMMAND, Driver, ROOT } from "./driver";

/** Every test starts from a first visit, and fails on any script error or request. */
export const test = base.extend<{ efil: Driver }>({
  efil: async ({ page, context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (!request.isNavigationRequest() && !/^(blob|data):/.test(request.url())) faults.push(request.url());
    });
    const efil = new Driver(page);
    await efil.visit();
    await use(efil);
    expect(faults).toEqual([]);
  },
});

export { expect };

export const GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n";

export const example = (name: string): string => readFileSync(resolve(ROOT, "examples", name), "utf8");

/** What the command writes, which is what the page is held to. */
export function commandBytes(words: string, input: string | Buffer = ""): Buffer {
  return execFileSync(COMMAND, words.split(" "), { input, stdio: "pipe", maxBuffer: 2 ** 28 });
}

export const command = (words: string, input?: string | Buffer): string => commandBytes(words, input).toString();

/** The live cells as rows, whatever the format, position or frame. */
export function shapeOf(file: string | Buffer): string {
  const points = command("convert --to life106", file)
    .split("\n")
    .filter((line) => /^-?\d/.test(line))
    .map((line) => line.split(" ").map(Number) as [number, number]);
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const rows = Array.from({ length: Math.max(...ys) - top + 1 }, () =>
    Array<string>(Math.max(...xs) - left + 1).fill("."),
  );
  for (const [x, y] of points) rows[y - top]?.splice(x - left, 1, "O");
  return rows.map((row) => row.join("")).join("/");
}

/** The middle of the cell that lies so many cells from the middle one of a tiny, fitted pattern of odd size. */
export async function pointAt(efil: Driver, x: number, y: number): Promise<[number, number]> {
  const cell = (await efil.page.getByRole("banner").innerText()).includes("plane") ? 30 : 60;
  const middle = await efil.board.evaluate((board) => {
    const { x, y, width, height } = board.getBoundingClientRect();
    const covered = (edge: string) => parseFloat(getComputedStyle(board).getPropertyValue(`--covered-${edge}`));
    return { x: x + width / 2, y: y + (height + covered("top") - covered("bottom")) / 2 };
  });
  return [middle.x + x * cell, middle.y + y * cell];
}

export async function drag(efil: Driver, from: [number, number], to: [number, number]): Promise<void> {
  await efil.page.mouse.move(...(await pointAt(efil, ...from)));
  await efil.page.mouse.down();
  await efil.page.mouse.move(...(await pointAt(efil, ...to)), { steps: 3 });
  await efil.page.mouse.up();
}

/** How many of the canvas's pixels have the colour of that style variable. */
export function pixelsOf(efil: Driver, variable: string): Promise<number> {
  return efil.board.evaluate((canvas: HTMLCanvasElement, name) => {
    const rgb = parseInt(getComputedStyle(canvas).getPropertyValue(name).slice(1), 16);
    const bytes = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? new Uint8Array();
    const view = new DataView(bytes.buffer);
    let count = 0;
    for (let i = 0; i < bytes.length; i += 4) if (view.getUint32(i) >>> 8 === rgb) count++;
    return count;
  }, variable);
}

export async function load(efil: Driver, text: string, population: number): Promise<void> {
  await efil.paste(text);
  await expect(efil.population).toHaveText(population.toLocaleString("en"));
}

/** Loads a board of the command's making. */
export async function loadSoup(efil: Driver, options: string): Promise<string> {
  const soup = command(`soup ${options} --to rle`);
  await load(efil, soup, populationOf(soup));
  return soup;
}

export function populationOf(file: string, generations = "0"): number {
  return Number(
    (JSON.parse(command(`step -n ${generations} --stats --json`, file)) as { population: string }).population,
  );
}
