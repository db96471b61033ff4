import { cutOutAdvice } from '../../../model/config/renderers.ts';
import type { CasterDraw, ObjectFacts } from '../../../model/evidence/truth-sample.ts';
import { OPACITY_MASK } from '../../../model/result/change.ts';
import { GLASS, HOLE } from '../../rays/tracer.ts';
import { type Advice, type CauseDefinition, type Causes, DEPTH_MATERIAL, isWebGl, type Values } from '../cause.ts';
import { casterThat } from '../error-facts.ts';
import { mayBeStale } from './stale.ts';

const SHAPE = 'casts the shadow of another shape than it shows';
const IN_COLOUR = 'Move the cut-out into maskNode, or into the alpha of colorNode with an alphaTest.';
const LIKEWISE = `Give the mesh a ${DEPTH_MATERIAL} that does the same, with the same uniforms.`;
const [ALPHA_TEST, NO_CASTING] = [{ 'material.alphaTest': 0.5 }, { castShadow: false }];

/** In radii beyond its bounds. A shadow position, a vertex node and a vertex shader can put a caster anywhere. */
const [ANYWHERE, NEARBY] = [1000, 2];

/** What gives a caster another shape in the shadow pass, how far from its own that may lie, and what to do. */
const TRAPS: Record<ObjectFacts['shapeTrap'] & {}, [radii: number, reason: string, objects?: Values]> = {
  'shadow-position': [ANYWHERE, 'It casts from another position.', { 'material.castShadowPositionNode': null }],
  'vertex-node': [ANYWHERE, 'The shadow pass ignores vertexNode. Move the deformation into positionNode.'],
  'depth-material': [ANYWHERE, `Its vertex shader moves it, and three's depth material does not. ${LIKEWISE}`],
  'shadow-mask': [NEARBY, 'Its maskShadowNode is not its maskNode.', { 'material.maskShadowNode': null }],
  lod: [NEARBY, "The shadow camera picks another level. Turn the LOD's autoUpdate off, and update it each frame."],
  wireframe: [NEARBY, 'The shadow pass ignores wireframe, and casts a solid shadow.', NO_CASTING],
  sprite: [NEARBY, 'The shadow pass does not turn a sprite. Turn a plane yourself, or cast nothing.', NO_CASTING],
};

const traps = Object.entries(TRAPS).map(([trap, [radii, reason, objects]]): [string, CauseDefinition] => {
  const fits = ({ shapeTrap }: ObjectFacts): boolean => shapeTrap === trap;
  const advice = { problem: SHAPE, reason, objects };
  return [
    trap,
    { ...advice, proves: (facts) => casterThat(facts, fits), suggests: (facts) => casterThat(facts, fits, radii) },
  ];
});

/** With each, the first revision in whose `WebGPURenderer` the shadow pass reads what is advised. */
const CUT_OUTS: Record<CasterDraw['cutOut'] & {}, Advice & Pick<CauseDefinition, 'onWebGl'> & { since: number }> = {
  'opacity-node': {
    since: 183,
    reason: 'The shadow pass ignores opacityNode, and needs the cut-out as a mask.',
    objects: { 'material.maskShadowNode': OPACITY_MASK },
  },
  'alpha-test-node': {
    since: 181,
    reason: 'The shadow pass ignores alphaTestNode, and needs a number.',
    objects: ALPHA_TEST,
  },
  'alpha-hash': { since: 181, reason: 'The shadow pass ignores alphaHash.', objects: ALPHA_TEST },
  'vertex-alpha': {
    since: 183,
    reason: `The shadow pass ignores the alpha of vertex colours. ${IN_COLOUR}`,
    onWebGl: { reason: `three's depth material ignores the alpha of vertex colours. ${LIKEWISE}` },
  },
  blend: { since: 181, reason: 'A map cannot blend. It needs an alpha test, or castShadow off.', objects: ALPHA_TEST },
  clipping: {
    since: 0,
    problem: 'casts a shadow from the part that is clipped away',
    reason: 'Its ClippingGroup does not clip shadows.',
    groups: { clipShadows: true },
    onWebGl: {
      reason: "A material's planes clip its shadow only with `clipShadows`, and the renderer's own planes never do.",
      objects: { 'material.clipShadows': true },
    },
  },
  discard: { since: 0, reason: `Its fragment shader discards what its depth material keeps. ${LIKEWISE}` },
  alpha: {
    since: 183,
    problem: 'is cut out differently in its shadow',
    reason: `The shadow pass reads only map, alphaMap, colorNode and maskNode, and not opacity. ${IN_COLOUR}`,
    onWebGl: { reason: `Shadows read only \`map\` and \`alphaMap\`, not \`opacity\` or a shader's alpha. ${LIKEWISE}` },
  },
};

const cutOuts = Object.entries(CUT_OUTS).map(([kind, { since, ...advice }]): [string, CauseDefinition] => [
  kind,
  {
    proves(facts) {
      const cut = facts.outcome.sort === HOLE && facts.outcome.met?.draw;
      if (!cut || (cut.cutOut ?? 'alpha') !== kind) return false;
      // Both passes obey a plain alpha test, so there an old map is the likelier cause.
      const isStale = kind === 'alpha' && mayBeStale(facts.comparison.sample.objects[cut.object], facts);
      return !isStale && { caster: cut.object };
    },
    suggests: ({ blocker }) => blocker?.hit.draw.cutOut === kind,
    problem: 'casts a shadow where its material is cut away or fully transparent',
    ...advice,
    advise(_, light) {
      const { revision = since } = light.settings ?? {};
      const reason = `The shadow pass of r${revision} does not read this cut-out. ${cutOutAdvice(revision)}`;
      return isWebGl(light) || revision >= since ? {} : { reason, objects: {} };
    },
  },
]);

export const parity: Causes = {
  glass: {
    proves: ({ outcome }) => outcome.sort === GLASS && { caster: outcome.met?.draw.object },
    problem: 'is clear, and casts a solid shadow',
    reason: 'A map cannot let light through glass.',
    objects: NO_CASTING,
  },
  ...Object.fromEntries([...traps, ...cutOuts]),
  'receiver-position': {
    proves: ({ receiver }) => receiver.movesLookup,
    problem: 'is shadowed at the wrong place',
    reason: "A receiver's receivedShadowPositionNode must be in world space.",
    receivers: { 'material.receivedShadowPositionNode': null },
  },
  deformation: {
    suggests: (facts) => casterThat(facts, ({ isShaderDriven }) => isShaderDriven),
    problem: SHAPE,
    reason: 'Its positionNode gives another result under the shadow camera. Give it the view camera through a uniform.',
    onWebGl: { reason: `Its depth material puts its vertices elsewhere than its own shader does. ${LIKEWISE}` },
  },
  unseen: {
    problem: 'shows a shadow that nothing visible casts',
    reason: 'Look for a caster that only the shadow camera sees, or a node that darkens by itself.',
  },
};
