import { cutOutAdvice } from '../../../model/config/renderers.ts';
import type { CasterDraw, ObjectFacts } from '../../../model/evidence/truth-sample.ts';
import { OPACITY_MASK } from '../../../model/result/change.ts';
import {
  type Adviser,
  byRenderer,
  type CauseDefinition,
  type Causes,
  depthMaterialOf,
  isWebGl,
  onGroups,
  plain,
} from '../cause.ts';
import { onObjects } from '../changes.ts';
import { casterThat, type ErrorFacts } from '../error-facts.ts';
import { mayBeStale } from './stale.ts';

const SOLID = 'casts a shadow where its material is cut away';
const SHAPE = 'casts the shadow of another shape than it shows';
const CLIPPED = 'casts a shadow from the part that is clipped away';
const CUT_OTHERWISE = 'is cut out differently in its shadow';
const IN_COLOUR =
  'Move the cut-out into maskNode, or into the alpha of colorNode with an alphaTest: both passes obey those.';

const needsDepthMaterial =
  (problem: string, why: string): Adviser =>
  (_, light) => ({
    problem,
    reason: `${why} Give the mesh a \`${depthMaterialOf(light)}\` that does the same, with the same uniforms.`,
  });

/** For a caster that the shadow pass gives another shape, which may lie so many of its radii beyond its bounds. */
function twoShapes(trap: ObjectFacts['shapeTrap'], radii: number, advise: Adviser): CauseDefinition {
  const within = (reach: number) => (facts: ErrorFacts) =>
    casterThat(facts, ({ shapeTrap }) => shapeTrap === trap, reach);
  return { proves: within(0), suggests: within(radii), advise };
}

/** `WebGPURenderer`'s shadow pass reads the colour's alpha from r181, and masks from r183. */
const FIRST_REVISIONS: Partial<Record<NonNullable<CasterDraw['cutOut']>, number>> = {
  'opacity-node': 183,
  'vertex-alpha': 183,
  alpha: 183,
  'alpha-test-node': 181,
  'alpha-hash': 181,
  blend: 181,
};

const onAnyRevision =
  (kind: CasterDraw['cutOut'], advise: Adviser): Adviser =>
  (fault, light) => {
    const [advice, revision = Infinity] = [advise(fault, light), light.settings?.revision];
    if (isWebGl(light) || revision >= (FIRST_REVISIONS[kind ?? 'alpha'] ?? 0)) return advice;
    return {
      problem: advice.problem,
      reason: `The shadow pass of r${revision} does not read this cut-out. ${cutOutAdvice(revision)}`,
    };
  };

function cutOut(kind: CasterDraw['cutOut'], advise: Adviser): CauseDefinition {
  const proves = (facts: ErrorFacts) => {
    const cut = facts.outcome.hole?.draw;
    if (!cut || (cut.cutOut ?? 'alpha') !== kind) return false;
    // Both passes obey a plain alpha test, so there an old map is the likelier cause.
    return (
      !(kind === 'alpha' && mayBeStale(facts.comparison.sample.objects[cut.object], facts)) && { caster: cut.object }
    );
  };
  return { proves, suggests: ({ blocker }) => blocker?.hit.draw.cutOut === kind, advise: onAnyRevision(kind, advise) };
}

/** A shadow position, a vertex node and a vertex shader can put a caster anywhere. */
const ANYWHERE = 1000;

