import type { KeyInput, Page, Viewport } from 'puppeteer-core';
import type { AppStep } from '../../model/config/plan.ts';
import { messageOf } from '../../model/errors.ts';
import type { Problem } from '../../model/evidence/case.ts';
import { CaptureProblem } from '../step.ts';
import { type AppPage, wasReplaced } from './app-page.ts';
import { explained, hasGivenUp } from './readiness.ts';

/** As much of an element as is read here; Node's code has no DOM types. */
interface Clickable {
  disabled?: boolean;
  getBoundingClientRect(): { x: number; y: number; width: number; height: number };
  getRootNode(): { elementFromPoint(x: number, y: number): unknown };
  contains(other: unknown): boolean;
  scrollIntoView(options: object): void;
}

/** What keeps a user from seeing the element, or from clicking it. */
async function hindrance(page: Page, selector: string, mustTakeClicks: boolean): Promise<string | null> {
  const element = await page.$(selector);
  if (!element) return 'nothing matches the selector';
  if (!(await element.isVisible())) return 'the element is hidden';
  if (!mustTakeClicks) return null;
  return element.evaluate((node) => {
    const target = node as unknown as Clickable;
    if (target.disabled) return 'the element is disabled';
    target.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = target.getBoundingClientRect();
    const onTop = target.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
    return target.contains(onTop) ? null : 'another element covers it';
  });
}

const DRAG = { moves: 8, seconds: 0.5 };

/** Frames run on the way, since controls take up a move in the next one. */
async function drag(app: AppPage, { from, to }: Extract<AppStep, { drag: object }>['drag']): Promise<void> {
  const { mouse } = app.page;
  const { width, height } = app.page.viewport() as Viewport;
  const moveTo = (share: number): Promise<void> =>
    mouse.move(
      (from[0] + (to[0] - from[0]) * share) * (width - 1),
      (from[1] + (to[1] - from[1]) * share) * (height - 1),
    );
  await moveTo(0);
  await mouse.down();
  for (let move = 1; move <= DRAG.moves; move++) {
    await moveTo(move / DRAG.moves);
    await app.wait(DRAG.seconds / DRAG.moves);
  }
  await mouse.up();
}

const SCROLL = { turnsInAScreen: 5, secondsInATurn: 0.1, secondsToRest: 1 };

/** In short turns of the wheel, since apps cap each, and with time for a camera that eases after them. */
async function scroll(app: AppPage, screens: number): Promise<void> {
  const turns = Math.ceil(Math.abs(screens) * SCROLL.turnsInAScreen);
  for (let turn = 0; turn < turns; turn++) {
    await app.call('turnWheel', screens / turns);
    await app.wait(SCROLL.secondsInATurn);
  }
  await app.wait(SCROLL.secondsToRest);
}

async function perform(app: AppPage, step: AppStep, failure: (reason: string) => Problem): Promise<void> {
  const { page } = app;
  await app.comeToRest();
  if ('press' in step) return page.keyboard.press(step.press as KeyInput);
  if ('hold' in step) return page.keyboard.down(step.hold as KeyInput);
  if ('wait' in step) return app.wait(step.wait);
  if ('scroll' in step) return scroll(app, step.scroll);
  if ('drag' in step) return drag(app, step.drag);
  if ('evaluate' in step) {
    // Its promise may wait for a timer or a frame, which come only while we step.
    let isDone = false;
    const done = page.evaluate(step.evaluate).catch((error) => wasReplaced(error) || Promise.reject(error));
    const end = (): void => {
      isDone = true;
    };
    done.then(end, end);
    await app.until(() => (isDone ? null : failure('its promise never settled')));
    return void (await done);
  }
  const selector = 'click' in step ? step.click : step.waitFor;
  const attempt = async (): Promise<string | null> => {
    const reason = await hindrance(page, selector, 'click' in step);
    if (!reason && 'click' in step) await page.click(selector);
    return reason;
  };
  await app.until(async () => {
    const reason = await app.inAnyWindow(attempt);
    const problem = reason ? explained(failure(reason), app) : null;
    if (problem && hasGivenUp(app)) throw new CaptureProblem(problem);
    return problem;
  });
}

/** Runs the config's `steps`. Each waits, with the app running, until it can be done. */
export async function runSteps(app: AppPage, steps: AppStep[]): Promise<void> {
  for (const [index, step] of steps.entries()) {
    const failure = (reason: string): Problem => ({
      kind: 'scene',
      message: `Step ${index + 1} (${Object.keys(step)}) failed: ${reason}.`,
      hint: 'Correct `steps` in the config, or --click or --hold.',
    });
    await perform(app, step, failure).catch((error) => {
      throw error instanceof CaptureProblem ? error : new CaptureProblem(failure(messageOf(error).split('\n')[0]));
    });
    await app.disturb();
  }
}
