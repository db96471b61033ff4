import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { junitReporter } from '../../src/report/junit.ts';
import { seriesColour } from '../../src/report/viewer/plots/palette.ts';
import { coloursOnStage, navigate, openReport, picture, press, textsOf, written } from '../support/report-page.ts';
import { finding, HOSTILE, judgedCase, measured, reportOf } from '../support/sample-report.ts';

const [RED, GREEN, BLUE, WHITE] = ['ff0000', '00ff00', '0000ff', 'ffffff'];

const quay = judgedCase('quay', 'csm', {
  findings: [
    finding({ object: 'crate' }),
    finding({ rule: 'golden/diff', kind: 'golden', message: 'It changed.', picture: 'diff.png' }),
  ],
  pictures: [picture('actual', 'front'), picture('baseline', 'front'), picture('diff', 'front')],
  numbers: { 'shadow.bytes': measured(1024, 'bytes') },
  approveCommand: 'npx --no -- shadowcheck approve quay/csm',
});
const field = judgedCase('field', 'single', {
  findings: [finding({ rule: 'rules/redraw', kind: 'redraw', verdict: 'warn' })],
  pictures: [
    picture('shimmer-heat', 'pan', 'lost.png'),
    picture('shimmer-frame', 'pan', '0.png'),
    picture('shimmer-frame', 'pan', '1.png'),
  ],
});
const blank = judgedCase('field', 'csm', {
  findings: [finding({ rule: 'capture/blank', kind: 'setup', verdict: 'inconclusive' })],
});
const audit = {
  verdict: 'fail',
  entries: [
    {
      name: 'texel',
      label: 'Derived',
      value: 3,
      unit: 'm',
      source: 'the fit',
      formula: 'span / size',
      inputs: { span: 4, size: 2 },
      problem: 'It recomputes as 2.',
    },
  ],
};

let folder: string;
beforeAll(async () => {
  folder = await written(reportOf([judgedCase('lab', 'single'), field, blank, quay], { audit }), {
    [`${quay.folder}/baseline.png`]: RED,
    [`${quay.folder}/actual.png`]: GREEN,
    [`${quay.folder}/diff.png`]: BLUE,
    [`${field.folder}/0.png`]: RED,
    [`${field.folder}/1.png`]: GREEN,
  });
});

const rules = (page) => textsOf(page, '.finding code');
const tiles = (page) => page.$$eval('.tile', (all) => all.map((tile) => tile.ariaLabel));
const focused = (page) => page.evaluate(() => document.activeElement.textContent);

test('the overview puts failures first, and its filters narrow it and survive a reload', async () => {
  const page = await openReport(folder);
  expect(await textsOf(page, 'h1')).toEqual(['1 of 4 cases failed']);
  expect(await rules(page)).toEqual(['truth/detachment', 'golden/diff', 'capture/blank', 'rules/redraw']);
  expect(await tiles(page)).toEqual([
    'quay/csm: fail',
    'field/single: pass',
    'field/csm: inconclusive',
    'lab/single: pass',
  ]);

  await press(page, 'warn');
  expect([await rules(page), await tiles(page)]).toEqual([['rules/redraw'], ['field/single: pass']]);
  await press(page, 'all');
  await page.select('select', 'golden');
  expect([await rules(page), await tiles(page)]).toEqual([['golden/diff'], ['quay/csm: fail']]);
  await page.select('select', '');

  await page.type('[type=search]', 'CRATE quay');
  await page.reload();
  expect([await rules(page), await tiles(page)]).toEqual([['truth/detachment'], ['quay/csm: fail']]);
});

test('the keyboard reaches a finding, the next case, the search and the theme', async () => {
  const page = await openReport(folder);
  for (const key of 'jjjk') await page.keyboard.press(key);
  await navigate(page, () => page.keyboard.press('Enter'));
  expect(page.url()).toMatch(/#case=quay\/csm&finding=2$/);
  await navigate(page, () => page.keyboard.press(']'));
  expect(await textsOf(page, 'h1')).toEqual(['field/csm']);
  await navigate(page, () => page.keyboard.press('o'));

  const background = () => page.$eval('body', (body) => getComputedStyle(body).backgroundColor);
  const light = await background();
  await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'dark' }]);
  expect(await background()).not.toBe(light);
  await page.keyboard.press('t');
  expect(await background()).toBe(light);

  await page.reload();
  expect(await background()).toBe(light);

  await page.keyboard.type('/quay');
  for (const key of ['Escape', 'j']) await page.keyboard.press(key);
  expect(await page.$eval('[type=search]', (input) => input.value)).toBe('quay');
  expect(await focused(page)).toContain('Detached shadow');
});

