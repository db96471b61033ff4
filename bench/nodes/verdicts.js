// What shadowcheck's own checks find under each node, in a flight over 5,000 buildings and in the lighting lab.
import { mkdir, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { authored, run } from '../../dist/index.js';

const KINDS = { csm: 'csm', clipmap: 'clipmap', atlas: 'cascade-atlas' };
const PLACES = {
  city: { file: 'city-flight.js', metres: 500, checks: ['truth', 'shimmer', 'resources'] },
  lab: { file: 'lighting-lab.js', metres: 20, checks: ['truth'] },
};

/** Returns the function that gives a metric's figure in a place, for each kind. */
export async function runChecks({ adapter, size, browser, out }) {
  const [topologies, scenes] = [{}, {}];
  for (const [place, { file, metres, checks }] of Object.entries(PLACES)) {
    for (const [name, kind] of Object.entries(KINDS)) {
      topologies[`${place}-${name}`] = { kind, mapSize: authored(1024), distance: authored(metres) };
    }
    const source = fileURLToPath(new URL(`../../fixtures/${file}`, import.meta.url));
    scenes[place] = { source, checks, frames: 2, topologies: Object.keys(KINDS).map((name) => `${place}-${name}`) };
  }
  const config = join(out, 'shadowcheck.config.json');
  await mkdir(out, { recursive: true });
  await writeFile(config, JSON.stringify({ topologies, scenes }));
  const workers = Math.ceil(availableParallelism() / 3);
  const { cases } = await run({ config, out: join(out, 'report'), adapter, size, browser, workers, three: ['186'] });
  return (place, metric, unit = 1) => {
    const figureOf = (name) => cases.find(({ topology }) => topology === `${place}-${name}`).numbers[metric].value;
    return Object.fromEntries(Object.keys(KINDS).map((name) => [name, figureOf(name) / unit]));
  };
}
