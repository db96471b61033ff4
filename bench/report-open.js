// How long a report of 200 cases takes to open from the disk, beside one of a single case. Build first.
// node bench/report-open.js [folder of a finished run]
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { median } from 'simple-statistics';
import { launchBrowser } from '../dist/capture/browser/launch.js';
import { formatAmount } from '../dist/model/result/format-amount.js';
import { htmlReporter } from '../dist/report/html.js';
import { record } from './support/record.js';

const CASES = 200;
const TOPOLOGIES = 5;
const ROUNDS = 7;

const source = process.argv[2] ?? 'reports';
const original = JSON.parse(await readFile(join(source, 'report.json'), 'utf8'));
const folder = await mkdtemp(join(tmpdir(), 'shadowcheck-bench-'));

/** The run's cases over and over, each with its own copy of the pictures, so that the browser shares none. */
async function repeatedCase(index) {
  const model = original.cases[index % original.cases.length];
  const [scene, topology] = [`scene-${Math.floor(index / TOPOLOGIES)}`, `topology-${index % TOPOLOGIES}`];
  const id = `${scene}/${topology}`;
  for (const { file } of model.pictures) await cp(join(source, model.folder, file), join(folder, id, file));
  const audited = (original.audit?.entries ?? []).filter((entry) => entry.case === model.id);
  return {
    judged: { ...model, id, scene, topology, folder: id },
    audited: audited.map((entry) => ({ ...entry, case: id })),
  };
}

async function writePage(copies) {
  const shared = (original.audit?.entries ?? []).filter((entry) => !entry.case);
  const audit = { verdict: 'pass', entries: [...shared, ...copies.flatMap(({ audited }) => audited)] };
  const html = await htmlReporter.render({ ...original, audit, cases: copies.map(({ judged }) => judged) });
  const file = join(folder, `${copies.length}.html`);
  await writeFile(file, html);
  return { cases: copies.length, bytes: Buffer.byteLength(html), url: pathToFileURL(file).href, timesMs: [] };
}

/** From the start of navigation until the frame that shows the overview is done. */
async function openMs(browser, url) {
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(url);
  const elapsedMs = await page.evaluate(async () => {
    if (!document.querySelector('.tile')) throw new Error('The overview was not drawn.');
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    return performance.now();
  });
  await page.close();
  return elapsedMs;
}

const browser = await launchBrowser({ adapter: 'software' });
try {
  const copies = await Promise.all(Array.from({ length: CASES }, (_, index) => repeatedCase(index)));
  const pages = [await writePage(copies.slice(0, 1)), await writePage(copies)];
  for (let round = 0; round < ROUNDS; round++) {
    for (const page of pages) page.timesMs.push(await openMs(browser, page.url));
  }
  const rows = pages.map(({ cases, bytes, timesMs }) => [
    cases,
    formatAmount(bytes, 'bytes'),
    `${Math.round(median(timesMs))} ms`,
  ]);
  record(
    `${await browser.version()}, load average ${loadavg()[0].toFixed(1)}`,
    ['Cases', 'index.html', 'Opens in'],
    rows,
  );
} finally {
  await browser.close();
  await rm(folder, { recursive: true });
}
