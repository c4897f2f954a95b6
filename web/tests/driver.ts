/** Works the page as a user does, for the tests and the benchmark. */
import type { LaunchOptions, Locator, Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const ROOT = resolve(import.meta.dirname, "../..");
export const PAGE_FILE = resolve(ROOT, "build-web/index.html");
export const PAGE_URL = pathToFileURL(PAGE_FILE).href;
export const COMMAND = process.env.EFIL ?? resolve(ROOT, "build/efil");

export const launchOptions: LaunchOptions = {
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
};

export class Driver {
  readonly generation: Locator;
  readonly population: Locator;
  readonly alert: Locator;
  readonly board: Locator;

  constructor(readonly page: Page) {
    this.generation = page.locator("#generation");
    this.population = page.locator("#population");
    this.alert = page.getByRole("alert");
    this.board = page.locator("#board");
  }

  async ready(): Promise<void> {
    await this.page.locator("body:not([inert])").waitFor();
  }

  async visit(url = PAGE_URL): Promise<void> {
    await this.page.goto(url);
    await this.ready();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  press(name: string): Promise<void> {
    return this.button(name).click();
  }

  async panel(name: string): Promise<Locator> {
    const tab = this.page.getByRole("navigation").getByRole("button", { name });
    if ((await tab.getAttribute("aria-expanded")) !== "true") await tab.click();
    return this.page.getByRole("complementary", { name });
  }

  /** Pastes text on the board, through the clipboard. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.board.focus();
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async openFile(name: string, buffer: Buffer, mimeType = ""): Promise<void> {
    await (await this.panel("Open")).getByLabel("Open a file").setInputFiles({ name, mimeType, buffer });
  }

  async drop(name: string, bytes: Buffer, type = ""): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(file.bytes)], file.name, { type: file.type }));
        return data;
      },
      { name, type, bytes: [...bytes] },
    );
    await this.board.dispatchEvent("drop", { dataTransfer });
  }

  async jump(generation: string): Promise<void> {
    await (await this.panel("Board")).getByLabel("Go to generation").fill(generation);
    await this.press("Go");
  }

  async download(button: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFile(await download.path());
  }

  /** The board on show, as a file of that format. */
  async saved(format = "rle"): Promise<Buffer> {
    await (await this.panel("Save")).getByLabel("Format").selectOption(format);
    return this.download("Save file");
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
