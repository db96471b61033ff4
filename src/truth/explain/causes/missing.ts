import { clipOf } from '../../../model/geometry/light-facts.ts';
import { length, minus } from '../../../model/geometry/vector.ts';
import { UNDERGROUND } from '../../measure/comparison.ts';
import { THIN_LINE } from '../../measure/tolerance.ts';
import { type Adviser, type Blame, byRenderer, type Causes, depthMaterialOf, onGroups, plain } from '../cause.ts';
import { metres, onLight, onObjects, onRenderer, round, roundOutwards } from '../changes.ts';
import { type Absence, type ErrorFacts, FINE_TEXEL, isAtContact } from '../error-facts.ts';
import { isOneMap, refit, unionOf, WHOLE_MAP } from '../fit-map.ts';
import { beyondOneMap, enoughNormalBias, finer, isCsmAddon, unlessManaged, withRange } from '../map-advice.ts';

/** A spot light's map cannot be a half space. */
const MAX_ANGLE = 1.35;
const CATCHER_GROWTH = 4;
const JOINT = 'lets a line of light in where it meets another surface';
const NOT_HANDED_DOWN = 'The flag is set on a group, and three does not hand it down to the meshes.';
const SHOWS_NONE = 'shows none of the shadows that are drawn onto it';
const NO_SHADOW_HERE = 'is drawn into the map but casts no shadow here';

const absent =
  (absence: Absence) =>
  ({ blocker }: ErrorFacts): Blame | false =>
    blocker?.absence === absence && { caster: blocker.hit.draw.object, point: blocker.hit.point };

const isBeyondFar = ({ map, ray }: ErrorFacts): boolean => clipOf(map, ray.origin)[2] > 1;

const nearestBlocker = ({ outcome: { hit } }: ErrorFacts): Blame | undefined =>
  hit && { caster: hit.draw.object, point: hit.point };

const declining =
  (reason: ErrorFacts['receiver']['declines']) =>
  ({ receiver }: ErrorFacts): Blame | false =>
    receiver.declines === reason && {};

/** A map holds a wall's far side, or is too coarse to tell the wall from what it stands on. */
const leaksAtJoint = (facts: ErrorFacts): boolean =>
  isAtContact(facts) && facts.blocker?.hit.draw.opacity === 'solid' && !facts.blocker.object.isShaderDriven;

const sides: Adviser = (fault, light) => {
  const problem = 'casts no shadow outside the sides of the map';
  const why = 'the map must hold every shadow in view';
  if (light.type === 'spot') {
    const { angle = 0, focus = 0 } = light.settings ?? {};
    if (focus < 1)
      return { problem, reason: 'The map is narrower than the cone.', fix: onLight(light, { 'shadow.focus': 1 }, why) };
    const furthest = Math.max(...[...fault.needs.x, ...fault.needs.y].map(Math.abs));
    const wanted = Math.min(MAX_ANGLE, roundOutwards(Math.atan(1.2 * furthest * Math.tan(angle * focus)) / focus));
    const reason = 'The light shines wider than its angle, which sizes the map.';
    return { problem, reason, fix: onLight(light, { angle: wanted }, why) };
  }
  if (!isOneMap(light)) {
    const reason =
      'The maps do not cover what the camera sees. Fit them to this camera, and refit them (`updateFrustums()` for CSM) after its projection changes.';
    return { problem, reason };
  }
  const { left, right, bottom, top } = light.box;
  const fitted = refit(light, light.reach ?? fault, unionOf([fault.needs, WHOLE_MAP]), FINE_TEXEL / 2, why);
  const reason = `The map covers ${metres(right - left)} by ${metres(top - bottom)}, and these shadows need more. If they are meant to end, fade them out before its edge, or declare the topology's distance.`;
  return fitted.isEnough
    ? { problem, reason, fix: fitted.fix }
    : { problem, reason: `${reason} ${beyondOneMap(light, fitted)}` };
};

