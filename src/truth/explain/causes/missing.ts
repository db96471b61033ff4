import { clipOf } from '../../../model/geometry/light-facts.ts';
import { dot, length, minus, rotated, transformed, unit } from '../../../model/geometry/vector.ts';
import { TRUTH } from '../../../model/truth-thresholds.ts';
import { PIERCED, UNDERGROUND } from '../../measure/comparison.ts';
import { isCsmAddon } from '../biases.ts';
import { type Blame, type CauseDefinition, type Causes, DEPTH_MATERIAL, type Test } from '../cause.ts';
import { metres, round, roundOutwards, scaleValues } from '../changes.ts';
import { type Absence, type ErrorFacts, isAtContact, RECEIVER } from '../error-facts.ts';
import { cascadeDepthFor, isOneMap, sizeOf } from '../fit-map.ts';
import { enoughNormalBias, finerFrame, finerValues, unlessLimited, withRange } from '../map-advice.ts';
import { CHEAP_MAP, frameValues, limitOf, sized, widened } from '../refit.ts';

type Adviser = CauseDefinition['advise'];

/** A spot light's map cannot be a half space. */
const MAX_ANGLE = 1.35;
const CATCHER_GROWTH = 4;
/** What lies within 25° of the view's centre is its subject. */
const LOOKING_COSINE = 0.9;
const JOINT = { problem: 'lets a line of light in where it meets another surface', remedy: 'finer texels' } as const;
const NOT_HANDED_DOWN = 'The flag is set on a group, and three does not hand it down to the meshes.';
const SHOWS_NONE = 'shows none of the shadows that are drawn onto it';

function absent(absence: Absence): Test {
  return ({ blocker }) => blocker?.absence === absence && { point: blocker.hit.point };
}

const isBeyondFar = ({ map, ray }: ErrorFacts): boolean => clipOf(map, ray.origin)[2] > 1;

const nearestBlocker = ({ outcome: { hit } }: ErrorFacts): Blame | undefined =>
  hit && { caster: hit.draw.object, point: hit.point };

/** A map holds a wall's far side, or is too coarse to tell the wall from what it stands on. */
const leaksAtJoint = (facts: ErrorFacts): boolean =>
  isAtContact(facts) && facts.blocker?.hit.draw.opacity === 'solid' && !facts.blocker.object.isShaderDriven;

const sides: Adviser = (fault, light) => {
  const { angle = 0, focus = 0 } = light.settings ?? {};
  if (light.type === 'spot') {
    if (focus < 1) return { reason: 'The map is narrower than the cone.', light: { 'shadow.focus': 1 } };
    const furthest = Math.max(...[...fault.needs.x, ...fault.needs.y].map(Math.abs));
    const wanted = Math.min(MAX_ANGLE, roundOutwards(Math.atan(1.2 * furthest * Math.tan(angle * focus)) / focus));
    return { reason: 'The light shines wider than its angle, which sizes the map.', light: { angle: wanted } };
  }
  if (!isOneMap(light)) return {};
  const { left, right, bottom, top } = light.box;
  const texels = light.reach ?? fault;
  const [all, nearer] = [1, 0.5].map((share) =>
    sized(light, widened(light, [fault.needs], share), texels, TRUTH.passableTexel),
  );
  // Texels are too large for all of them only where the camera is close, and from there the far ones hardly show.
  const frame = Number(all.size) <= Math.max(sizeOf(light), CHEAP_MAP) && !limitOf(light, all, texels) ? all : nearer;
  const rest = frame === all ? '' : ' The furthest would also take a larger map, or cascades.';
  const reason = `The map covers ${metres(right - left)} by ${metres(top - bottom)}, and these shadows need more.${rest} If they are meant to end, fade them out before its edge, or declare the topology's distance.`;
  return unlessLimited(reason, frameValues(light, frame), limitOf(light, frame, texels));
};

