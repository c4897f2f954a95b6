/** The browser, and ways to time what happens in it. */
import { chromium, type Locator } from "@playwright/test";
import { Driver, launchOptions } from "../tests/driver";

const REPEATS = Number(process.env.REPEATS ?? 3);

export const browser = await chromium.launch(launchOptions);

/** A first visit, in a window of a laptop's size. */
export async function visit<T>(measure: (efil: Driver) => Promise<T>): Promise<T> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
  const efil = new Driver(await context.newPage());
  await efil.visit();
  return measure(efil).finally(() => context.close());
}

export async function median(measure: (efil: Driver) => Promise<number>): Promise<string> {
  const times = [];
  for (let i = 0; i < REPEATS; i++) times.push(await visit(measure));
  return times.sort((a, b) => a - b)[REPEATS >> 1]?.toFixed(0) ?? "";
}

/** Milliseconds on the page's clock from pressing the buttons until an element's text matches; Infinity if too long. */
export async function timePress(buttons: Locator[], selector: string, pattern: RegExp, seconds = 30): Promise<number> {
  const elements = await Promise.all(buttons.map((button) => button.elementHandle()));
  const timing = buttons[0]?.page().evaluate(
    (wanted) =>
      new Promise<number>((done) => {
        const start = performance.now();
        setTimeout(done, 1000 * wanted.seconds, Infinity);
        new MutationObserver(() => {
          if (wanted.pattern.test(document.querySelector(wanted.selector)?.textContent ?? ""))
            done(performance.now() - start);
        }).observe(document.body, { subtree: true, childList: true, characterData: true });
        for (const element of wanted.elements) (element as HTMLElement).click();
      }),
    { elements, selector, pattern, seconds },
  );
  return timing ?? Infinity;
}