test('a link opens at its finding, and a link to nothing says so', async () => {
  const page = await openReport(folder, '#case=quay/csm&finding=2');
  expect(await focused(page)).toContain('It changed.');
  expect(await textsOf(page, '.copyable pre')).toEqual([quay.approveCommand]);
  await navigate(page, () => page.evaluate(() => location.assign('#case=gone')));
  expect(await textsOf(page, 'h1')).toEqual(['Not in this report']);
});

test('the slider uncovers the actual picture over the baseline, and zoom shows whole pixels of both', async () => {
  const page = await openReport(folder, '#case=quay/csm');
  expect(await coloursOnStage(page, 0.5)).toEqual([BLUE]);
  await press(page, 'Slider');
  expect(await coloursOnStage(page, 0.4, 0.6)).toEqual([RED, GREEN]);

  const { x, y, width, height } = await (await page.$('.stage')).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.8, y + height / 2);
  await page.mouse.up();
  expect(await coloursOnStage(page, 0.75, 0.85)).toEqual([RED, GREEN]);
  await page.keyboard.press('Home');
  expect(await coloursOnStage(page, 0.1)).toEqual([GREEN]);

  // At 8x the corner's white pixel is half of the stage wide.
  for (let click = 0; click < 3; click++) await page.mouse.click(x + 3, y + 3);
  await press(page, 'Baseline');
  expect(await coloursOnStage(page, 0.4, 0.52)).toEqual([WHITE, RED]);
  await page.focus('.stage');
  await page.keyboard.press('ArrowRight');
  expect(await coloursOnStage(page, 0.3, 0.42)).toEqual([WHITE, RED]);
  await page.keyboard.press('0');
  expect(await coloursOnStage(page, 0.3)).toEqual([RED]);
});

test('a flipbook plays and steps, and a picture that was left behind is named', async () => {
  const page = await openReport(folder, '#case=field/single');
  await page.waitForSelector('.absent::-p-text(lost.png is missing)');
  await press(page, 'Flipbook');
  await page.waitForSelector('.layer:first-child.waiting');
  await page.focus('.playback input');
  for (const key of ['End', 'Home']) await page.keyboard.press(key);
  expect(await coloursOnStage(page, 0.5)).toEqual([RED]);
  await page.keyboard.press('ArrowRight');
  expect(await coloursOnStage(page, 0.5)).toEqual([GREEN]);
});

test('a commit is drawn under the draws that it caused, and the cursor reads both', async () => {
  const frames = [...Array(20).keys()];
  const series = { 'shadow.draws': { unit: 'draws/frame', values: frames.map((frame) => (frame === 15 ? 40 : 0)) } };
  const lanes = [{ name: 'level 0', commits: [{ frame: 15, reason: 'scroll', draws: 40 }] }];
  const details = { trace: { frames, series, spikes: [], views: [], maps: [] }, cache: { frames: 20, lanes } };
  const page = await openReport(
    await written(reportOf([judgedCase('city', 'clipmap', { details })])),
    '#case=city/clipmap',
  );
  await page.waitForFunction(() => document.querySelector('.u-over').clientWidth > 500);
  const [draws, commits] = await page.$$('.u-over');
  const [above, below] = [await draws.boundingBox(), await commits.boundingBox()];
  expect([below.x, below.width]).toEqual([above.x, above.width]);

  const x = above.x + (above.width * 15.5) / 20;
  const bar = await page.screenshot({ clip: { x, y: below.y + below.height - 6, width: 1, height: 1 } });
  expect(PNG.sync.read(Buffer.from(bar)).data.toString('hex', 0, 3)).toBe(seriesColour(0).slice(1));
  await page.mouse.move(x, above.y + 20);
  await page.waitForSelector('.readout::-p-text(Frame 15: level 0: scroll)');
  expect(await textsOf(page, '.readout')).toEqual(['frame 15: 40 draws/frame', 'Frame 15: level 0: scroll, 40 draws']);

  // A drag over the last quarter of one plot zooms both, so that frame 17 is at their middle.
  await page.mouse.down();
  await page.mouse.move(above.x + above.width - 1, above.y + 20);
  await page.mouse.up();
  await page.mouse.move(below.x + below.width * 0.5, below.y + 10);
  await page.waitForSelector('.readout::-p-text(Frame 17: no commit)');
  expect((await textsOf(page, '.readout'))[0]).toBe('frame 17: 0 draws/frame');
});

