import { expect, onTestFinished, test } from 'vitest';
import { asFiles, saveExamined } from '../../src/capture/save-examined.ts';
import { serveLiveReport } from '../../src/report/live-server.ts';
import { write } from '../support/cli.ts';
import {
  coloursOnStage,
  navigate,
  openPage,
  openReport,
  picture,
  press,
  textsOf,
  written,
} from '../support/report-page.ts';
import { finding, judgedCase, measured, reportOf } from '../support/sample-report.ts';
import { examined, isInSquare, sampleOf, slab } from '../support/truth-sample.ts';

const changed = finding({ rule: 'golden/changed', kind: 'golden' });
const open = async (cases, hash, pictures) => openReport(await written(reportOf(cases), pictures), hash);

test('faults come before changed pictures, and every object can be searched for', async () => {
  const overBudget = finding({ rule: 'trace/workload', kind: 'budget', budget: 'shadow.draws.mean ≤ 20' });
  const page = await open([
    judgedCase('a', 'csm', { findings: [changed, overBudget] }),
    judgedCase('b', 'csm', { findings: [finding({ object: 'crate', others: ['barrel', 'cart'] })] }),
  ]);
  expect(await textsOf(page, '.finding h3')).toEqual([
    'Budget violated: shadow.draws.mean ≤ 20',
    'Detached shadow',
    'Differs from the baseline',
  ]);
  expect(await textsOf(page, '.tiles h3')).toEqual(['b/csm', 'a/csm']);
  await page.type('[type=search]', 'cart');
  expect(await textsOf(page, '.whereabouts dd')).toEqual(['crate', 'barrel and cart']);
});

test('a finding links to its page of the manual, and Back returns to the finding', async () => {
  const findings = Array.from({ length: 20 }, (_, index) => finding({ message: `number ${index}` }));
  const page = await open([judgedCase('a', 'csm', { findings })]);
  await press(page, 'Show more');
  await (await page.$$('.manual-link'))[12].focus();
  const left = await page.evaluate(() => scrollY);
  await navigate(page, () => page.keyboard.press('Enter'));
  expect(await textsOf(page, 'h1')).toEqual(['Detached shadow (peter panning)']);
  await navigate(page, () => page.evaluate(() => history.back()));
  expect(left).toBeGreaterThan(1000);
  expect(await page.evaluate(() => [scrollY, document.activeElement.textContent])).toEqual([
    left,
    expect.stringContaining('number 12'),
  ]);
});

test("a copied link has no path of the sender's, and absent pictures are explained", async () => {
  const pictures = [picture('truth-overlay', 'view')];
  const page = await open([judgedCase('a', 'csm', { findings: [finding({ picture: pictures[0].file })], pictures })]);
  await page.waitForSelector('.lost-pictures::-p-text(unzip)', { visible: true });
  await navigate(page, () => page.click('.finding h3 a'));
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text });
  });
  await press(page, 'Copy link');
  expect(await page.evaluate(() => window.copied)).toBe('index.html#case=a/csm&finding=1');
});

test('a finding stands beside the view as it should look, and both zoom together', async () => {
  const pictures = ['actual', 'truth-overlay', 'expected'].map((role) => picture(role, 'view'));
  const judged = judgedCase('a', 'csm', { findings: [finding({ picture: 'truth-overlay.png' })], pictures });
  const colours = ['ff0000', '00ff00', '0000ff'];
  const files = Object.fromEntries(pictures.map(({ file }, at) => [`${judged.folder}/${file}`, colours[at]]));
  const page = await open([judged], '#case=a/csm', files);
  expect(await coloursOnStage(page, 0.25, 0.75)).toEqual(['00ff00', '0000ff']);
  await (await page.$$('.stage'))[1].click();
  expect(await page.$$('.stage.zoomed')).toHaveLength(2);
});

test('on a phone, plots fill the width, answer to touch and keys, and stay in step', async () => {
  const frames = [...Array(20).keys()];
  const times = { unit: 'ms', values: frames };
  const series = { 'frame.cpu': times, 'shadow.cpu': times };
  const cache = { frames: 20, lanes: [{ name: 'level 0', commits: [], staleFrames: [19] }] };
  const details = { trace: { frames, series, spikes: [], views: [], maps: [] }, cache };
  const page = await open([judgedCase('a', 'clipmap', { details })], '#case=a/clipmap');
  await page.setViewport({ width: 390, height: 800, hasTouch: true });
  await page.waitForFunction(() => Math.abs(document.querySelector('.u-over')?.clientWidth - 300) < 30);
  const reads = (text) => page.waitForSelector(`.readout::-p-text(${text})`, { timeout: 20_000 });

  await page.focus('.uplot');
  for (const key of ['End', '+', '+']) await page.keyboard.press(key);
  await reads('Frame 19: level 0: stale');
  await page.keyboard.press('ArrowLeft');
  await reads('frame 18: 18 ms');

  // Frames 15 to 19 are shown, in the plot that is made now too.
  await press(page, 'shadow times');
  await page.waitForFunction(() => document.querySelector('.u-over').clientWidth > 270);
  const { x, y, width } = await (await page.$('.u-over')).boundingBox();
  await page.touchscreen.tap(x + width * 0.3, y + 20);
  await reads('frame 16: 16 ms');
  await reads('Frame 16: no commit');
});

