// The tool's own cost, as ratios from one run.
//   node bench/speed.js [PART...] [MODEL.glb...] [--against BUILT_CHECKOUT] [--adapter hardware]
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { median } from 'simple-statistics';
import { record } from './support/record.js';
import { startNode } from './support/stopwatch.js';
import { inRepository, lastReport, sceneFrom, scratch, timedNode } from './support/timed-cli.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { against: { type: 'string' }, adapter: { type: 'string', default: 'software' } },
});
const isModel = (word) => /\.(glb|gltf)$/i.test(word);
const models = positionals.filter(isModel).map((file) => resolve(file));

const OURS = inRepository('bin/shadowcheck.js');
const LAB = inRepository('fixtures/lighting-lab.js');
const FIXTURES = ['lighting-lab', 'courtyard', 'city', 'field'].map((name) => inRepository(`fixtures/${name}.js`));
const WARM_UP_AND_ONE = '5';
const TINY = ['--size', '160x90'];
const FULL_HD = ['--size', '1920x1080'];

const amount = (value, unit) => (Number.isFinite(value) ? `${Number(value.toPrecision(3))}${unit}` : '');
const row = (what, ours, other, target) => [
  what,
  amount(ours.seconds, ' s'),
  amount(other.seconds, ' s'),
  amount(ours.seconds / other.seconds, 'x'),
  amount(ours.cpuSeconds / other.cpuSeconds, 'x'),
  target,
];

async function node(...args) {
  const result = await startNode(args).end();
  if (result.code !== 0) throw new Error(result.output);
  return result;
}

/** A run that gave up early would look fast. */
async function cli(args, bin = OURS) {
  const out = bin === OURS ? 'reports' : 'other-reports';
  const result = await startNode([bin, ...args, '--adapter', flags.adapter, '--timeout', '600', '--out', out]).end();
  if (result.code === 2 || /\bcapture\/(timeout|crash|no-webgpu)/.test(result.output)) throw new Error(result.output);
  return result;
}

const otherCommit = async (args) => (flags.against ? cli(args, resolve(flags.against, 'bin/shadowcheck.js')) : {});
const beside = async (what, args, target) =>
  row(flags.against ? `${what}, against the other commit` : what, await cli(args), await otherCommit(args), target);
const bare = (...args) => node(inRepository('bench/support/bare.js'), ...args);

async function tenfold(what, argsAt) {
  const [one, ten] = [await cli(['run', ...argsAt(1)]), await cli(['run', ...argsAt(10)])];
  const memory = [ten, one].map(({ treeMiB }) => amount(treeMiB, ' MiB'));
  return [
    row(`Ten times the ${what}`, ten, one, '10x'),
    ['The peak memory of all their processes', ...memory, amount(ten.treeMiB / one.treeMiB, 'x'), '', '10x'],
  ];
}

const small = (name = 'small') => sceneFrom(name, 'cases/stale-moving-caster.js', 'it.build(context, false)');

function labWithBias(bias) {
  const source = `import lab from ${JSON.stringify(LAB)};
    export default (context) => {
      const built = lab(context);
      built.scene.getObjectByProperty('isDirectionalLight', true).shadow.bias = ${bias};
      return built;
    };`;
  writeFileSync(join(scratch, 'biased.js'), source);
  return 'biased.js';
}

