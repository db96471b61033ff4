import type { BatchedMesh, Mesh, Object3D, WebGPURenderer } from 'three/webgpu';
import type { CasterDraw, Side } from '../../../model/evidence/truth-sample.ts';
import type { OwnedCommand } from '../../renderer/passes.ts';
import { sceneDrawsOf } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { renderHeld } from '../../stage/observe.ts';
import type { AnyMaterial } from '../../three/caster-state.ts';

export const SIDES: Side[] = ['front', 'back', 'both'];
const OPPOSITE: Record<Side, Side> = { front: 'back', back: 'front', both: 'both' };
const VSM_SHADOW_MAP = 3;
const NORMAL_BLENDING = 1;

const isVsm = (renderer: WebGPURenderer): boolean => renderer.shadowMap.type === VSM_SHADOW_MAP;

/** Under VSM, three draws receivers into the maps as well. */
export const entersMaps = (object: Object3D, renderer: WebGPURenderer): boolean =>
  object.castShadow || (isVsm(renderer) && object.receiveShadow);

export function shadowSideOf({ side, shadowSide }: AnyMaterial, renderer: WebGPURenderer): Side {
  if (shadowSide !== null) return SIDES[shadowSide];
  return isVsm(renderer) ? SIDES[side] : OPPOSITE[SIDES[side]];
}

/** The visible pass's draws of every caster, those that the camera's frustum or layers leave out included. */
export function drawEveryCaster(call: RenderCall, shadowLayersMask: number): OwnedCommand[] {
  const undo: (() => void)[] = [];
  const override = <Target extends object, Field extends keyof Target>(
    target: Target,
    field: Field,
    value: Target[Field],
  ): void => {
    const kept = target[field];
    if (kept === undefined || kept === value) return;
    target[field] = value;
    undo.push(() => Object.assign(target, { [field]: kept }));
  };
  override(call.camera.layers, 'mask', call.camera.layers.mask | shadowLayersMask);
  call.scene.traverseVisible((object) => {
    override(object as Object3D & { isBundleGroup?: boolean }, 'isBundleGroup', false);
    if (!entersMaps(object, call.renderer)) return;
    override(object, 'frustumCulled', false);
    override(object as BatchedMesh, 'perObjectFrustumCulled', false);
    // A batch keeps its last list of instances unless it is told that their visibility changed.
    if ('_visibilityChanged' in object) object._visibilityChanged = true;
  });
  try {
    const seen = new Set<string>();
    return sceneDrawsOf(renderHeld(call)).filter(({ owner: { object, material }, pipeline, args }) => {
      // A transparent, double-sided material is drawn twice, a side at a time.
      const key = `${object.id} ${material.uuid} ${args}`;
      const isTriangles = pipeline.topology === 'triangle-list';
      return isTriangles && entersMaps(object, call.renderer) && !seen.has(key) && seen.add(key);
    });
  } finally {
    for (const restore of undo) restore();
  }
}

function cutOutOf(material: AnyMaterial, mesh: Mesh, { pipeline }: OwnedCommand): CasterDraw['cutOut'] {
  if (pipeline.isClipped) return 'clipping';
  if (material.opacityNode) return 'opacity-node';
  if (material.alphaTestNode) return 'alpha-test-node';
  if (material.alphaHash) return 'alpha-hash';
  if (material.vertexColors && mesh.geometry.attributes.color?.itemSize === 4) return 'vertex-alpha';
  return pipeline.blends && material.alphaTest === 0 && !material.maskNode ? 'blend' : 'alpha';
}

/** Whether an editor's helpers cast is up to the shadow node. */
const isGizmo = (object: Object3D | null): boolean =>
  object !== null &&
  (object.type.endsWith('Helper') ||
    'isTransformControlsRoot' in object ||
    object.userData.gizmo === true ||
    isGizmo(object.parent));

export function describeCaster(
  command: OwnedCommand,
  { renderer, camera }: RenderCall,
): Omit<CasterDraw, 'object' | 'firstVertex'> {
  const { pipeline, owner } = command;
  const material: AnyMaterial = owner.material;
  // The author has said what its shadow is to be, or has made something through which light partly passes.
  const isUnknown =
    !owner.object.castShadow ||
    isGizmo(owner.object) ||
    !owner.object.layers.test(camera.layers) ||
    material.castShadowNode ||
    (material.transmission ?? 0) > 0 ||
    material.transmissionNode ||
    (pipeline.blends &&
      (material.blending !== NORMAL_BLENDING || material.opacity === 0 || 'isShadowMaterial' in material));
  const hasHoles = pipeline.discards || pipeline.isClipped || pipeline.blends;
  return {
    opacity: isUnknown ? 'unknown' : hasHoles ? 'shader' : 'solid',
    cutOut: hasHoles ? cutOutOf(material, owner.object, command) : undefined,
    blends: pipeline.blends || material.alphaHash,
    isMirrored: owner.object.matrixWorld.determinant() < 0,
    visibleSide: SIDES[material.side],
    shadowSide: shadowSideOf(material, renderer),
  };
}