test('a finding opens on its shadow, and its pixels say why to a key and to a finger', async () => {
  // The second slab's shadow lies beyond the side of the map.
  const quads = [slab(), slab({ z: 3, half: 0.5 })];
  const sample = sampleOf({ quads, map: { half: 2, size: 64 }, rendered: (point) => Number(!isInSquare(point)) });
  const pictures = [picture('truth-overlay', 'v', 'v.truth-1.png'), picture('actual', 'v', 'v.picture.png')];
  const missing = finding({
    rule: 'truth/missing',
    kind: 'missing',
    light: 'sun',
    object: 'slab',
    picture: 'v.truth-1.png',
  });
  const judged = judgedCase('a', 'csm', { findings: [missing], pictures });
  const files = {};
  await saveExamined('v', asFiles(sample, await examined(sample), true), async (file, bytes) => {
    files[`${judged.folder}/${file}`] = bytes;
  });
  const page = await openReport(await written(reportOf([judged]), {}, files), '#case=a/csm');
  const reads = (text) => page.waitForSelector(`.pixel::-p-text(${text})`, { timeout: 20_000 });
  await reads('Receiver: ground, drawn lit. Blocker: slab. It is outside the shadow camera. Fault: missing.');
  expect(await textsOf(page, '[aria-label="Fit the picture"]')).toEqual(['2×']);

  await page.focus('.stage');
  await page.keyboard.down('Shift');
  for (let press = 0; press < 2; press++) await page.keyboard.press('ArrowUp');
  await page.keyboard.up('Shift');
  await reads('Blocker: none. Texel: about 6.3 cm, or 8 px at 1080p.');
  await page.keyboard.press('0');
  await (await page.$('.stage')).tap();
  await reads('drawn in shadow. Blocker: slab. Texel');

  await press(page, 'Slider');
  expect(await textsOf(page, 'figcaption p')).toEqual(['Left: actual of v', 'Right: truth-overlay of v']);
  await press(page, 'Texel size');
  const tintAt = (y) =>
    page.$eval('.tint', (canvas, y) => [...canvas.getContext('2d').getImageData(48, y, 1, 1).data].join(), y);
  expect([await tintAt(48), await tintAt(90)]).toEqual(['249,142,82,255', '224,64,251,255']);
  await press(page, 'Frustum');
  expect((await textsOf(page, 'figcaption p'))[0]).toContain('Casters outside: slab.');
});

test('on a phone, several scenes have a summary that fits, and one frame in 3,000 can be reached', async () => {
  const frames = [...Array(3000).keys()];
  const series = { 'shadow.draws': { unit: 'draws/frame', values: frames.map((frame) => (frame === 1507 ? 40 : 1)) } };
  const numbers = { 'shadow.bytes': measured(2 ** 25, 'bytes'), 'shadow.draws.mean': measured(12.345, 'draws/frame') };
  const details = { trace: { frames, series, spikes: [], views: [], maps: [] } };
  const page = await open([
    judgedCase('a', 'csm', { details, numbers }),
    judgedCase('b'.repeat(60), 'csm', { findings: [finding()] }),
  ]);
  await page.setViewport({ width: 390, height: 800, hasTouch: true });
  expect((await textsOf(page, '[aria-label=Summary] td')).slice(1)).toEqual([
    'Detached shadow',
    '',
    '',
    '✓a/csm',
    '',
    '12',
    '32 MiB',
  ]);
  expect(await page.$eval('.table', ({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);

  await navigate(page, () => page.click('a[href="#case=a/csm"]'));
  await page.waitForFunction(() => document.querySelector('.u-over').clientWidth > 270);
  const reads = (text) => page.waitForSelector(`.readout::-p-text(${text})`, { timeout: 20_000 });
  await (await page.$('.u-over')).tap();
  await reads('frame 1507: 40');
  await page.focus('.uplot');
  for (const [key, frame] of [
    ['ArrowLeft', 1492],
    ['ArrowLeft', 1477],
    ['s', 1507],
  ]) {
    await page.keyboard.press(key);
    await reads(`frame ${frame}:`);
  }
});

test('a live report keeps the picture in its place and at its zoom when the findings above it go', async () => {
  const pictures = [picture('actual', 'view')];
  const reportWith = (count) => {
    const findings = [...Array(count).fill(finding()), finding({ picture: 'actual.png' }), ...Array(9).fill(changed)];
    return reportOf([judgedCase('a', 'csm', { findings, pictures })]);
  };
  const file = `${reportWith(0).cases[0].folder}/actual.png`;
  const live = await serveLiveReport();
  onTestFinished(live.close);
  async function show(count, colour) {
    const folder = await written(reportWith(count), { [file]: colour });
    write(folder, 'shadowcheck-files.json', { schemaVersion: 1, files: [file] });
    await live.show(reportWith(count), folder);
  }
  await show(9, 'ff0000');
  const page = await openPage(live.url);
  await navigate(page, () => page.evaluate(() => location.assign('#case=a/csm&finding=10')));
  await page.click('.stage');
  const topOf = () => page.$eval('.stage.zoomed', (stage) => Math.round(stage.getBoundingClientRect().top));
  const top = await topOf();
  await show(3, '00ff00');
  await page.waitForFunction(() => document.querySelector('.stage img[src$="?2"]')?.complete);
  expect([await topOf(), await coloursOnStage(page, 0.5)]).toEqual([top, ['00ff00']]);
});