export const parity: Causes = {
  glass: {
    proves: ({ outcome }) => outcome.isGlass && { caster: outcome.hole?.draw.object },
    advise: plain('is clear, and casts a solid shadow', 'A map cannot let light through glass.', ['castShadow', false]),
  },
  'shadow-position': twoShapes(
    'shadow-position',
    ANYWHERE,
    plain(SHAPE, 'Its castShadowPositionNode is not its positionNode.', ['material.castShadowPositionNode', null]),
  ),
  'vertex-node': twoShapes(
    'vertex-node',
    ANYWHERE,
    plain(SHAPE, 'The shadow pass ignores vertexNode. Move the deformation into positionNode.'),
  ),
  'depth-material': twoShapes(
    'depth-material',
    ANYWHERE,
    needsDepthMaterial(SHAPE, "Its vertex shader moves it, and three's depth material does not."),
  ),
  'shadow-mask': twoShapes(
    'shadow-mask',
    2,
    plain(SHAPE, 'Its maskShadowNode is not its maskNode.', ['material.maskShadowNode', null]),
  ),
  lod: twoShapes(
    'lod',
    2,
    plain(
      SHAPE,
      'The shadow camera picks another level of detail. Turn autoUpdate off on the LOD, and update it with the view camera each frame.',
    ),
  ),
  wireframe: twoShapes(
    'wireframe',
    2,
    plain('shows as a wireframe and casts a solid shadow', 'The shadow pass ignores wireframe.', ['castShadow', false]),
  ),
  sprite: twoShapes(
    'sprite',
    2,
    plain(
      SHAPE,
      'The shadow pass does not turn a sprite to the camera. Use a plane that you turn yourself, or cast nothing.',
      ['castShadow', false],
    ),
  ),
  'opacity-node': cutOut(
    'opacity-node',
    plain(SOLID, 'The shadow pass ignores opacityNode, and needs the cut-out as a mask.', [
      'material.maskShadowNode',
      OPACITY_MASK,
    ]),
  ),
  'alpha-test-node': cutOut(
    'alpha-test-node',
    plain(SOLID, 'The shadow pass ignores alphaTestNode, and needs the same threshold as a number.', [
      'material.alphaTest',
      0.5,
    ]),
  ),
  'alpha-hash': cutOut(
    'alpha-hash',
    plain(SOLID, 'The shadow pass ignores alphaHash, and needs an alpha test as well.', ['material.alphaTest', 0.5]),
  ),
  'vertex-alpha': cutOut(
    'vertex-alpha',
    byRenderer(
      plain(SOLID, `The shadow pass ignores the alpha of vertex colours. ${IN_COLOUR}`),
      needsDepthMaterial(SOLID, "three's depth material ignores the alpha of vertex colours."),
    ),
  ),
  blend: cutOut(
    'blend',
    plain(
      'casts a shadow where it is fully transparent',
      'A map cannot blend. It needs an alpha test, or castShadow off.',
      ['material.alphaTest', 0.5],
    ),
  ),
  clipping: cutOut(
    'clipping',
    byRenderer(
      onGroups(CLIPPED, 'Its ClippingGroup does not clip shadows.', 'clipShadows'),
      plain(
        CLIPPED,
        "A material's planes clip its shadow only with `clipShadows`, and the renderer's own planes never do.",
        ['material.clipShadows', true],
      ),
    ),
  ),
  discard: cutOut('discard', needsDepthMaterial(SOLID, 'Its fragment shader discards what its depth material keeps.')),
  alpha: cutOut(
    'alpha',
    byRenderer(
      plain(
        CUT_OTHERWISE,
        `The shadow pass reads only map, alphaMap, colorNode and maskNode, and not opacity. ${IN_COLOUR}`,
      ),
      needsDepthMaterial(
        CUT_OTHERWISE,
        "three's depth material tests only `map` and `alphaMap`, and not `opacity` or what a shader does to alpha.",
      ),
    ),
  ),
  'receiver-position': {
    proves: ({ receiver }) => receiver.movesLookup,
    advise({ receivers }) {
      const reason = "A receiver's receivedShadowPositionNode must be in world space.";
      const fix = onObjects(receivers, 'material.receivedShadowPositionNode', null, reason);
      return { problem: 'is shadowed at the wrong place', reason, fix };
    },
  },
  deformation: {
    suggests: (facts) => casterThat(facts, ({ isShaderDriven }) => isShaderDriven),
    advise: byRenderer(
      plain(
        SHAPE,
        'Its positionNode gives another result under the shadow camera. Give it the view camera through a uniform.',
      ),
      needsDepthMaterial(SHAPE, 'Its depth material puts its vertices elsewhere than its own shader does.'),
    ),
  },
  unseen: {
    advise: plain(
      'shows a shadow that nothing visible casts',
      'Look for a caster that only the shadow camera sees, or a node that darkens by itself.',
    ),
  },
};
