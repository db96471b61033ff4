// Renders the manual's pictures from the fixtures. Build first. node scripts/pictures.js [name...]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inRepository, lastReport, sceneFrom, scratch, timedCli } from '../bench/support/timed-cli.js';
import { launchBrowser } from '../dist/capture/browser/launch.js';

/** A fixture, and a call of it after which `sun` is changed by a statement. `FAULTY` stands for true or false. */
const altered = (fixture, call, change) => [
  fixture,
  `{ const built = ${call}; const sun = built.scene.getObjectByProperty('isDirectionalLight', true); ${change}; return built; }`,
];
const caseOf = (name) => [`cases/${name}.js`, 'it.build(context, FAULTY)'];
const lab = (change) => altered('lighting-lab.js', 'it.default()', `if (FAULTY) ${change}`);

/** Shown faulty and repaired, side by side. */
const PAIRS = {
  acne: lab('Object.assign(sun.shadow, { bias: 0, normalBias: 0 })'),
  detachment: lab('sun.shadow.bias = -0.02'),
  coarse: lab(
    'Object.assign(sun.shadow.camera, { left: -200, right: 200, top: 200, bottom: -200 }) && sun.shadow.mapSize.set(1024, 1024) && (sun.shadow.normalBias = 0.5)',
  ),
  setup: lab('context.renderer.shadowMap.enabled = false'),
  missing: caseOf('missing-frustum-sides'),
  parity: caseOf('parity-opacity-cutout'),
  seam: caseOf('seam-csm-splits'),
  // A picture is of frame 0, so the crate moves while the scene warms up.
  stale: altered(
    'cases/stale-moving-caster.js',
    'it.build(context, FAULTY)',
    'const { update } = built; let calls = 0; built.update = () => update({ time: calls++ < 3 ? 0 : 1 })',
  ),
};

/** Shown as the report shows them: the fixture, its check, and what to take of the case's page. */
const FINDINGS = {
  report: [PAIRS.detachment, 'truth', 'body'],
  shimmer: [caseOf('shimmer-follow-camera'), 'shimmer'],
  golden: [altered('lighting-lab.js', 'it.default()', 'if (FAULTY) sun.position.x += 2'), 'golden'],
  leak: [caseOf('leak-replaced-light'), 'lifecycle'],
  budget: [['lighting-lab.js', 'it.default()'], 'resources'],
  redraw: [['rules/redraw.js', 'it.default()'], 'rules'],
  cache: [['cache/follower.js', "it.buildFollower(context, 'off-grid')"], 'cache'],
  presentation: [['presentation/producer.js', "it.buildProducer(context, 'silent')"], 'presentation'],
};

const wanted = process.argv.slice(2);
const chosen = (all) => Object.entries(all).filter(([name]) => wanted.length === 0 || wanted.includes(name));
const scene = (name, [fixture, call], isFaulty, check) => [
  name,
  { source: `./${sceneFrom(name, fixture, call.replaceAll('FAULTY', isFaulty))}`, checks: [check] },
];

function run(scenes, size) {
  const budgets = [{ label: 'Gated', metric: 'shadow.bytes', max: '4 MiB', why: 'it must fit a phone' }];
  writeFileSync(
    join(scratch, 'shadowcheck.config.json'),
    JSON.stringify({ scenes: Object.fromEntries(scenes), budgets }),
  );
  timedCli(['run', '--size', size, '--frames', '12', '--timeout', '300']);
  return Object.fromEntries(lastReport().cases.map((judged) => [judged.scene, judged]));
}

const browser = await launchBrowser({ adapter: 'software' });
async function save(name, file, selector, hash = '') {
  const page = await browser.newPage();
  await page.setViewport({ width: 1100, height: 800 });
  await page.goto(pathToFileURL(join(scratch, file)).href + hash, { waitUntil: 'networkidle0' });
  await (selector === 'body' ? page : await page.$(selector)).screenshot({
    path: inRepository(`docs/images/${name}.webp`),
    quality: 88,
  });
  await page.close();
}

try {
  const sides = ['Fault', 'Fixed'];
  const pairs = chosen(PAIRS).flatMap(([name, call]) =>
    sides.map((side) => scene(name + side, call, side === 'Fault', 'golden')),
  );
  const cases = pairs.length > 0 && run(pairs, '800x450');
  for (const [name] of chosen(PAIRS)) {
    const halves = sides.map(
      (side) => `<div style="flex: 1; min-width: 0">
      <b style="position: absolute; margin: 10px; padding: 3px 10px; border-radius: 5px; background: #000a">${side}</b>
      <img src="reports/${cases[name + side].folder}/default.shaded.png" style="display: block; width: 100%"></div>`,
    );
    writeFileSync(
      join(scratch, 'pair.html'),
      `<main style="display: flex; gap: 6px; color: #fff; font: 15px sans-serif">${halves.join('')}</main>`,
    );
    await save(name, 'pair.html', 'main');
  }

  const findings = chosen(FINDINGS);
  if (findings.some(([name]) => name === 'golden')) {
    run([scene('golden', FINDINGS.golden[0], false, 'golden')], '640x360');
    timedCli(['approve']);
  }
  const found =
    findings.length > 0 &&
    run(
      findings.map(([name, [call, check]]) => scene(name, call, true, check)),
      '640x360',
    );
  for (const [name, [, , selector = '.exhibit']] of findings)
    await save(name, 'reports/index.html', selector, `#case=${found[name].id}`);
} finally {
  await browser.close();
}
