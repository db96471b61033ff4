import { type Light, type Material, type Mesh, ShaderChunk } from 'three';
import { CSM } from 'three/addons/csm/CSM.js';
import * as shaderModule from 'three/addons/csm/CSMShader.js';
import { PageProblem } from '../runtime/page-problem.ts';
import { probeHost } from '../stage/stage.ts';
import { nameOf, shadowLightsOf } from '../three/scene-graph.ts';
import { fitCascades, plannedCascades } from './cascades.ts';
import { findDirectionalSun, inheritIntent, type KindContext, replaceSun } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

type Hook = Material['onBeforeCompile'];

const CHUNKS = ['lights_pars_begin', 'lights_fragment_begin'] as const;
// three's types declare it as a type alone.
const CSMShader: Record<(typeof CHUNKS)[number], string> = Reflect.get(shaderModule, 'CSMShader');
/** The addon overwrites these as it is constructed. */
const STOCK = { ...ShaderChunk };

/** An app keeps its own `ShaderChunk` to itself, so the addon's chunks go into each shader. Some hooks spell them out. */
const withCascades = (code: string): string =>
  CHUNKS.reduce(
    (text, name) =>
      text.includes(CSMShader[name])
        ? text
        : text.replace(STOCK[name], () => `#include <${name}>`).replace(`#include <${name}>`, () => CSMShader[name]),
    code,
  );

const readsSunsItself = (code: string): boolean => /directionalLights\s*\[/.test(code) && !code.includes('USE_CSM');

/** As `csm.setupMaterial`, which would drop a material's own hook. Returns what sets one up, unless it is already. */
function materialSetUp(csm: CSM, onUnfit: (material: Material) => void): (material: Material) => void {
  // All materials share the uniforms of this one, so the addon keeps none of them alive.
  const sample = {} as Material;
  const shared = { uniforms: {} };
  csm.setupMaterial(sample);
  (sample.onBeforeCompile as (shader: object) => void)(shared);
  const hooks = new WeakMap<Material, Hook>();
  return (material) => {
    if (hooks.get(material) === material.onBeforeCompile && material.defines?.USE_CSM) return;
    const own = material.onBeforeCompile;
    const hook: Hook = (shader, renderer) => {
      // Libraries that derive materials have a setter here, and call what it is given after their own hook.
      if (!isChained) own.call(material, shader, renderer);
      if (readsSunsItself(shader.fragmentShader.replace(STOCK.lights_fragment_begin, ''))) onUnfit(material);
      shader.fragmentShader = withCascades(shader.fragmentShader);
      Object.assign(shader.uniforms, shared.uniforms);
    };
    // three tells programs apart by the text of their hooks.
    material.onBeforeCompile = Object.assign(hook, { toString: () => String(own) });
    const isChained: boolean = material.onBeforeCompile !== hook;
    hooks.set(material, material.onBeforeCompile);
    Object.assign(material, { defines: { ...material.defines, ...sample.defines }, needsUpdate: true });
  };
}

const isLit = (material: Material): boolean =>
  'emissive' in material || 'isShadowMaterial' in material || Reflect.get(material, 'lights') === true;

function refuse(message: string, hint?: string): never {
  throw new PageProblem('unsupported', `three's CSM addon ${message}`, hint);
}

/** three's `CSM` addon, for `WebGLRenderer`: a light for each cascade in place of the sun. */
export function applyCsmAddon(context: KindContext): AppliedTopology {
  const { renderer, built, log } = context;
  const { scene } = built;
  const sun = findDirectionalSun(context);
  const rival = shadowLightsOf(scene).find((light: Light) => light !== sun && 'isDirectionalLight' in light);
  if (rival) refuse(`takes every directional light that casts shadows for a cascade, and so ${nameOf(rival)} too.`);
  if (probeHost().probeOf(renderer).isDepthReversed) refuse('cannot do reversed depth.', "Use the kind 'follow'.");

  const { cascades, mapSize } = plannedCascades(context);
  const csm = new CSM({ camera: built.camera, parent: scene, cascades, shadowMapSize: mapSize });
  for (const { shadow } of csm.lights) inheritIntent(context, sun.shadow, shadow);
  const followSun = replaceSun(sun, csm.lights);
  const refit = fitCascades(context, sun, csm, (toSun) => {
    csm.lightDirection.copy(toSun).negate();
    csm.update();
    for (const light of csm.lights) for (const end of [light, light.target]) end.updateMatrixWorld();
  });

  const unfit: string[] = [];
  const setUp = materialSetUp(csm, (material) => {
    unfit.push(`would light the material "${material.name || material.type}" once for each cascade.`);
    if (unfit.length === 1) log.notes.push(`three's CSM addon ${unfit[0]}`);
  });
  const beforeRender = (camera = built.camera) => {
    followSun();
    scene.traverse((object) => {
      for (const material of [(object as Mesh).material ?? []].flat()) if (isLit(material)) setUp(material);
    });
    refit(camera);
  };
  beforeRender();
  // Only a draw shows what the materials' hooks make of their shaders.
  renderer.render(scene, built.camera);
  if (unfit.length > 0) refuse(unfit[0], "Its shader reads `directionalLights` itself. Use the kind 'follow'.");
  return {
    beforeRender,
    dispose() {
      csm.remove();
      for (const light of csm.lights) light.dispose();
    },
  };
}
