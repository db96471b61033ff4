import { type Change, OPACITY_MASK } from '../../model/result/change.ts';
import type { Adviser } from './adviser.ts';
import { onLight, onObjects, round } from './changes.ts';

/** A cause with nothing to measure, and the property of the objects at fault that cures it, if one does. */
const plain =
  (problem: string, reason: string, cure?: [property: string, to: Change['to']]): Adviser =>
  ({ objects }) => ({ problem, reason, fix: cure && onObjects(objects, ...cure, reason) });

const onGroups =
  (problem: string, reason: string, property: string, descendants?: true): Adviser =>
  ({ groups }) => ({
    problem,
    reason,
    fix: onObjects(groups, property, true, reason).map((change) => ({ ...change, subject: 'group', descendants })),
  });

const SOLID = 'casts a shadow where its material is cut away';
const SHAPE = 'casts the shadow of another shape than it shows';
const IN_COLOUR =
  'Move the cut-out into maskNode, or into the alpha of colorNode with an alphaTest: both passes obey those.';
const NOT_HANDED_DOWN = 'The flag is set on a group, and three does not hand it down to the meshes.';

/** For the causes that lie in an object or its material. */
export const OBJECT_ADVISERS = {
  'missing/layers': ({ objects }, light) => {
    const mask = objects.reduce((all, { layersMask = -1 }) => all | layersMask, light.settings?.layersMask ?? 0);
    const reason = 'The shadow camera must have its layer enabled.';
    return {
      problem: 'is on no layer that the shadow camera sees',
      reason,
      fix: onLight(light, { 'shadow.camera.layers.mask': mask }, reason),
    };
  },
  'missing/face': ({ objects, texelMetres, supportTexels, normalBiasMetres }, light) => {
    const reason = 'three draws the back faces into the map, and an open surface has none here.';
    const normalBias = Math.max(normalBiasMetres, round(texelMetres * supportTexels));
    return {
      problem: 'casts nothing, because the shadow pass culls the side that faces the light',
      reason,
      fix: [
        ...onObjects(objects, 'material.shadowSide', 'DoubleSide', reason),
        ...onLight(light, { 'shadow.normalBias': normalBias }, 'lit faces that are in the map need a bias'),
      ],
    };
  },
  'missing/culled': plain(
    'is never drawn into the map',
    'It is culled by bounds that no longer hold it, or is hidden while another camera, such as a CubeCamera, draws the maps. Compute its bounding sphere again after it moves, or do not cull it.',
    ['frustumCulled', false],
  ),
  'missing/group-cast-flag': onGroups(
    'casts nothing: castShadow is set on its group, and on none of its meshes',
    NOT_HANDED_DOWN,
    'castShadow',
    true,
  ),
  'missing/group-receive-flag': onGroups(
    'shows no shadows: receiveShadow is set on its group, and on none of its meshes',
    NOT_HANDED_DOWN,
    'receiveShadow',
    true,
  ),
  'missing/receive-flag': plain('shows none of the shadows that are drawn onto it', 'It does not receive shadows.', [
    'receiveShadow',
    true,
  ]),
  'missing/unlit-receiver': plain(
    'shows none of the shadows that are drawn onto it',
    'A MeshBasicMaterial is not lit, so it shows no shadow. Give it a lit material, or lay a ShadowMaterial over it.',
  ),
  'missing/cast-shadow-node': plain(
    'casts nothing through its castShadowNode',
    "The node's alpha is how much light it stops, and its colour counts only with renderer.shadowMap.transmitted. Correct the node, or remove it.",
    ['material.castShadowNode', null],
  ),
  'missing/unexplained': plain(
    'is drawn into the map but casts no shadow here',
    "Check the shadow node's lookup and filter, and any depthNode or onBeforeShadow of the caster.",
  ),
  'stale/returned-pose': plain(
    'is back exactly at an earlier pose, and one pass still draws it at its last',
    'Up to r185, three misses a return to an earlier matrix. Upgrade to r186, or return to a pose that differs by a millimetre.',
  ),
  'parity/glass': plain('is clear, and casts a solid shadow', 'A map cannot let light through glass.', [
    'castShadow',
    false,
  ]),
  'parity/opacity-node': plain(SOLID, 'The shadow pass ignores opacityNode, and needs the cut-out as a mask.', [
    'material.maskShadowNode',
    OPACITY_MASK,
  ]),
  'parity/alpha-test-node': plain(
    SOLID,
    'The shadow pass ignores alphaTestNode, and needs the same threshold as a number.',
    ['material.alphaTest', 0.5],
  ),
  'parity/alpha-hash': plain(SOLID, 'The shadow pass ignores alphaHash, and needs an alpha test as well.', [
    'material.alphaTest',
    0.5,
  ]),
  'parity/vertex-alpha': plain(SOLID, `The shadow pass ignores the alpha of vertex colours. ${IN_COLOUR}`),
  'parity/blend': plain(
    'casts a shadow where it is fully transparent',
    'A map cannot blend. It needs an alpha test, or castShadow off.',
    ['material.alphaTest', 0.5],
  ),
  'parity/clipping': onGroups(
    'casts a shadow from the part that is clipped away',
    'Its ClippingGroup does not clip shadows.',
    'clipShadows',
  ),
  'parity/alpha': plain(
    'is cut out differently in its shadow',
    `The shadow pass reads only map, alphaMap, colorNode and maskNode, and not opacity. ${IN_COLOUR}`,
  ),
  'parity/shadow-position': plain(SHAPE, 'Its castShadowPositionNode is not its positionNode.', [
    'material.castShadowPositionNode',
    null,
  ]),
  'parity/vertex-node': plain(SHAPE, 'The shadow pass ignores vertexNode. Move the deformation into positionNode.'),
  'parity/depth-material': plain(SHAPE, 'The shadow pass does not run its vertex shader.'),
  'parity/discard': plain(SOLID, 'The shadow pass does not run its fragment shader.'),
  'parity/shadow-mask': plain(SHAPE, 'Its maskShadowNode is not its maskNode.', ['material.maskShadowNode', null]),
  'parity/lod': plain(
    SHAPE,
    'The shadow camera picks another level of detail. Turn autoUpdate off on the LOD, and update it with the view camera each frame.',
  ),
  'parity/wireframe': plain('shows as a wireframe and casts a solid shadow', 'The shadow pass ignores wireframe.', [
    'castShadow',
    false,
  ]),
  'parity/sprite': plain(
    SHAPE,
    'The shadow pass does not turn a sprite to the camera. Use a plane that you turn yourself, or cast nothing.',
    ['castShadow', false],
  ),
  'parity/deformation': plain(
    SHAPE,
    'Its positionNode gives another result under the shadow camera. Give it the view camera through a uniform.',
  ),
  'parity/receiver-position': ({ receiver }) => {
    const reason = "A receiver's receivedShadowPositionNode must be in world space.";
    return {
      problem: 'is shadowed at the wrong place',
      reason,
      fix: onObjects([receiver], 'material.receivedShadowPositionNode', null, reason),
    };
  },
  'parity/unseen': plain(
    'shows a shadow that nothing visible casts',
    'Look for a caster that only the shadow camera sees, or a node that darkens by itself.',
  ),
} satisfies Record<string, Adviser>;
