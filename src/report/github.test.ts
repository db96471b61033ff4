import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { project } from '../../test/support/cli.ts';
import { finding, HOSTILE, judgedCase, reportOf } from '../../test/support/sample-report.ts';
import { annotations, announceToGitHub } from './github.ts';
import { renderSummary } from './summary.ts';

const failing = (fields = {}, findings = [finding()]) => reportOf([judgedCase('quay', 'csm', { findings, ...fields })]);

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test('a failure or a doubt is an error on the scene, a warning a warning, and a waived fault nothing', () => {
  const findings = ['fail', 'inconclusive', 'warn', 'skipped'].map((verdict) => finding({ verdict }));
  const lines = annotations(failing({}, findings), '.');
  expect(lines.map((line) => line.split(' ')[0])).toEqual(['::error', '::error', '::warning']);
  expect(lines[0]).toBe(
    '::error file=scenes/quay.js,title=Detached shadow in quay/csm (truth/detachment)::The shadow starts 0.5 m from the crate.%0AWhat to do: Use a bias of about -0.0004.',
  );
});

test('names the file from the root of the checkout, and none for a URL or a file outside it', () => {
  expect(annotations(failing({ source: 'quay.js' }), '..')[0]).toMatch(/ file=[^/]+\/quay\.js,/);
  for (const source of ['http://localhost:5173/', '../quay.js']) {
    expect(annotations(failing({ source }), '.')[0]).not.toContain('file=');
  }
});

test("users' text adds no command and no property", () => {
  const report = reportOf([
    judgedCase(HOSTILE, 'csm', { source: 'a,line=9::b.js', findings: [finding({ message: HOSTILE, hint: '' })] }),
  ]);
  const [line, ...others] = annotations(report, '.');
  expect(others).toEqual([]);
  expect(line).not.toMatch(/\p{Cc}/u);
  const [, properties, message] = /^::error (.*?)::(.*)$/.exec(line);
  expect(properties.split(',').map((property) => property.split('=')[0])).toEqual(['file', 'title']);
  expect(decodeURIComponent(message)).toBe(HOSTILE.replace('\u001b', ' '));
});

test('counts the findings that GitHub would drop', () => {
  const lines = annotations(failing({}, Array(25).fill(finding())), '.');
  expect(lines).toHaveLength(10);
  expect(lines[9]).toContain('16 more findings');
});

test("appends to the step's summary, and prints only under GitHub Actions", async () => {
  const file = join(project({ 'step.md': 'earlier' }), 'step.md');
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  vi.stubEnv('GITHUB_STEP_SUMMARY', file).stubEnv('GITHUB_ACTIONS', '');
  await announceToGitHub(failing());
  expect(readFileSync(file, 'utf8')).toBe(`earlier\n${renderSummary(failing())}`);
  expect(log).not.toHaveBeenCalled();

  vi.stubEnv('GITHUB_STEP_SUMMARY', '').stubEnv('GITHUB_ACTIONS', 'true');
  await announceToGitHub(failing());
  expect(log).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/^::error /));
});

test('the faults of the losers in a comparison that passes are warnings', () => {
  expect(annotations({ ...failing(), comparisons: [], verdict: 'pass' }, '.')).toEqual([
    expect.stringMatching(/^::warning /),
  ]);
});
