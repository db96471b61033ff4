import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { LABELLED } from '../../fixtures/labelled.js';
import { inRepository } from '../support/timed-cli.js';

/** Their lights have no plain map whose settings could be spoiled, their shadows are not drawn at the start, or their cameras have no field of view. */
const HAS_NO_PLAIN_MAP = /seam|atlas|clipmap|switched|split-screen|burnt|from-above/;
/** Many of our scenes are one set with a detail changed, and would weigh too much. */
const IS_SAME_SET = /every-frame|creeps|mipmapped|clear-floor|blob|hard-edges|sky-dome|post-processed/;
const IS_DISTINCT =
  /^(?!.*-repaired$)|^(acne-(double|in-a|front)|coarse-huge|detachment-(depth|thin)|missing-(fr|ies|joint|low|point|thin|vsm)|parity-(glass|opacity|blended))/;

const importing = (imports, built) => (options) =>
  `${imports}
  import { mutated } from ${JSON.stringify(inRepository('bench/mutants/mutate.js'))};
  export default async (context) => mutated(await ${built}, ${JSON.stringify(options)});`;

function ofFile(file) {
  const path = JSON.stringify(resolve(file));
  const name = basename(file).replace(/\.\w+$/, '');
  if (/\.(glb|gltf)$/.test(file)) {
    const imports = `import { loadGltf } from ${JSON.stringify(inRepository('src/page/sources/gltf/load.ts'))};
      import url from ${path};`;
    return { name, source: importing(imports, 'loadGltf(url, context, { notes: [], numbers: {} })') };
  }
  const text = readFileSync(file, 'utf8');
  if (!text.includes('function build(') || /^(shimmer|leak|budget)/.test(name)) return [];
  const source = importing(`import { build } from ${path};`, 'build(context, false)');
  return {
    name: `given-${name}`,
    only: /Renderer: webgl/.test(text) ? 'webgl' : /three\/tsl/.test(text) ? 'webgpu' : undefined,
    source,
  };
}

/** Our own good scenes, and those in `files`: models, and modules whose `build(context, false)` gives a good scene. */
export function goodScenes(files) {
  const own = LABELLED.filter(
    ({ name, kind, says }) => !kind && !says && IS_DISTINCT.test(name) && !IS_SAME_SET.test(name),
  );
  const mutate = `import { mutated } from ${JSON.stringify(inRepository('bench/mutants/mutate.js'))};`;
  return [
    ...own.map(({ name, only, source }) => ({
      name,
      only,
      source: (options) => mutate + source(`return mutated(built, ${JSON.stringify(options)});`),
    })),
    ...files.flatMap(ofFile),
  ].filter(({ name }) => !HAS_NO_PLAIN_MAP.test(name));
}
