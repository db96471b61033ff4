import { judgeRun } from '../../src/judge/judge-run.ts';
import { reportSchema } from '../../src/model/result/report.ts';
import { combineVerdicts } from '../../src/model/result/verdict.ts';
import { slug } from '../../src/model/slug.ts';

/** Text that would be markup, a command or a link in one report or another. */
export const HOSTILE =
  '</script><img src=x onerror="window.owned=1"><!-- ]]> &amp; `a` *b* [c](d) | @someone #1 %0A,x:y\n::error::z\u001b[31m';

export const finding = (fields = {}) => ({
  rule: 'truth/detachment',
  kind: 'detachment',
  verdict: 'fail',
  message: 'The shadow starts 0.5 m from the crate.',
  hint: 'Use a bias of about -0.0004.',
  ...fields,
});

export const measured = (value, unit) => ({ label: 'Measured', value, unit, source: 'the probe' });

const adapter = { type: 'software', vendor: '', architecture: '', description: '', features: [], limits: {} };
const environment = { three: '185', browser: 'Chrome', adapter, width: 320, height: 180, dpr: 1 };

export const judgedCase = (scene, topology, fields = {}) => ({
  id: `${scene}/${topology}`,
  scene,
  topology,
  kind: 'single',
  source: `scenes/${scene}.js`,
  verdict: combineVerdicts([{ verdict: 'pass' }, ...(fields.findings ?? [])]),
  environment,
  provenance: { device: 'software', resolution: '320x180', dpr: 1, scene, trace: '60 frames' },
  folder: `cases/${slug(scene)}.${slug(topology)}`,
  checks: [],
  numbers: {},
  budgets: [],
  findings: [],
  pictures: [],
  notes: [],
  details: {},
  ...fields,
});

/** A valid report of these cases, for tests of the reporters that need no capture. */
export const reportOf = (cases, { findings = [], ...fields } = {}) =>
  reportSchema.parse({
    schemaVersion: 1,
    shadowcheck: '0.1.0',
    capturedAt: '2026-01-02T03:04:05Z',
    environment,
    cases,
    ...judgeRun(cases, findings),
    ...fields,
  });
