import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'puppeteer-core';
import { afterAll, beforeAll, expect } from 'vitest';
import { launchBrowser } from '../../../dist/capture/browser/launch.js';
import { captureCase } from '../../../dist/capture/capture-case.js';
import { freshPages } from '../../../dist/capture/fresh-pages.js';
import { resourcesCheck } from '../../../src/checks/resources/check.ts';
import { traceCheck } from '../../../src/checks/trace/check.ts';
import { project, threeFolder } from '../../support/cli.ts';

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser({ adapter: 'software' });
});
afterAll(() => browser.close());

/** Captures and judges `trace` and `resources` of a scene module's text, in the one browser of the test file. */
export async function measure(scene, { revision = '185', ...plan } = {}) {
  const directory = project({ 'scene.js': scene });
  const whole = {
    id: 'scene',
    scene: 'scene',
    topology: 'as-authored',
    source: { kind: 'module', path: join(directory, 'scene.js') },
    topologyPlan: { kind: 'as-authored' },
    target: { width: 32, height: 18, dpr: 1, refreshHz: 60 },
    views: {},
    checks: ['trace', 'resources'],
    frames: 2,
    warmupFrames: 3,
    seed: 1,
    adapter: 'software',
    threePath: realpathSync(threeFolder(revision)),
    timeoutSeconds: 300,
    ...plan,
  };
  const evidence = await captureCase(() => freshPages(browser, whole), whole, { directory });
  expect(evidence.problems).toEqual([]);
  const context = { evidence, profile: null, waived: () => false };
  const [trace, resources] = [traceCheck, resourcesCheck].map(
    (check) => evidence.parts[check.id] && check.judge(check.schema.parse(evidence.parts[check.id]), context),
  );
  return { directory, trace, resources, values: valuesOf({ ...trace?.numbers, ...resources?.numbers }) };
}

export const valuesOf = (numbers) => Object.fromEntries(Object.entries(numbers).map(([id, { value }]) => [id, value]));
