import type { KeyInput } from 'puppeteer-core';
import type { AppPage } from './app-page.ts';

const MOST_CONTROLS = 3;
const MOST_SCREENS = 12;

/** Does what a visitor would on a page that shows nothing to check: starts it, or scrolls on. */
export class WayIn {
  private readonly app: AppPage;
  private readonly used: string[] = [];
  private screens = 0;

  constructor(app: AppPage) {
    this.app = app;
  }

  get note(): string | undefined {
    const deeds = this.used.map((label) => `used "${label}"`);
    if (this.screens > 0) deeds.push(`scrolled to screen ${this.screens + 1}`);
    if (deeds.length === 0) return undefined;
    return `The page showed nothing to check, so shadowcheck ${deeds.join(' and ')}.`;
  }

  /** False if there is nothing left to try. */
  async goOn(): Promise<boolean> {
    const isStuck = await this.app.inAnyWindow(async () => !(await this.act()));
    if (!isStuck) await this.app.disturb();
    return !isStuck;
  }

  private async act(): Promise<boolean> {
    const { app, used } = this;
    const { controls, screens } = await app.call('waysIn');
    const control = used.length < MOST_CONTROLS && controls.find(({ label }) => !used.includes(label));
    if (control) {
      used.push(control.label);
      await (control.key ? app.page.keyboard.press(control.key as KeyInput) : app.page.mouse.click(...control.point));
    } else if (this.screens < Math.min(screens, MOST_SCREENS)) await app.call('scrollTo', ++this.screens);
    else return false;
    return true;
  }
}