const near: Adviser = ({ needs }, light) => {
  const [[least], { near: plane, far }] = [needs.depthMetres, light.box];
  const [owner, end] = isCsmAddon(light) ? ["CSM's", 'its `lightFar`'] : ["node's", "the shadow camera's far"];
  const margin = `Raise the ${owner} \`lightMargin\` by ${metres(cascadeDepthFor(light, needs).moreMetres)}, and ${end} by as much.`;
  if (light.topology === 'csm') return { reason: margin };
  const wanted = light.type === 'directional' ? least - 0.25 * Math.max(Math.abs(least), far - plane) : least / 2;
  const reason = `It lies ${metres(least)} along the light, and the near plane at ${metres(plane)}.`;
  return { reason, light: withRange(light, round(wanted)) };
};

const far: Adviser = ({ needs }, light) => {
  const { depthMetres } = needs;
  if (isCsmAddon(light))
    return { reason: `Raise the CSM's \`lightFar\` to ${metres(cascadeDepthFor(light, needs).farMetres)}.` };
  const reason = `Receivers reach ${metres(depthMetres[1])} along the light, and the map ends at ${metres(light.box.far)}.`;
  return { reason, light: withRange(light, undefined, roundOutwards(depthMetres[1] * 1.5)) };
};

export const missing: Causes = {
  underground: {
    implies: ({ implied }) => implied === UNDERGROUND,
    problem: 'is lit from below, through the ground',
    reason: 'The light is under the horizon, and the ground casts no shadow. Fade it out as it sets, or raise it.',
  },
  'cast-flag': {
    implies: ({ implied, comparison, pixel }) => implied === PIERCED && { caster: comparison.nonCasters.get(pixel) },
    problem: 'casts no shadow, so that of another object shows through it',
    reason: 'A shadow lands on every receiver in its path, unless a shadow of what is between them covers it.',
    objects: { castShadow: true },
  },
  'catcher-edge': {
    implies: ({ receiver }) => receiver.declines === 'edge' && RECEIVER,
    problem: 'cuts off the shadow that falls on it',
    reason: 'The shadow catcher is too small.',
    advise: ({ receiver: { scale = [] } }) => ({ objects: scaleValues(scale.map((by) => round(CATCHER_GROWTH * by))) }),
  },
  'group-receive-flag': {
    implies: ({ comparison, receiver }) =>
      comparison.sample.objects[receiver.object].flaggedGroups.receiveShadow && RECEIVER,
    problem: 'shows no shadows: receiveShadow is set on its group, and on none of its meshes',
    reason: NOT_HANDED_DOWN,
    groups: { receiveShadow: true },
  },
  'receive-flag': {
    implies: ({ receiver }) => receiver.declines === 'flag' && RECEIVER,
    problem: SHOWS_NONE,
    reason: 'It does not receive shadows.',
    objects: { receiveShadow: true },
  },
  'unlit-receiver': {
    implies: ({ receiver }) => receiver.declines === 'material' && RECEIVER,
    problem: SHOWS_NONE,
    reason: 'Its material is unlit, or a shader that reads no shadow. Use a lit one, or lay a ShadowMaterial over it.',
  },
  'target-left-behind': {
    proves(facts) {
      const { light, blocker, isCovered, comparison } = facts;
      if (!blocker || light.type !== 'directional' || light.topology !== 'single') return false;
      const fromCamera = (point = light.position): number => comparison.distanceFromCamera(point);
      const isCutOff = !isCovered || isBeyondFar(facts) || blocker.absence === 'near';
      const isNearerThanTarget = fromCamera(light.target) > 1.25 * fromCamera(light.position);
      const hasTravelled = light.movedAgo !== undefined || blocker.absence === 'near';
      const { viewToWorld } = comparison.sample.surface;
      const towardsTarget = unit(minus(light.target ?? light.position, transformed(viewToWorld, [0, 0, 0])));
      const isLookedAt = dot(towardsTarget, rotated(viewToWorld, [0, 0, -1])) > LOOKING_COSINE;
      return isCutOff && isNearerThanTarget && hasTravelled && !isLookedAt;
    },
    problem:
      'has a shadow that swings round and is cut off, because the light is here and its target has stayed behind',
    reason: 'A directional light shines towards `light.target`. Add that to the scene, and move it with the light.',
  },
  sides: {
    proves: (facts) => !facts.isCovered && nearestBlocker(facts),
    problem: 'casts no shadow outside the sides of the map',
    reason: 'The maps do not cover the view. Fit them to this camera, and again (`updateFrustums()`) when it zooms.',
    advise: sides,
  },
  far: {
    proves: (facts) => (isBeyondFar(facts) ? nearestBlocker(facts) : absent('far')(facts)),
    problem: "casts no shadow beyond the shadow camera's far plane",
    advise: far,
  },
  'reversed-far': {
    proves: (facts) => !facts.isBlocked && facts.light.reversedDepth && isBeyondFar(facts),
    problem: 'is dark beyond the far plane, where reversed depth has no test',
    advise: far,
  },
  near: { proves: absent('near'), problem: "is clipped by the shadow camera's near plane", advise: near },
  'group-cast-flag': {
    proves: absent('group'),
    problem: 'casts nothing: castShadow is set on its group, and on none of its meshes',
    reason: NOT_HANDED_DOWN,
    groups: { castShadow: true },
  },
  layers: {
    proves: absent('layers'),
    problem: 'is on no layer that the shadow camera sees',
    advise({ objects }, { settings }) {
      const mask = objects.reduce((all, { layersMask = -1 }) => all | layersMask, settings?.layersMask ?? 0);
      return { reason: 'The shadow camera must have its layer enabled.', light: { 'shadow.camera.layers.mask': mask } };
    },
  },
  face: {
    proves: absent('face'),
    problem: 'casts nothing, because the shadow pass culls the side that faces the light',
    reason: 'three draws the back faces into the map, and an open surface has none here.',
    advise: (fault) => ({ objects: { 'material.shadowSide': 'DoubleSide' }, light: enoughNormalBias(fault) }),
  },
  culled: {
    proves: absent('culled'),
    // One of several maps may have culled what another drew.
    suggests({ light, blocker }) {
      const bound = light.maps.length > 1 && blocker?.object.cullSphere;
      return bound && length(minus(blocker.hit.point, bound.centre)) > 1.01 * bound.radius;
    },
    problem: 'is never drawn into the map',
    reason:
      'It is culled by bounds that no longer hold it, or is hidden while another camera, such as a CubeCamera, draws the maps. Compute its bounding sphere again after it moves, or do not cull it.',
    objects: { frustumCulled: false },
  },
  'cast-shadow-node': {
    proves: ({ blocker, seen }) => blocker?.hit.draw.opacity === 'authored' && seen === 1,
    problem: 'casts nothing through its castShadowNode',
    reason: "The node's alpha is how much light it stops. Its colour counts only with `shadowMap.transmitted`.",
    objects: { 'material.castShadowNode': null },
  },
  joint: {
    ...JOINT,
    suggests: (facts) => leaksAtJoint(facts) && facts.blocker?.hit.draw.shadowSide === 'back',
    reason: 'three draws back faces into the map, so within a few texels of a joint nothing is dark.',
    advise: (fault) => ({ objects: { 'material.shadowSide': 'DoubleSide' }, light: enoughNormalBias(fault) }),
  },
  'thin-joint': {
    ...JOINT,
    suggests: leaksAtJoint,
    reason: 'It is thinner than the filter. Make it thicker, or the map finer.',
    advise: (fault, light) => ({ light: finerValues(light, finerFrame(fault, light, TRUTH.thinLine / 6)) }),
  },
  bleed: {
    suggests: ({ isBlocked, light }) => isBlocked && light.filter === 'vsm',
    problem: 'has bright lines inside its shadow, where the shadow of something nearer to the light ends',
    reason: 'A variance map lets light bleed wherever casters overlap at very different depths.',
    renderer: { 'shadowMap.type': 'PCFShadowMap' },
    // PCF's five taps grow grainy over a wide radius.
    advise: ({ texelMetres }, { settings }) => ({
      light: { 'shadow.radius': Math.min(2, settings?.radius ?? 2), 'shadow.normalBias': round(3 * texelMetres) },
    }),
  },
  unexplained: {
    problem: 'is drawn into the map but casts no shadow here',
    reason: "Check the shadow node's lookup and filter, and any depthNode or onBeforeShadow of the caster.",
    onWebGl: {
      reason: `Check the caster's ${DEPTH_MATERIAL}, which needs \`depthPacking: RGBADepthPacking\` before r182 if it is a MeshDepthMaterial, and any change to the shadow chunks.`,
    },
  },
};