const near: Adviser = ({ needs }, light) => {
  const problem = "is clipped by the shadow camera's near plane";
  const [least] = needs.depthMetres;
  const { near: plane, far } = light.box;
  if (light.topology === 'csm') {
    const [owner, end] = isCsmAddon(light) ? ["CSM's", 'its `lightFar`'] : ["node's", "the shadow camera's far"];
    const reason = `Raise the ${owner} \`lightMargin\` by at least ${metres(1.5 * (plane - least))}, and ${end} by as much.`;
    return { problem, reason };
  }
  const wanted = light.type === 'directional' ? least - 0.25 * Math.max(Math.abs(least), far - plane) : least / 2;
  return {
    problem,
    reason: `It lies ${metres(least)} along the light, and the near plane at ${metres(plane)}.`,
    fix: withRange(light, { near: round(wanted) }, 'the near plane must lie before every caster'),
  };
};

const far =
  (problem: string): Adviser =>
  ({ needs: { depthMetres } }, light) =>
    isCsmAddon(light)
      ? { problem, reason: `Raise the CSM's \`lightFar\` to ${metres(1.5 * depthMetres[1])}.` }
      : {
          problem,
          reason: `Receivers reach ${metres(depthMetres[1])} along the light, and the map ends at ${metres(light.box.far)}.`,
          fix: withRange(
            light,
            { far: roundOutwards(depthMetres[1] * 1.5) },
            'the far plane must lie behind every shadow',
          ),
        };

