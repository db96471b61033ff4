import type { Cause, Fault, LightResult } from '../../model/evidence/truth.ts';

export interface Advice {
  /** What is wrong, to follow "<subject> ". */
  problem: string;
  /** Settings to apply are written as code, in backticks. */
  hint: string;
}

/** The largest of the faults that share a cause, with the `needs` of them all. */
type Adviser = (fault: Fault, light: LightResult) => Advice;

const round = (value: number): number => Number(value.toPrecision(2));
const metres = (value: number): string => `${round(value)} m`;
const setting = (name: string, value: number | string): string => `\`${name} = ${value}\``;
const isOneMap = ({ topology }: LightResult): boolean => topology === 'single' || topology === 'tile';

/** Clears the slope under the filter's whole support at any angle, and keeps within what counts as attached. */
const fittingNormalBias = ({ texelMetres, supportTexels }: Fault): number => round(texelMetres * supportTexels);

function perMap(light: LightResult, { map }: Fault): string {
  return isOneMap(light) ? '' : ` That is for ${map}; each map needs a bias for its own texels.`;
}

function sides({ needs }: Fault, light: LightResult): Advice {
  const problem = 'casts no shadow outside the sides of the map';
  const { left, right, bottom, top } = light.box;
  if (light.type === 'spot')
    return { problem, hint: `The map is narrower than the cone. Set ${setting('shadow.focus', 1)}.` };
  if (!isOneMap(light))
    return {
      problem,
      hint: 'The maps do not cover what the camera sees. Fit them to this camera, and refit them (`updateFrustums()` for CSM) after its projection changes.',
    };
  const reach = (low: number, high: number, clip: number): number => (low + high) / 2 + (clip * (high - low)) / 2;
  const bounds = [
    reach(left, right, needs.x[0]),
    reach(left, right, needs.x[1]),
    reach(bottom, top, needs.y[0]),
    reach(bottom, top, needs.y[1]),
  ];
  const half = round(1.15 * Math.max(...[...bounds, left, right, bottom, top].map(Math.abs)));
  const box = Object.entries({ left: -half, right: half, bottom: -half, top: half }).map(([side, value]) =>
    setting(`shadow.camera.${side}`, value),
  );
  return {
    problem,
    hint: `The map covers ${metres(right - left)} by ${metres(top - bottom)}, and these shadows need ${metres(2 * half)}: set ${box.join(', ')}. If shadows are meant to end, declare the topology's distance.`,
  };
}

function near({ needs: { depthMetres } }: Fault, light: LightResult): Advice {
  const problem = "is clipped by the shadow camera's near plane";
  const [least] = depthMetres;
  const { near: plane, far } = light.box;
  if (light.topology === 'csm')
    return {
      problem,
      hint: `Raise the node's lightMargin by at least ${metres(1.5 * (plane - least))}, and the shadow camera's far by as much.`,
    };
  const wanted = light.type === 'directional' ? least - 0.25 * Math.max(Math.abs(least), far - plane) : least / 2;
  return {
    problem,
    hint: `It lies ${metres(least)} along the light, and the near plane at ${metres(plane)}. Set ${setting('shadow.camera.near', round(wanted))}.`,
  };
}

function farHint({ needs: { depthMetres } }: Fault, light: LightResult): string {
  const name = light.type !== 'directional' && light.range > 0 ? 'light.distance' : 'shadow.camera.far';
  return `Receivers reach ${metres(depthMetres[1])} along the light, and the map ends at ${metres(light.box.far)}. Set ${setting(name, round(depthMetres[1] * 1.3))}.`;
}

const plain =
  (problem: string, hint: string): Adviser =>
  () => ({ problem, hint });
const SOLID = 'casts a shadow where its material is cut away';
const SHAPE = 'casts the shadow of another shape than it shows';
const IN_COLOUR =
  'Move the cut-out into maskNode, or into the alpha of colorNode with an alphaTest: both passes obey those.';
const lifted = ({ gapMetres }: Fault): string => `has a shadow that starts ${metres(gapMetres)} away from it`;

