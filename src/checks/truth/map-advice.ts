import type { Fault, LightResult } from '../../model/evidence/truth.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Advice, Adviser, Diagnosed } from './adviser.ts';
import { metres, onLight, onObjects, onRenderer, round, roundOutwards } from './changes.ts';
import { isOneMap, largestMapOf, type Refit, refit, unionOf, WHOLE_MAP, withinMap } from './fit-map.ts';

const COARSE_TEXEL = threshold('truth.blobTexel');
/** Of the picture's height: what a map that is refitted aims for, and what closes a joint. */
const [FINE_TEXEL, JOINT_TEXEL] = [COARSE_TEXEL / 3, threshold('truth.indoorLeak') / 3];
/** A spot light's map cannot be a half space. */
const MAX_ANGLE = 1.35;
const SPLIT_FACTOR = 2.5;

/** Clears the slope under the filter's whole support at any angle, and keeps within what counts as attached. */
const fittingNormalBias = ({ texelMetres, supportTexels }: Fault): number => round(texelMetres * supportTexels);

const perMap = (light: LightResult, { map }: Fault): string =>
  isOneMap(light) ? '' : ` This is for ${map}; each map needs a bias for its own texels.`;

const lifted = ({ gapMetres }: Fault): string => `has a shadow that starts ${metres(gapMetres)} away from it`;
const age = ({ ageFrames }: Fault): string => (ageFrames ? `: the map is ${ageFrames} frames old` : '');

const finer = (fault: Diagnosed, light: LightResult, wantedShare: number): Refit =>
  refit(light, fault, withinMap(fault.casterNeeds ?? WHOLE_MAP), wantedShare, 'finer texels give shadows their shape');

function beyondOneMap(light: LightResult, { texelMetres }: Refit): string {
  const limit = `Even a ${largestMapOf(light)} map would have texels of ${metres(texelMetres)}`;
  if (light.type !== 'directional')
    return `${limit}. Move the light nearer${light.type === 'spot' ? ', or narrow its angle' : ''}.`;
  return isOneMap(light)
    ? `${limit}: one map cannot be both this wide and fine. ${light.settings?.renderer === 'webgl' ? 'Use cascades (the CSM addon), or keep a smaller map around the camera.' : 'Use cascades (CSMShadowNode) or the clipmap of shadowcheck/shadows; shadowcheck compare ranks them for this scene.'}`
    : `${limit}. Add a cascade, or shorten the distance that they cover.`;
}

function coarse(fault: Diagnosed, light: LightResult): Advice {
  const fitted = finer(fault, light, FINE_TEXEL);
  const size = `A texel is ${metres(fault.texelMetres)} here, ${round(100 * (fault.texelShare ?? 0))}% of the picture's height, and no bias can make up for that.`;
  const problem = 'has a shadow too blocky or blurred to show its shape';
  return fitted.isEnough
    ? { problem, reason: size, fix: fitted.fix }
    : { problem, reason: `${size} ${beyondOneMap(light, fitted)}` };
}

function spotSides({ needs }: Fault, light: LightResult): Pick<Advice, 'reason' | 'fix'> {
  const { angle = 0, focus = 0 } = light.settings ?? {};
  const why = 'the map must be as wide as the light';
  if (focus < 1)
    return { reason: 'The map is narrower than the cone.', fix: onLight(light, { 'shadow.focus': 1 }, why) };
  const furthest = Math.max(...[...needs.x, ...needs.y].map(Math.abs));
  const wanted = Math.min(MAX_ANGLE, roundOutwards(Math.atan(1.2 * furthest * Math.tan(angle * focus)) / focus));
  return {
    reason: 'The light shines wider than its angle, which sizes the map.',
    fix: onLight(light, { angle: wanted }, why),
  };
}

function sides(fault: Diagnosed, light: LightResult): Advice {
  const problem = 'casts no shadow outside the sides of the map';
  if (light.type === 'spot') return { problem, ...spotSides(fault, light) };
  if (!isOneMap(light))
    return {
      problem,
      reason:
        'The maps do not cover what the camera sees. Fit them to this camera, and refit them (`updateFrustums()` for CSM) after its projection changes.',
    };
  const { left, right, bottom, top } = light.box;
  const fitted = refit(
    light,
    light.reach ?? fault,
    unionOf([fault.needs, WHOLE_MAP]),
    COARSE_TEXEL / 2,
    'the map must hold every shadow in view',
  );
  const reason = `The map covers ${metres(right - left)} by ${metres(top - bottom)}, and these shadows need more. If they are meant to end, declare the topology's distance.`;
  return fitted.isEnough
    ? { problem, reason, fix: fitted.fix }
    : { problem, reason: `${reason} ${beyondOneMap(light, fitted)}` };
}