test('a comparison names its choice, and an upgrade lays one revision over the other', async () => {
  const bottleneck = { kind: 'update', evidence: 'most of the frame', remedy: 'cache it' };
  const numbers = { 'truth.errorRatio': measured(0.02, 'ratio'), 'compare.cost': measured(6858, 'draws/frame') };
  const candidates = [
    { case: quay.id, topology: 'csm', kind: 'csm', verdict: 'pass', numbers, bottleneck, reason: 'cheapest' },
  ];
  const comparison = {
    scene: 'quay',
    provenance: null,
    candidates,
    costMetric: 'compare.cost',
    recommended: 'csm',
    reason: 'It passes.',
    config: "topologies: ['csm']",
  };
  const [from, to] = [
    [field, '185'],
    [quay, '188'],
  ].map(([{ id, verdict }, three]) => ({ case: id, three, verdict }));
  const pixels = [{ file: 'actual.png', diffRatio: 1 }];
  const upgrade = {
    scene: 'quay',
    topology: 'csm',
    from,
    to,
    pixels,
    newFaults: [finding()],
    fixedFaults: [],
    numbers: [{ metric: 'shadow.bytes', unit: 'bytes', from: 2048, to: 1024 }],
  };
  const report = reportOf([field, quay], { comparisons: [comparison], upgrades: [upgrade] });
  const pictures = { [`${field.folder}/actual.png`]: RED, [`${quay.folder}/actual.png`]: GREEN };
  const page = await openReport(await written(report, pictures));
  expect(await textsOf(page, 'h1, td.number, pre')).toEqual(['quay: use csm', '2%', '6,858', comparison.config]);
  expect(await page.$$('.plot canvas')).toHaveLength(1);

  await navigate(page, () => page.click('a::-p-text(upgrades)'));
  expect(await textsOf(page, 'td.number')).toEqual(['100%', '1', '2 KiB', '1 KiB', '-50%']);
  await press(page, 'Slider');
  expect(await coloursOnStage(page, 0.4, 0.6)).toEqual([RED, GREEN]);
});

test('the audit leads with its problems, and gives a formula or provenance on demand', async () => {
  const page = await openReport(folder, '#page=audit');
  expect(await textsOf(page, 'h1, td.name')).toEqual(['1 number failed the audit', 'texel', 'shadow.bytes']);
  for (const summary of await page.$$('summary')) await summary.click();
  await page.waitForSelector('dd::-p-text(60 frames)');
  expect(await textsOf(page, 'main dd')).toEqual([
    'span / size',
    '4',
    '2',
    'software',
    '320x180 at DPR 1',
    'quay',
    '60 frames',
  ]);
  await press(page, 'Measured');
  expect(await textsOf(page, 'td.name')).toEqual(['shadow.bytes']);
});

test('nothing overflows a phone', async () => {
  const page = await openReport(folder);
  await page.setViewport({ width: 360, height: 700 });
  for (const hash of ['#page=overview', '#case=quay/csm', '#page=audit']) {
    await navigate(page, () => page.evaluate((to) => location.assign(to), hash));
    expect(await page.evaluate(() => document.documentElement.scrollWidth), hash).toBeLessThanOrEqual(360);
  }
});

test("users' text stays text in the page and in the XML", async () => {
  const file = 'a #?%20".png';
  const hostile = judgedCase(HOSTILE, HOSTILE, {
    findings: [finding({ message: HOSTILE, hint: HOSTILE, object: HOSTILE, picture: file })],
    pictures: [
      { ...picture('truth-overlay', HOSTILE, file), legend: [{ colour: 'red;background:url(x)', meaning: HOSTILE }] },
    ],
    notes: [HOSTILE],
  });
  const report = reportOf([hostile]);
  const page = await openReport(await written(report, { [`${hostile.folder}/${file}`]: BLUE }));
  expect(await textsOf(page, '.message, .whereabouts dd, .tiles h3')).toEqual([HOSTILE, HOSTILE, hostile.id]);
  await navigate(page, () => page.click('.tile'));
  expect(await textsOf(page, 'h1, .legend li, .notes li')).toEqual([hostile.id, HOSTILE, HOSTILE]);
  expect(await coloursOnStage(page, 0.5)).toEqual([BLUE]);
  expect(await page.evaluate(() => [window.owned, document.images.length, document.scripts.length])).toEqual([
    null,
    1,
    3,
  ]);

  const parsed = await page.evaluate((xml) => {
    const document = new DOMParser().parseFromString(xml, 'application/xml');
    const failure = document.querySelector('failure');
    return {
      tags: [...document.querySelectorAll('*')].map(({ tagName }) => tagName),
      message: failure.getAttribute('message'),
    };
  }, junitReporter.render(report));
  // XML has no way to write an escape character.
  expect(parsed).toEqual({
    tags: ['testsuites', 'testsuite', 'testcase', 'failure'],
    message: HOSTILE.replace('\u001b', ''),
  });
});
