// The tool's own cost, as ratios from one run. Name parts to run only those: node bench/speed.js golden help
import { median } from 'simple-statistics';
import { inRepository, lastReport, printTable, sceneFrom, timedCli, timedNode } from './support/timed-cli.js';

const FIXTURES = ['lighting-lab', 'courtyard', 'city', 'field'].map((name) => inRepository(`fixtures/${name}.js`));
const WARM_UP_AND_ONE = '5';
const TINY = ['--size', '160x90'];

const seconds = (value) => `${value.toPrecision(3)} s`;
const row = (what, ours, other, target, unit = seconds) => [
  what,
  unit(ours),
  unit(other),
  `${(ours / other).toPrecision(3)}x`,
  target,
];

function bare(...args) {
  const result = timedNode([inRepository('bench/support/bare.js'), ...args]);
  if (result.code !== 0) throw new Error(result.output);
  return result.seconds;
}

function tenfold(what, argsAt, isMemoryFlat) {
  const [one, ten] = [1, 10].map((factor) => timedCli(['run', ...argsAt(factor), ...TINY]));
  const memory = row(
    `Ten times the ${what}: peak memory of the CLI`,
    ten.peakMiB,
    one.peakMiB,
    'flat',
    (value) => `${Math.round(value)} MiB`,
  );
  return [row(`Ten times the ${what}: time`, ten.seconds, one.seconds, '10x'), ...(isMemoryFlat ? [memory] : [])];
}

const small = (name = 'small') => sceneFrom(name, 'cases/stale-moving-caster.js', 'it.build(context, false)');

const PARTS = {
  golden() {
    const ours = timedCli(['run', ...FIXTURES, '--check', 'golden']).seconds;
    return [
      row(
        '`run --check golden` on four fixtures, against a bare script',
        ours,
        bare(WARM_UP_AND_ONE, 'all', ...FIXTURES),
        '1.25x',
      ),
    ];
  },
  all() {
    const scene = inRepository('fixtures/lighting-lab.js');
    const ours = timedCli(['run', scene]).seconds;
    return [
      row("All checks on the lighting lab, against a bare script's 60 frames", ours, bare('60', 'own', scene), '8x'),
      row('`report`, against the run that it judges again', timedCli(['report']).seconds, ours, '0.05x'),
    ];
  },
  help() {
    const typical = (args) => median(Array.from({ length: 15 }, () => timedNode(args).seconds));
    return [
      row(
        '`--help`, against `node -e 0`',
        typical([inRepository('bin/shadowcheck.js'), '--help']),
        typical(['-e', '0']),
        '3x',
      ),
    ];
  },
  reference() {
    timedCli(['run', inRepository('fixtures/city.js'), '--check', 'truth,trace', '--frames', '20']);
    const { numbers } = lastReport().cases[0];
    // CPU and GPU work overlap, so a frame takes at least the longer of the two.
    const frameMs = Math.max(numbers['frame.cpu.p50'].value, numbers['frame.gpu.p50'].value);
    return [
      row(
        'The reference for one view of the city, against one of its frames',
        numbers['truth.referenceTime'].value / 1000,
        frameMs / 1000,
        '20x',
      ),
    ];
  },
  casters() {
    const city = (factor) => sceneFrom('city', 'city-flight.js', `it.buildCityFlight({ buildings: ${5000 * factor} })`);
    return tenfold('casters (50,000)', (factor) => [city(factor), '--frames', '3', '--timeout', '600'], false);
  },
  frames: () => tenfold('frames (600)', (factor) => [small(), '--frames', `${60 * factor}`], true),
  cases() {
    const scenes = (factor) => Array.from({ length: 2 * factor }, (_, index) => small(`small-${index}`));
    return tenfold('cases (20)', (factor) => [...scenes(factor), '--frames', '5'], true);
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
printTable(
  ['What', 'Measured', 'Against', 'Ratio', 'Target'],
  chosen.flatMap((part) => PARTS[part]()),
);
