// Every labelled fault, its repair and every awkward scene, under all checks with no config. Flags go to `run`.
import { readdirSync } from 'node:fs';
import { AWKWARD } from '../fixtures/faults/awkward.js';
import { FAULTS } from '../fixtures/faults/index.js';
import { describeMachine, record } from './support/record.js';
import { inRepository, lastReport, sceneFrom, timedCli } from './support/timed-cli.js';

const pair = (name, fixture, call) => [
  { kind: name.split('-')[0], isFaulty: true, file: sceneFrom(name, fixture, call(true)) },
  { kind: name.split('-')[0], isFaulty: false, file: sceneFrom(`${name}-repaired`, fixture, call(false)) },
];
const scenes = [
  ...readdirSync(inRepository('fixtures/cases')).flatMap((file) =>
    pair(file.replace('.js', ''), `cases/${file}`, (faulty) => `it.build(context, ${faulty})`),
  ),
  ...Object.keys(FAULTS).flatMap((name) =>
    pair(name, 'faults/index.js', (faulty) => `it.buildFault(context, '${name}', ${faulty})`),
  ),
  ...Object.keys(AWKWARD).map((name) => ({
    kind: 'awkward but right',
    isFaulty: false,
    file: sceneFrom(name, 'faults/awkward.js', `it.buildAwkward(context, '${name}')`),
  })),
];

timedCli(['run', ...scenes.map(({ file }) => file), ...process.argv.slice(2)]);
const { cases, environment } = lastReport();
for (const scene of scenes) {
  const { verdict, findings } = cases.find(
    (each) => each.scene.replace(/\.js$/, '') === scene.file.replace(/\.js$/, ''),
  );
  const isFound = findings.some((finding) => finding.verdict === 'fail' && finding.kind === scene.kind);
  scene.isRight = scene.isFaulty ? isFound : ['pass', 'warn'].includes(verdict);
  if (!scene.isRight)
    console.error(
      `${scene.file}: ${verdict}`,
      findings.map(({ rule, message }) => `${rule}: ${message}`),
    );
}

function tally(label, own) {
  const [faulty, sound] = [true, false].map((isFaulty) => own.filter((scene) => scene.isFaulty === isFaulty));
  const right = (some) => some.filter(({ isRight }) => isRight).length;
  return [label, `${right(faulty)} of ${faulty.length}`, `${sound.length - right(sound)} of ${sound.length}`];
}

const kinds = [...new Set(scenes.map(({ kind }) => kind))];
record(
  describeMachine(environment),
  ['Kind', 'Found, with that kind', 'False alarms'],
  [
    ...kinds.map((kind) =>
      tally(
        kind,
        scenes.filter((scene) => scene.kind === kind),
      ),
    ),
    tally('all', scenes),
  ],
);
process.exitCode = scenes.every(({ isRight }) => isRight) ? 0 : 1;