export const missing: Causes = {
  underground: {
    implies: ({ implied }) => implied === UNDERGROUND,
    advise: plain(
      'is lit from below, through the ground',
      'The light is under the horizon, and the ground casts no shadow. Fade its intensity to 0 as it sets, or raise it.',
    ),
  },
  'catcher-edge': {
    implies: declining('edge'),
    advise: ({ receiver }) => {
      const why = 'the catcher must reach under the whole shadow';
      const grown = (receiver.scale ?? []).flatMap((from, axis) =>
        onObjects([receiver], `scale.${'xyz'[axis]}`, round(CATCHER_GROWTH * from), why).map((own) => ({
          ...own,
          from,
        })),
      );
      return {
        problem: 'cuts off the shadow that falls on it',
        reason: 'The shadow catcher is too small.',
        fix: grown,
      };
    },
  },
  'group-receive-flag': {
    implies: ({ comparison, receiver }) => comparison.sample.objects[receiver.object].flaggedGroups.receiveShadow && {},
    advise: onGroups(
      'shows no shadows: receiveShadow is set on its group, and on none of its meshes',
      NOT_HANDED_DOWN,
      'receiveShadow',
      true,
    ),
  },
  'receive-flag': {
    implies: declining('flag'),
    advise: plain(SHOWS_NONE, 'It does not receive shadows.', ['receiveShadow', true]),
  },
  'unlit-receiver': {
    implies: declining('material'),
    advise: plain(
      SHOWS_NONE,
      'A MeshBasicMaterial is not lit, so it shows no shadow. Give it a lit material, or lay a ShadowMaterial over it.',
    ),
  },
  'target-left-behind': {
    proves(facts) {
      const { light, blocker, isCovered, comparison } = facts;
      if (!blocker || light.type !== 'directional' || light.topology !== 'single') return false;
      const fromCamera = (point = light.position): number => comparison.distanceFromCamera(point);
      const isCutOff = !isCovered || isBeyondFar(facts) || blocker.absence === 'near';
      const isNearerThanTarget = fromCamera(light.target) > 1.25 * fromCamera(light.position);
      return isCutOff && isNearerThanTarget && (light.movedAgo !== undefined || blocker.absence === 'near');
    },
    advise: plain(
      'has a shadow that swings round and is cut off, because the light is here and its target has stayed behind',
      'A directional light shines towards `light.target`. Add that to the scene, and move it with the light.',
    ),
  },
  sides: { proves: (facts) => !facts.isCovered && nearestBlocker(facts), advise: sides },
  far: {
    proves: (facts) => (isBeyondFar(facts) ? nearestBlocker(facts) : absent('far')(facts)),
    advise: far("casts no shadow beyond the shadow camera's far plane"),
  },
  'reversed-far': {
    proves: (facts) => !facts.isBlocked && facts.light.reversedDepth && isBeyondFar(facts),
    advise: far('is dark beyond the far plane, where reversed depth has no test'),
  },
  near: { proves: absent('near'), advise: near },
  'group-cast-flag': {
    proves: absent('group'),
    advise: onGroups(
      'casts nothing: castShadow is set on its group, and on none of its meshes',
      NOT_HANDED_DOWN,
      'castShadow',
      true,
    ),
  },
  layers: {
    proves: absent('layers'),
    advise({ objects }, light) {
      const mask = objects.reduce((all, { layersMask = -1 }) => all | layersMask, light.settings?.layersMask ?? 0);
      const reason = 'The shadow camera must have its layer enabled.';
      const fix = onLight(light, { 'shadow.camera.layers.mask': mask }, reason);
      return { problem: 'is on no layer that the shadow camera sees', reason, fix };
    },
  },
  face: {
    proves: absent('face'),
    advise(fault, light) {
      const reason = 'three draws the back faces into the map, and an open surface has none here.';
      const fix = [
        ...onObjects(fault.objects, 'material.shadowSide', 'DoubleSide', reason),
        ...enoughNormalBias(fault, light),
      ];
      return { problem: 'casts nothing, because the shadow pass culls the side that faces the light', reason, fix };
    },
  },
  culled: {
    proves: absent('culled'),
    // One of several maps may have culled what another drew.
    suggests({ light, blocker }) {
      const bound = light.maps.length > 1 && blocker?.object.cullSphere;
      return bound && length(minus(blocker.hit.point, bound.centre)) > 1.01 * bound.radius;
    },
    advise: plain(
      'is never drawn into the map',
      'It is culled by bounds that no longer hold it, or is hidden while another camera, such as a CubeCamera, draws the maps. Compute its bounding sphere again after it moves, or do not cull it.',
      ['frustumCulled', false],
    ),
  },
  'cast-shadow-node': {
    proves: ({ blocker, seen }) => blocker?.hit.draw.opacity === 'authored' && seen === 1,
    advise: plain(
      'casts nothing through its castShadowNode',
      "The node's alpha is how much light it stops, and its colour counts only with renderer.shadowMap.transmitted. Correct the node, or remove it.",
      ['material.castShadowNode', null],
    ),
  },
  joint: {
    suggests: (facts) => leaksAtJoint(facts) && facts.blocker?.hit.draw.shadowSide === 'back',
    advise: unlessManaged('finer texels', (fault, light) => {
      const why = "a map that holds a wall's lit side keeps its whole thickness between the light and the room";
      return {
        problem: JOINT,
        reason: `three draws back faces into the map, so within a few texels (${metres(fault.texelMetres)} each) of a joint nothing is dark.`,
        fix: [...onObjects(fault.objects, 'material.shadowSide', 'DoubleSide', why), ...enoughNormalBias(fault, light)],
      };
    }),
  },
  'thin-joint': {
    suggests: leaksAtJoint,
    advise: unlessManaged('finer texels', (fault, light) => ({
      problem: JOINT,
      reason: `It is thinner than the filter, whose texels are ${metres(fault.texelMetres)}. Make it thicker, or the map finer.`,
      fix: finer(fault, light, THIN_LINE / 6).fix,
    })),
  },
  bleed: {
    suggests: ({ isBlocked, light }) => isBlocked && light.filter === 'vsm',
    advise: ({ texelMetres }, light) => ({
      problem: 'has bright lines inside its shadow, where the shadow of something nearer to the light ends',
      reason: 'A variance map lets light bleed wherever casters overlap at very different depths.',
      fix: [
        ...onRenderer('shadowMap.type', 'VSMShadowMap', 'PCFShadowMap', 'PCF does not bleed'),
        ...onLight(
          light,
          { 'shadow.radius': Math.min(2, light.settings?.radius ?? 2), 'shadow.normalBias': round(3 * texelMetres) },
          "PCF's five taps grow grainy over a wide radius",
        ),
      ],
    }),
  },
  unexplained: {
    advise: byRenderer(
      plain(
        NO_SHADOW_HERE,
        "Check the shadow node's lookup and filter, and any depthNode or onBeforeShadow of the caster.",
      ),
      (_, light) => ({
        problem: NO_SHADOW_HERE,
        reason: `Check the caster's \`${depthMaterialOf(light)}\`, which needs \`depthPacking: RGBADepthPacking\` before r182 if it is a MeshDepthMaterial, and any change to the shadow chunks.`,
      }),
    ),
  },
};