/** A depth bias is a share of the range, so it must shrink as the range grows. */
function withRange(light: LightResult, planes: { near?: number; far?: number }, why: string): Advice['fix'] {
  const { near, far } = { ...light.box, ...planes };
  const hasRange = light.type !== 'directional' && light.range > 0;
  const scale = light.type === 'directional' ? (light.box.far - light.box.near) / (far - near) : near / light.box.near;
  return [
    ...onLight(light, { 'shadow.camera.near': near, [hasRange ? 'distance' : 'shadow.camera.far']: far }, why),
    ...onLight(
      light,
      light.settings ? { 'shadow.bias': round(light.settings.bias * scale) } : {},
      'the same bias in metres',
    ),
  ];
}

function near({ needs }: Fault, light: LightResult): Advice {
  const problem = "is clipped by the shadow camera's near plane";
  const [least] = needs.depthMetres;
  const { near: plane, far } = light.box;
  if (light.topology === 'csm')
    return {
      problem,
      reason: `Raise the node's lightMargin by at least ${metres(1.5 * (plane - least))}, and the shadow camera's far by as much.`,
    };
  const wanted = light.type === 'directional' ? least - 0.25 * Math.max(Math.abs(least), far - plane) : least / 2;
  return {
    problem,
    reason: `It lies ${metres(least)} along the light, and the near plane at ${metres(plane)}.`,
    fix: withRange(light, { near: round(wanted) }, 'the near plane must lie before every caster'),
  };
}

const far =
  (problem: string): Adviser =>
  ({ needs: { depthMetres } }, light) => ({
    problem,
    reason: `Receivers reach ${metres(depthMetres[1])} along the light, and the map ends at ${metres(light.box.far)}.`,
    fix: withRange(light, { far: roundOutwards(depthMetres[1] * 1.5) }, 'the far plane must lie behind every shadow'),
  });

/** Each cascade ends the same number of times further than the last, so that no border shows more than another. */
function evenSplits(light: LightResult): Advice['fix'] {
  const splits = light.settings?.splits?.map((_, index, all) => round(SPLIT_FACTOR ** (index + 1 - all.length)));
  const values = {
    'shadow.shadowNode.mode': 'custom',
    'shadow.shadowNode.customSplitsCallback': `${splits?.join(', ')}`,
  };
  return splits && onLight(light, values, 'texels grow evenly from one cascade to the next');
}

const JOINT = 'lets a line of light in where it meets another surface';

