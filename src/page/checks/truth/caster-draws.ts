import type { BatchedMesh, Mesh, Object3D, WebGPURenderer } from 'three/webgpu';
import type { CasterDraw, Side } from '../../../model/evidence/truth-sample.ts';
import type { OwnedCommand } from '../../renderer/passes.ts';
import { sceneDrawsOf } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { renderHeld } from '../../stage/observe.ts';
import { type AnyMaterial, isCatcher, isClearGlass, NORMAL_BLENDING } from '../../three/caster-state.ts';
import { glslTraits } from '../../three/glsl-traits.ts';
import { buffersOf } from '../../three/old-revisions.ts';
import { relistInstances } from '../../three/private-names.ts';

export const SIDES: Side[] = ['front', 'back', 'both'];
const OPPOSITE: Record<Side, Side> = { front: 'back', back: 'front', both: 'both' };
const VSM_SHADOW_MAP = 3;

const isVsm = (renderer: WebGPURenderer): boolean => renderer.shadowMap.type === VSM_SHADOW_MAP;

/** Under VSM, three draws receivers into the maps as well. */
export const entersMaps = (object: Object3D, renderer: WebGPURenderer): boolean =>
  object.castShadow || (isVsm(renderer) && object.receiveShadow);

export function shadowSideOf({ side, shadowSide = null }: AnyMaterial, renderer: WebGPURenderer): Side {
  if (shadowSide !== null) return SIDES[shadowSide];
  return isVsm(renderer) ? SIDES[side] : OPPOSITE[SIDES[side]];
}

/** The visible pass's draws of every caster, those that the camera's frustum or layers leave out included. */
export function drawEveryCaster(
  call: RenderCall,
  shadowLayersMask: number,
  isCaster: (object: Object3D) => boolean,
): OwnedCommand[] {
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
    if (!isCaster(object)) return;
    override(object, 'frustumCulled', false);
    override(object as BatchedMesh, 'perObjectFrustumCulled', false);
    relistInstances(object);
  });
  try {
    const seen = new Set<string>();
    return sceneDrawsOf(renderHeld(call)).filter(({ owner: { object, material }, pipeline, args }) => {
      // A transparent, double-sided material is drawn twice, a side at a time.
      const key = `${object.id} ${material.uuid} ${args}`;
      const isTriangles = pipeline.topology === 'triangle-list';
      return isTriangles && isCaster(object) && !seen.has(key) && seen.add(key);
    });
  } finally {
    for (const restore of undo) restore();
  }
}

function cutOutOf(material: AnyMaterial, mesh: Mesh, { pipeline }: OwnedCommand): CasterDraw['cutOut'] {
  if (pipeline.isClipped) return 'clipping';
  if (glslTraits.get(material)?.discards) return 'discard';
  if (material.opacityNode) return 'opacity-node';
  if (material.alphaTestNode) return 'alpha-test-node';
  if (material.alphaHash) return 'alpha-hash';
  if (material.vertexColors && buffersOf(mesh).attributes.color?.itemSize === 4) return 'vertex-alpha';
  return pipeline.blends && material.alphaTest === 0 && !material.maskNode ? 'blend' : 'alpha';
}

/** Whether an editor's helpers cast is up to the shadow node. */
const isGizmo = (object: Object3D | null): boolean =>
  object !== null &&
  (object.type.endsWith('Helper') ||
    'isTransformControlsRoot' in object ||
    object.userData.gizmo === true ||
    isGizmo(object.parent));

function opacityOf({ pipeline, owner }: OwnedCommand, { camera }: RenderCall, isMeant: boolean): CasterDraw['opacity'] {
  const material: AnyMaterial = owner.material;
  const isUnseen = pipeline.blends && (material.opacity === 0 || isCatcher(material));
  if (!isMeant || isUnseen || isGizmo(owner.object) || !owner.object.layers.test(camera.layers)) return 'proxy';
  if (material.castShadowNode) return 'authored';
  if (isClearGlass(material)) return 'clear';
  const isOddlyBlended = pipeline.blends && material.blending !== NORMAL_BLENDING;
  if (isOddlyBlended || (material.transmission ?? 0) > 0 || material.transmissionNode) return 'translucent';
  return pipeline.discards || pipeline.isClipped || pipeline.blends ? 'shader' : 'solid';
}

/** `isMeant`: its author told it, or its group, to cast. */
export function describeCaster(
  command: OwnedCommand,
  call: RenderCall,
  isMeant: boolean,
): Omit<CasterDraw, 'object' | 'shape' | 'firstVertex' | 'instanceCount'> {
  const { pipeline, owner } = command;
  const material: AnyMaterial = owner.material;
  const hasHoles = pipeline.discards || pipeline.isClipped || pipeline.blends;
  return {
    opacity: opacityOf(command, call, isMeant),
    cutOut: hasHoles ? cutOutOf(material, owner.object, command) : undefined,
    blends: pipeline.blends || material.alphaHash,
    isMirrored: owner.object.matrixWorld.determinant() < 0,
    visibleSide: SIDES[material.side],
    shadowSide: shadowSideOf(material, call.renderer),
  };
}