const ADVISERS: Record<Cause, Adviser> = {
  'acne/bias': (fault, light) => {
    const wrongSign =
      (fault.depthBias ?? 0) < 0
        ? `A positive bias pushes surfaces into their own shadow: set ${setting('shadow.bias', 0)}. `
        : '';
    const sizes = `Texels are ${metres(fault.texelMetres)} here and the filter reaches ${round(fault.supportTexels)} of them, but normalBias is ${metres(fault.normalBiasMetres)}.`;
    return {
      problem: 'shadows itself',
      hint: `${wrongSign}${sizes} Set ${setting('shadow.normalBias', fittingNormalBias(fault))}.${perMap(light, fault)}`,
    };
  },
  'acne/precision': ({ needs: { depthMetres } }, { box, type }) => {
    const [least, most] = depthMetres;
    const planes = [
      setting('shadow.camera.near', type === 'directional' ? box.near : round(least / 10)),
      setting('shadow.camera.far', round(most * 2)),
    ];
    return {
      problem: 'shadows itself because the depth range is too long for its precision',
      hint: `The map spans ${metres(box.near)} to ${metres(box.far)}, and these receivers lie at ${metres(least)} to ${metres(most)}. Set ${planes.join(' and ')}.`,
    };
  },
  'detachment/depth-bias': (fault, light) => {
    const { depthBias, metresPerDepth, texelMetres } = fault;
    const range =
      light.type === 'directional'
        ? `over a ${metres(metresPerDepth)} depth range`
        : `at this distance, with the near plane at ${metres(light.box.near)},`;
    const worth = `A bias of ${-round(depthBias ?? 0)} ${range} is ${metres((depthBias ?? 0) * metresPerDepth)}`;
    return {
      problem: lifted(fault),
      hint: `${worth}; about ${setting('shadow.bias', -round(texelMetres / metresPerDepth))} covers this map's ${metres(texelMetres)} texels.${perMap(light, fault)}`,
    };
  },
  'detachment/normal-bias': (fault, light) => ({
    problem: `has a shadow that is displaced by ${metres(fault.gapMetres)}`,
    hint: `A normalBias of ${metres(fault.normalBiasMetres)} is ${round(fault.normalBiasMetres / fault.texelMetres)} texels; about ${setting('shadow.normalBias', fittingNormalBias(fault))} covers this map.${perMap(light, fault)}`,
  }),
  'detachment/bias-node': (fault) => ({
    problem: lifted(fault),
    hint: `The bias comes from a node. One unit of it is ${metres(fault.metresPerDepth)} here, so keep it within about ${-round((2 * fault.texelMetres) / fault.metresPerDepth)}.`,
  }),
  'missing/sides': sides,
  'missing/near': near,
  'missing/far': (fault, light) => ({
    problem: "casts no shadow beyond the shadow camera's far plane",
    hint: farHint(fault, light),
  }),
  'missing/reversed-far': (fault, light) => ({
    problem: 'is dark beyond the far plane, where reversed depth has no test',
    hint: farHint(fault, light),
  }),
  'missing/layers': plain(
    'is on no layer that the shadow camera sees',
    'Enable its layer on the shadow camera, or run `shadow.camera.layers.enableAll()`.',
  ),
  'missing/face': plain(
    'casts nothing, because the shadow pass culls the side that faces the light',
    `three draws the back faces into the map, and an open surface has none here. Set ${setting('material.shadowSide', 'THREE.DoubleSide')} on it, with a normalBias of about two texels.`,
  ),
  'missing/culled': plain(
    'is never drawn into the map',
    `It is culled by bounds that no longer hold it. Compute its bounding sphere again after it moves, or set ${setting('caster.frustumCulled', 'false')}. Or it is hidden while another camera, such as a CubeCamera, draws the maps: render that after the main view.`,
  ),
  'missing/unexplained': plain(
    'is drawn into the map but casts no shadow here',
    "Check the shadow node's lookup and filter, and any depthNode or onBeforeShadow of the caster.",
  ),
  'stale/caster': ({ ageFrames }) => ({
    problem: `has changed and its shadow has not${ageFrames ? `: the map is ${ageFrames} frames old` : ''}`,
    hint: `Request a redraw (needsUpdate, or the cache's invalidate) whenever a caster moves, changes, arrives or leaves; or set ${setting('shadow.autoUpdate', 'true')}.`,
  }),
  'stale/light': ({ ageFrames }) => ({
    problem: `is shadowed from where the light used to be${ageFrames ? `: the map is ${ageFrames} frames old` : ''}`,
    hint: `Request a redraw (needsUpdate) whenever the light or its target moves, or set ${setting('shadow.autoUpdate', 'true')}.`,
  }),
  'stale/never-drawn': plain(
    'reads a map that was never drawn',
    `With autoUpdate off, set ${setting('shadow.needsUpdate', 'true')} once the scene is built.`,
  ),
  'parity/opacity-node': plain(SOLID, `The shadow pass ignores opacityNode. ${IN_COLOUR}`),
  'parity/alpha-test-node': plain(
    SOLID,
    `The shadow pass ignores alphaTestNode. Set ${setting('material.alphaTest', 0.5)} to the same threshold.`,
  ),
  'parity/alpha-hash': plain(
    SOLID,
    `The shadow pass ignores alphaHash. Set ${setting('material.alphaTest', 0.5)} as well.`,
  ),
  'parity/vertex-alpha': plain(SOLID, `The shadow pass ignores the alpha of vertex colours. ${IN_COLOUR}`),
  'parity/blend': plain(
    'casts a shadow where it is fully transparent',
    `A map cannot blend. Set ${setting('material.alphaTest', 0.5)}, or turn castShadow off.`,
  ),
  'parity/clipping': plain(
    'casts a shadow from the part that is clipped away',
    `Set ${setting('group.clipShadows', 'true')} on its ClippingGroup.`,
  ),
  'parity/alpha': plain(
    'is cut out differently in its shadow',
    `The shadow pass reads only map, alphaMap, colorNode and maskNode, and not opacity. ${IN_COLOUR}`,
  ),
  'parity/shadow-position': plain(
    SHAPE,
    `Its castShadowPositionNode is not its positionNode. Use one node for both, or set ${setting('material.castShadowPositionNode', 'null')}.`,
  ),
  'parity/vertex-node': plain(SHAPE, 'The shadow pass ignores vertexNode. Move the deformation into positionNode.'),
  'parity/shadow-mask': plain(
    SHAPE,
    `Its maskShadowNode is not its maskNode. Use one node for both, or set ${setting('material.maskShadowNode', 'null')}.`,
  ),
  'parity/lod': plain(
    SHAPE,
    'The shadow camera picks another level of detail. Turn autoUpdate off on the LOD, and update it with the view camera each frame.',
  ),
  'parity/wireframe': plain(
    'shows as a wireframe and casts a solid shadow',
    `The shadow pass ignores wireframe. Set ${setting('caster.castShadow', 'false')}.`,
  ),
  'parity/sprite': plain(
    SHAPE,
    `The shadow pass does not turn a sprite to the camera. Set ${setting('caster.castShadow', 'false')}, or use a plane that you turn yourself.`,
  ),
  'parity/deformation': plain(
    SHAPE,
    'Its positionNode gives another result under the shadow camera. Give it the view camera through a uniform.',
  ),
  'parity/receiver-position': plain(
    'is shadowed at the wrong place',
    `A receiver's receivedShadowPositionNode must be in world space. Set ${setting('material.receivedShadowPositionNode', 'null')}.`,
  ),
  'parity/unseen': plain(
    'shows a shadow that nothing visible casts',
    'Look for a caster that only the shadow camera sees, or a node that darkens by itself.',
  ),
  'seam/softness': ({ map, texelMetres, neighbour }) => ({
    problem: `shows a line, ${metres(neighbour?.viewDepthMetres ?? 0)} from the camera, where crisp shadows turn soft`,
    hint: `Texels jump from ${metres(neighbour?.texelMetres ?? 0)} in ${neighbour?.map} to ${metres(texelMetres)} in ${map}. Spread the splits so that each map is at most three times as coarse as the last, or add a cascade.`,
  }),
  'seam/visibility': ({ map, neighbour }) => ({
    problem: `shows a line, ${metres(neighbour?.viewDepthMetres ?? 0)} from the camera, where shadows change between ${neighbour?.map} and ${map}`,
    hint: `Give ${map} the same intensity, casters and depth range as its neighbour, a bias for its own texels, and a border as wide as the filter.`,
  }),
};

/** The nodes of `shadowcheck/shadows` take their bias as options, in metres, and ignore the light's. */
const BIASED_IN_METRES = ['clipmap', 'cascade-atlas', 'cached-spot', 'cached-point'];

export function advise(fault: Fault, light: LightResult): Advice {
  const advice = ADVISERS[fault.cause](fault, light);
  const isAcne = fault.cause === 'acne/bias';
  if (!BIASED_IN_METRES.includes(light.topology) || !(isAcne || fault.cause.startsWith('detachment'))) return advice;
  const sizes = `Texels of ${fault.map} are ${metres(fault.texelMetres)}, which asks for about ${metres(fittingNormalBias(fault))} along the normal.`;
  return {
    ...advice,
    hint: `${sizes} ${isAcne ? 'Raise' : 'Lower'} the node's bias options, or leave them at their defaults.`,
  };
}
