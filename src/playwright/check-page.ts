import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { OLDEST_CHROME } from '../capture/browser/launch.ts';
import { captureCase } from '../capture/capture-case.ts';
import { authored } from '../model/config/helpers.ts';
import { pathText } from '../model/config/issues.ts';
import type { CheckId } from '../model/config/plan.ts';
import type { Config, SceneConfig } from '../model/config/schema.ts';
import { suggest } from '../model/config/suggest.ts';
import { UnavailableError, UsageError } from '../model/errors.ts';
import { evidenceFolder } from '../model/evidence/manifest.ts';
import type { Report } from '../model/result/report.ts';
import { progressDisplay } from '../report/terminal/progress.ts';
import type { RunOptions } from '../run/options.ts';
import { conclude } from '../run/pipeline/conclude.ts';
import { capturedRun, prepareRun } from '../run/pipeline/run.ts';
import { RunProgress } from '../run/pipeline/run-progress.ts';
import { writeEvidence } from '../store/evidence.ts';
import { withScratch } from '../store/scratch.ts';
import { livePages } from './live-pages.ts';
import { secretsOfTest } from './test-secrets.ts';
import { isChromium, worker } from './watch-shadows.ts';

const SCENE_KEYS = [
  'checks',
  'views',
  'path',
  'scene',
  'camera',
  'frames',
  'warmupFrames',
  'sustainSeconds',
  'timeoutSeconds',
] as const;
const GATE_KEYS = ['budgets', 'waivers', 'profile', 'quantities'] as const;

/** The keys of a config that apply to a page as it is, with the same meaning. */
export interface ShadowCheckOptions
  extends Pick<SceneConfig, (typeof SCENE_KEYS)[number]>,
    Pick<Config, (typeof GATE_KEYS)[number]> {
  /** The folder of known faults and approved measurements. Default `baselines`. */
  baselines?: string;
}

/** The app's time passes during the checks, so those that judge what it shows now come first. */
const LIVE_CHECKS: CheckId[] = ['truth', 'contact', 'rules', 'shimmer', 'trace', 'resources', 'lifecycle'];

const LAUNCH_HINT =
  "Add this to `use` of the Chromium project in playwright.config, with the function from 'shadowcheck/playwright':\n  launchOptions: webgpuLaunchOptions(),";

const LACKS_WEBGPU = '(async () => isSecureContext && !(await navigator.gpu?.requestAdapter()))()';

const pick = (options: object, keys: readonly string[]): object =>
  Object.fromEntries(Object.entries(options).filter(([key]) => keys.includes(key)));

/** Refuses a page that cannot be borrowed. */
async function describePage(page: Page): Promise<{ size: string; dpr: number; version: string }> {
  if (typeof page?.goto !== 'function') throw new UsageError('toPassShadowCheck() takes a page: expect(page).');
  if (!isChromium(page.context()))
    throw new UnavailableError("toPassShadowCheck() needs Chromium. Add: test.skip(browserName !== 'chromium');");
  const { size, dpr, agent, isWatched } = await page.evaluate<{
    size: string;
    dpr: number;
    agent: string;
    isWatched: boolean;
  }>(
    "({ size: innerWidth + 'x' + innerHeight, dpr: devicePixelRatio, agent: navigator.userAgent, isWatched: '__SHADOWCHECK__' in window })",
  );
  const version = page.context().browser()?.version() ?? agent.split('Chrome/')[1];
  if (Number.parseInt(version, 10) < OLDEST_CHROME)
    throw new UnavailableError(`The browser is Chrome ${version}; shadowcheck needs ${OLDEST_CHROME} or later.`);
  if (isWatched) return { size, dpr, version: `Chrome/${version}` };
  throw new UsageError(
    "This page was loaded without shadowcheck's probes. Import `test` from 'shadowcheck/playwright' too, or add it to your own with mergeTests(). Give a context from elsewhere to watchShadows() before it loads the page.",
  );
}

/** Captures and judges the page as the scene `name`, and writes the reports to `out`. */
export async function checkPage(page: Page, options: ShadowCheckOptions, name: string, out: string): Promise<Report> {
  const known = [...SCENE_KEYS, ...GATE_KEYS, 'baselines'];
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown) throw new UsageError(`toPassShadowCheck() has no option "${unknown}". ${suggest(unknown, known)}`);
  const { size, dpr, version } = await describePage(page);
  const source = page.url().startsWith('http') ? page.url() : 'http://localhost/';
  const configObject = {
    ...pick(options, GATE_KEYS),
    target: { dpr: authored(dpr, "the page's") },
    scenes: { [name]: { ...pick(options, SCENE_KEYS), source } },
  };
  const flags: RunOptions = { configObject, size, out, baselines: options.baselines, adapter: worker.adapter };
  const manifest = await prepareRun('run', flags).catch((error) => {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(
      error.message.replaceAll(`${pathText(['scenes', name])}.`, '').replace(/^config:/gm, 'toPassShadowCheck():'),
    );
  });

  const [planned] = manifest.cases;
  const { plan } = planned;
  if (plan.source.kind === 'url') plan.source.secrets = await secretsOfTest(page);
  // Without a viewport the window cannot be resized and put back.
  const possible = LIVE_CHECKS.filter((check) => check !== 'lifecycle' || page.viewportSize());
  const skipped = plan.checks.filter((check) => !possible.includes(check));
  const skipNote = `Skipped ${skipped.join(', ')}: only \`shadowcheck run\` has the fresh page for that.`;
  plan.checks = possible.filter((check) => plan.checks.includes(check));
  if (plan.checks.length === 0) throw new UsageError(`Nothing was checked. ${skipNote}`);

  return withScratch(async (scratch) => {
    const directory = join(scratch, evidenceFolder(planned));
    // Plain lines: Playwright's own reporter redraws the terminal.
    const progress = new RunProgress(progressDisplay(process.stderr, false).update);
    progress.begin([{ plan, visits: [plan] }]);
    const onProgress = progress.beginVisit(plan);
    const evidence = await captureCase(() => livePages(page, plan, version), plan, { directory, onProgress });
    // Without the launch options three falls back in silence, and the verdict would be of another renderer.
    if (evidence.environment?.renderer === 'webgl-fallback' && (await page.evaluate(LACKS_WEBGPU)))
      throw new UnavailableError(`This browser has no WebGPU, so the app fell back to WebGL 2.\n${LAUNCH_HINT}`);
    if (skipped.length > 0) evidence.notes.push(skipNote);
    for (const problem of evidence.problems) if (problem.kind === 'no-webgpu') problem.hint = LAUNCH_HINT;
    writeEvidence(directory, manifest.fingerprint, evidence);
    return conclude(capturedRun(manifest, scratch), flags);
  });
}