const PARTS = {
  async all() {
    const [ours, least] = [await cli(['run', LAB]), await bare('60', 'own', LAB)];
    return [
      row("All checks on the lighting lab, against a bare script's 60 frames", ours, least, '1.5x'),
      row('`report`, against the run that it judges again', await cli(['report']), ours, '0.05x'),
      ...(flags.against
        ? [row('Those checks at the other commit, against the bare script', await otherCommit(['run', LAB]), least, '')]
        : []),
    ];
  },
  async models() {
    const rows = [];
    for (const model of models) rows.push(await beside(`Default run of ${basename(model)}`, ['run', model], '0.5x'));
    return rows;
  },
  large: async () =>
    models.length > 0
      ? [await beside(`${basename(models[0])} at 1080p`, ['run', models[0], ...FULL_HD], '6 s on a GPU')]
      : [],
  async compare() {
    const args = ['compare', inRepository('fixtures/city-flight.js'), ...FULL_HD, '--three', '186'];
    return [await beside('`compare` of the city at 1080p', args, '60 s on a GPU')];
  },
  async watch() {
    const cold = await cli(['run', labWithBias(-0.02)]);
    const watch = startNode([OURS, 'run', 'biased.js', '--watch', '--adapter', flags.adapter]);
    await watch.until('Watching for changes');
    labWithBias(-0.0003);
    const [early, rest] = [await watch.until('So far'), await watch.until('Watching for changes')];
    watch.interrupt();
    await watch.end();
    const whole = { seconds: early.seconds + rest.seconds, cpuSeconds: early.cpuSeconds + rest.cpuSeconds };
    return [
      row('`--watch`, from saving a bias to the verdict on the first frames, against a cold run', early, cold, '0.25x'),
      row('The same, to the verdict of all checks', whole, cold, ''),
    ];
  },
  casters() {
    const city = (factor) => sceneFrom('city', 'city-flight.js', `it.buildCityFlight({ buildings: ${5000 * factor} })`);
    return tenfold('casters (50,000)', (factor) => [city(factor), '--frames', '3', ...TINY]);
  },
  frames: () => tenfold('frames (600)', (factor) => [small(), '--frames', `${60 * factor}`, ...TINY]),
  pixels: () => tenfold('pixels (1518x854)', (factor) => [small(), '--size', factor === 1 ? '480x270' : '1518x854']),
  cases() {
    const scenes = (factor) => Array.from({ length: 2 * factor }, (_, index) => small(`small-${index}`));
    return tenfold('cases (20)', (factor) => [...scenes(factor), '--frames', '5', ...TINY]);
  },
  async golden() {
    const [ours, least] = [
      await cli(['run', ...FIXTURES, '--check', 'golden']),
      await bare(WARM_UP_AND_ONE, 'all', ...FIXTURES),
    ];
    return [row('`run --check golden` on four fixtures, against a bare script', ours, least, '1.25x')];
  },
  help() {
    const typical = (args) => ({ seconds: median(Array.from({ length: 15 }, () => timedNode(args).seconds)) });
    return [row('`--help`, against `node -e 0`', typical([OURS, '--help']), typical(['-e', '0']), '3x')];
  },
  async reference() {
    await cli(['run', inRepository('fixtures/city.js'), '--check', 'truth,trace', '--frames', '20']);
    const { numbers } = lastReport().cases[0];
    // CPU and GPU work overlap, so a frame takes at least the longer of the two.
    const frame = { seconds: Math.max(numbers['frame.cpu.p50'].value, numbers['frame.gpu.p50'].value) / 1000 };
    const reference = { seconds: numbers['truth.referenceTime'].value / 1000 };
    return [row('The reference for one view of the city, against one of its frames', reference, frame, '20x')];
  },
};

const FOR_A_GPU = ['large', 'compare'];
const named = positionals.filter((word) => !isModel(word));
const unknown = named.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) throw new Error(`There is no part "${unknown}". The parts: ${Object.keys(PARTS).join(', ')}.`);
const usual = Object.keys(PARTS).filter((part) => FOR_A_GPU.includes(part) === (flags.adapter === 'hardware'));

const adapter = () =>
  flags.adapter === 'hardware' ? lastReport().cases[0].environment.adapter.description : 'the software adapter';
const machine = () => `${availableParallelism()} cores, with ${adapter()}`;
for (const part of named.length > 0 ? named : usual) {
  const rows = await PARTS[part]();
  if (rows.length > 0)
    record(machine(), ['What', 'Measured', 'Against', 'Ratio', 'Ratio of CPU time', 'Target'], rows, `speed ${part}`);
}