/** For the causes that lie in a light's map and its settings. */
export const MAP_ADVISERS = {
  'acne/bias': (fault, light) => {
    const isWrongSign = (fault.depthBias ?? 0) < 0;
    const why = 'a surface must clear its own texels under the whole filter';
    // On a map that is nearly coarse, a bias as long as its texels would detach the shadows.
    const isNearlyCoarse = (fault.texelShare ?? 0) > COARSE_TEXEL / 2 && isOneMap(light);
    const fitted = isNearlyCoarse ? finer(fault, light, FINE_TEXEL).fix : [];
    const biased = onLight(light, { 'shadow.normalBias': fittingNormalBias(fault) }, why);
    return {
      problem: 'shadows itself',
      reason: `${isWrongSign ? 'A positive bias pushes surfaces into their own shadow. ' : ''}Texels are ${metres(fault.texelMetres)} here and the filter reaches ${round(fault.supportTexels)} of them, but normalBias is ${metres(fault.normalBiasMetres)}.${perMap(light, fault)}`,
      fix: [
        ...(fitted.some(({ property }) => property === 'shadow.normalBias') ? fitted : biased).filter(
          ({ property }) => !isWrongSign || property !== 'shadow.bias',
        ),
        ...onLight(light, isWrongSign ? { 'shadow.bias': 0 } : {}, why),
      ],
    };
  },
  'acne/precision': (
    {
      needs: {
        depthMetres: [least, most],
      },
    },
    light,
  ) => ({
    problem: 'shadows itself because the depth range is too long for its precision',
    reason: `The map spans ${metres(light.box.near)} to ${metres(light.box.far)}, and these receivers lie at ${metres(least)} to ${metres(most)}.`,
    fix: withRange(
      light,
      { near: light.type === 'directional' ? light.box.near : round(least / 10), far: round(most * 2) },
      'a shorter range has finer steps',
    ),
  }),
  'detachment/depth-bias': (fault, light) => {
    const { depthBias, metresPerDepth, texelMetres } = fault;
    const range =
      light.type === 'directional'
        ? `over a ${metres(metresPerDepth)} depth range`
        : `at this distance, with the near plane at ${metres(light.box.near)},`;
    return {
      problem: lifted(fault),
      reason: `A bias of ${-round(depthBias ?? 0)} ${range} is ${metres((depthBias ?? 0) * metresPerDepth)}, and this map's texels are ${metres(texelMetres)}.${perMap(light, fault)}`,
      fix: onLight(
        light,
        {
          'shadow.bias': -round(texelMetres / 2 / metresPerDepth),
          'shadow.normalBias': Math.max(fault.normalBiasMetres, fittingNormalBias(fault)),
        },
        'a bias along the normal clears a surface without lifting its shadow',
      ),
    };
  },
  'detachment/normal-bias': (fault, light) => ({
    problem: `has a shadow that is displaced by ${metres(fault.gapMetres)}`,
    reason: `A normalBias of ${metres(fault.normalBiasMetres)} is ${round(fault.normalBiasMetres / fault.texelMetres)} texels.${perMap(light, fault)}`,
    fix: onLight(light, { 'shadow.normalBias': fittingNormalBias(fault) }, "the filter's reach is bias enough"),
  }),
  'detachment/bias-node': (fault) => ({
    problem: lifted(fault),
    reason: `The bias comes from a node. One unit of it is ${metres(fault.metresPerDepth)} here, so keep it within about ${-round((2 * fault.texelMetres) / fault.metresPerDepth)}.`,
  }),
  'missing/sides': sides,
  'missing/near': near,
  'missing/far': far("casts no shadow beyond the shadow camera's far plane"),
  'missing/reversed-far': far('is dark beyond the far plane, where reversed depth has no test'),
  'missing/joint': (fault, light) => {
    const why = "a map that holds a wall's lit side keeps its whole thickness between the light and the room";
    return {
      problem: JOINT,
      reason: `three draws back faces into the map, so within a few texels (${metres(fault.texelMetres)} each) of a joint nothing is dark.`,
      fix: [
        ...onObjects(fault.objects, 'material.shadowSide', 'DoubleSide', why),
        ...onLight(
          light,
          { 'shadow.normalBias': Math.max(fault.normalBiasMetres, fittingNormalBias(fault)) },
          'lit faces that are in the map need a bias',
        ),
      ],
    };
  },
  'missing/thin-joint': (fault, light) => ({
    problem: JOINT,
    reason: `It is thinner than the filter, whose texels are ${metres(fault.texelMetres)}. Make it thicker, or the map finer.`,
    fix: finer(fault, light, JOINT_TEXEL).fix,
  }),
  'missing/bleed': (fault, light) => ({
    problem: 'has bright lines inside its shadow, where the shadow of something nearer to the light ends',
    reason: 'A variance map lets light bleed wherever casters overlap at very different depths.',
    fix: [
      ...onRenderer('shadowMap.type', 'VSMShadowMap', 'PCFShadowMap', 'PCF does not bleed'),
      ...onLight(
        light,
        {
          'shadow.radius': Math.min(2, light.settings?.radius ?? 2),
          'shadow.normalBias': round(3 * fault.texelMetres),
        },
        "PCF's five taps grow grainy over a wide radius",
      ),
    ],
  }),
  'stale/caster': (fault, light) => ({
    problem: `has changed and its shadow has not${age(fault)}`,
    reason:
      "Request a redraw (needsUpdate, or the cache's invalidate) whenever a caster moves, changes, arrives or leaves, or redraw in every frame.",
    fix: fault.ageFrames ? onLight(light, { 'shadow.autoUpdate': true }, 'the map must follow its casters') : [],
  }),
  'stale/light': (fault, light) => ({
    problem: `is shadowed from where the light used to be${age(fault)}`,
    reason: 'Request a redraw (needsUpdate) whenever the light or its target moves, or redraw in every frame.',
    fix: fault.ageFrames ? onLight(light, { 'shadow.autoUpdate': true }, 'the map must follow its light') : [],
  }),
  'stale/never-drawn': (_, light) => ({
    problem: 'reads a map that was never drawn',
    reason: 'With autoUpdate off, ask for the first map once the scene is built.',
    fix: onLight(light, { 'shadow.needsUpdate': true }, 'the map must be drawn once'),
  }),
  'seam/softness': ({ map, texelMetres, neighbour }, light) => ({
    problem: `shows a line, ${metres(neighbour?.viewDepthMetres ?? 0)} from the camera, where crisp shadows turn soft`,
    reason: `Texels jump from ${metres(neighbour?.texelMetres ?? 0)} in ${neighbour?.map} to ${metres(texelMetres)} in ${map}. Spread the splits so that each map is at most three times as coarse as the last, or add a cascade.`,
    fix: evenSplits(light),
  }),
  'seam/visibility': ({ map, neighbour }) => ({
    problem: `shows a line, ${metres(neighbour?.viewDepthMetres ?? 0)} from the camera, where shadows change between ${neighbour?.map} and ${map}`,
    reason: `Give ${map} the same intensity, casters and depth range as its neighbour, a bias for its own texels, and a border as wide as the filter.`,
  }),
  'coarse/texels': coarse,
  'setup/far-origin': () => ({
    problem: 'has shadows that break up, because it lies too far from the origin for 32-bit positions',
    reason: 'Have three combine the matrices in 64 bits, or move the scene near the origin.',
    fix: onRenderer('highPrecision', false, true, 'positions must round by less than a texel'),
  }),
} satisfies Record<string, Adviser>;
