import { expect, test } from 'vitest';
import { goldenCheck } from './check.ts';

const part = {
  files: ['quay.visibility.png'],
  shots: [{ view: 'quay', buffer: 'visibility', file: 'quay.visibility.png' }],
};

function grey(size, dimmed = 0, level = 0) {
  const data = new Uint8Array(size * size * 4).fill(255);
  for (let pixel = 0; pixel < dimmed; pixel++) data.fill(level, pixel * 4, pixel * 4 + 3);
  return { width: size, height: size, data };
}

const judge = (actual, three = '185') =>
  goldenCheck.judge(part, {
    evidence: { plan: {}, environment: { three, browser: 'Chrome/156' } },
    image: () => actual,
    baseline: { environment: { three: '185', browser: 'Chrome/156' }, files: part.files, image: () => grey(100) },
  });

test('a shadow that is only a tenth as dark still counts', () => {
  expect(judge(grey(100, 20, 229)).numbers['golden.diffRatio'].value).toBe(0.002);
});

test('a difference says when three changed', () => {
  expect(judge(grey(100, 20), '188').diagnoses['golden.diffRatio'][0].message).toMatch(/three from r185 to r188\.$/);
  expect(judge(grey(100, 20)).diagnoses['golden.diffRatio'][0].message).not.toMatch(/three/);
});

test('another resolution cannot be compared', () => {
  const { findings, numbers } = judge(grey(50));
  expect(findings).toMatchObject([{ rule: 'golden/size', verdict: 'inconclusive' }]);
  expect(numbers['golden.diffRatio'].value).toBeNull();
});

test('an approved view that has gone does not pass', () => {
  const baseline = { environment: {}, files: [...part.files, 'pier.shaded.png'], image: () => grey(10) };
  const { findings } = goldenCheck.judge(part, { evidence: { plan: {} }, image: () => grey(10), baseline });
  expect(findings).toMatchObject([{ verdict: 'inconclusive', message: expect.stringContaining('pier.shaded.png') }]);
});

const both = { shots: [{ view: 'quay', buffer: 'shaded', file: 'quay.shaded.png' }, ...part.shots] };
const judgeBoth = (changed, golden, cpu = 'x64') =>
  goldenCheck.judge(both, {
    evidence: { plan: { golden }, environment: { cpu } },
    image: (file) => grey(100, changed.test(file) ? 20 : 0),
    baseline: { environment: { cpu: 'x64' }, files: both.shots.map(({ file }) => file), image: () => grey(100) },
  });
const messageOf = ({ diagnoses }) => diagnoses['golden.diffRatio'][0].message;

test('a new colour is told from a new shadow, and a scene may gate on the shadow alone', () => {
  expect(messageOf(judgeBoth(/shaded/))).toContain('no shadow has changed');
  expect(messageOf(judgeBoth(/png/))).toContain('So does 0.2% of its shadow visibility');
  const ratioOf = (changed) => judgeBoth(changed, 'visibility').numbers['golden.diffRatio'].value;
  expect([ratioOf(/shaded/), ratioOf(/png/)]).toEqual([0, 0.002]);
});

test('a difference says when the architecture changed', () => {
  expect(messageOf(judgeBoth(/png/, undefined, 'arm64'))).toContain('the CPU from x64 to arm64');
  expect(messageOf(judgeBoth(/png/))).not.toContain('CPU');
});
