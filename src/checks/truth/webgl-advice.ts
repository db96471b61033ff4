import type { Cause, LightResult } from '../../model/evidence/truth.ts';
import type { Advice, Adviser } from './adviser.ts';
import { metres, onObjects, onRenderer, round } from './changes.ts';

const twinOf = ({ type }: LightResult): string => (type === 'point' ? 'customDistanceMaterial' : 'customDepthMaterial');

type Amend = (...args: Parameters<Adviser>) => Partial<Advice>;

const needsTwin =
  (why: string): Amend =>
  (_, light) => ({
    reason: `${why} Give the mesh a \`${twinOf(light)}\` that does the same, with the same uniforms.`,
    fix: [],
  });

const thaw: Amend = (_, { settings }) =>
  settings?.isFrozen
    ? {
        reason:
          '`renderer.shadowMap.autoUpdate` is off, as under BakeShadows. Set `renderer.shadowMap.needsUpdate = true` after each change, or redraw in every frame.',
        fix: onRenderer('shadowMap.autoUpdate', false, true, 'the maps must follow the scene'),
      }
    : {};

/** Where the advice for `WebGPURenderer` would not work. */
const AMENDMENTS: Partial<Record<Cause, Amend>> = {
  'parity/depth-material': needsTwin("Its vertex shader moves it, and three's depth material does not."),
  'parity/deformation': needsTwin('Its depth material puts its vertices elsewhere than its own shader does.'),
  'parity/discard': needsTwin('Its fragment shader discards what its depth material keeps.'),
  'parity/vertex-alpha': needsTwin("three's depth material ignores the alpha of vertex colours."),
  'parity/alpha': needsTwin(
    "three's depth material tests only `map` and `alphaMap`, and not `opacity` or what a shader does to alpha.",
  ),
  'parity/clipping': ({ objects }) => {
    const reason =
      "A material's planes clip its shadow only with `clipShadows`, and the renderer's own planes never do.";
    return { reason, fix: onObjects(objects, 'material.clipShadows', true, reason) };
  },
  'parity/sprite': () => ({ reason: 'WebGLRenderer draws no sprite into a map. Use a plane that you turn yourself.' }),
  'missing/unexplained': (_, light) => ({
    reason: `Check the caster's \`${twinOf(light)}\`, which needs \`depthPacking: RGBADepthPacking\` before r182 if it is a MeshDepthMaterial, and any change to the shadow chunks.`,
  }),
  'stale/caster': thaw,
  'stale/light': thaw,
  'stale/never-drawn': thaw,
  'setup/far-origin': () => ({
    reason: 'Move the scene near the origin: WebGLRenderer looks shadows up from 32-bit world positions.',
    fix: [],
  }),
};

/** The `CSM` addon has a light for each cascade and places them itself, so no one light's property is the fix. */
const forCascades: Amend = ({ cause, map, texelMetres, supportTexels, needs }, light) => {
  if (/^(acne.bias|detachment)/.test(cause)) {
    const reason = `Texels of ${map} are ${metres(texelMetres)}. Give that one of \`csm.lights\` a \`shadow.normalBias\` of ${round(texelMetres * supportTexels)} and no \`shadow.bias\`, and scale the others by their texels.`;
    return { reason, fix: [] };
  }
  if (cause === 'missing/near')
    return {
      reason: `Raise the CSM's \`lightMargin\` by at least ${metres(1.5 * (light.box.near - needs.depthMetres[0]))}, and its \`lightFar\` by as much.`,
    };
  if (cause === 'missing/far')
    return { reason: `Raise the CSM's \`lightFar\` to ${metres(1.5 * needs.depthMetres[1])}.`, fix: [] };
  return cause === 'coarse/texels'
    ? {
        reason: `Texels of ${map} are ${metres(texelMetres)}. Raise the CSM's \`shadowMapSize\` or \`cascades\`, or lower its \`maxFar\`.`,
        fix: [],
      }
    : {};
};

export const amendedForWebGl = (advice: Advice, ...[fault, light]: Parameters<Adviser>): Advice => ({
  ...advice,
  ...AMENDMENTS[fault.cause]?.(fault, light),
  ...(light.topology === 'csm' ? forCascades(fault, light) : {}),
});
