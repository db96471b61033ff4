import { expect, test } from 'vitest';
import { finding, HOSTILE, judgedCase, measured, reportOf } from '../../test/support/sample-report.ts';
import { renderSummary } from './summary.ts';

test('says what broke, where and what to do, before the table of cases', () => {
  const summary = renderSummary(
    reportOf(
      [
        judgedCase('field', 'csm', { numbers: { 'shadow.bytes': measured(2 ** 25, 'bytes') } }),
        judgedCase('quay', 'csm', {
          findings: [finding({ object: 'crate', light: 'sun', view: 'path', frame: 150, seconds: 2.5 })],
        }),
      ],
      { approveCommand: 'npx --no -- shadowcheck approve' },
    ),
  );
  expect(summary.split('\n\n')).toEqual([
    '## ❌ shadowcheck: 1 of 2 cases failed',
    'three r185 · WebGPURenderer · software adapter · 320×180',
    '### quay/csm, light sun',
    '- ❌ **Detached shadow** (truth/detachment)<br>The shadow starts 0.5 m from the crate.<br>Seen after 2.5 s.<br>**What to do:** Use a bias of about -0.0004.',
    'Causes and fixes, in the shadowcheck package: `docs/faults/detachment.md`',
    'If the new pictures and measurements are right:',
    '```sh\nnpx --no -- shadowcheck approve\n```',
    '<details><summary>2 cases</summary>',
    '| Case | Verdict | Shadow bytes |\n| --- | --- | --- |\n| quay/csm | ❌ fail |  |\n| field/csm | ✅ pass | 32 MiB |',
    '</details>\n',
  ]);
});

test('does not call a run passed when only its cases are', () => {
  const findings = [finding({ rule: 'shard/missing', verdict: 'inconclusive', message: 'Shard 2 is missing.' })];
  const summary = renderSummary(reportOf([judgedCase('quay', 'csm')], { findings }));
  expect(summary).toMatch(/^## ❔ shadowcheck: The run is inconclusive/);
  expect(summary).toContain('Shard 2 is missing.');
});

test("users' text adds no tag, line or mention", () => {
  const summaryWith = (text, hint) => {
    const findings = [finding({ message: text, hint, object: text })];
    return renderSummary(reportOf([judgedCase(text, text, { findings })]));
  };
  const markup = (summary) => summary.replace(/\\./g, '').match(/[<>|`*[\n]|@\w/g);
  expect(markup(summaryWith(HOSTILE, HOSTILE))).toEqual(markup(summaryWith('plain', 'with `code`')));
});

test("a hint's code stays code", () => {
  const findings = [finding({ hint: 'Set `a_b = 1` on *it*.' })];
  expect(renderSummary(reportOf([judgedCase('quay', 'csm', { findings })]))).toContain('Set `a_b = 1` on \\*it\\*.');
});

test('fits a pull request comment however much broke, and counts what it leaves out', () => {
  const findings = [finding({ message: '*'.repeat(5000) })];
  const summary = renderSummary(
    reportOf(Array.from({ length: 1000 }, (_, n) => judgedCase(`s${n}`, 'csm', { findings }))),
  );
  expect(summary.length).toBeLessThan(65_536);
  const shown = summary.match(/^- ❌/gm).length;
  expect(summary).toContain(`…and ${1000 - shown} more findings`);
  expect(summary).toContain(`…and ${1000 - summary.match(/^\| s\d/gm).length} more cases`);
});
