import type { Camera, Material, Matrix4, Mesh, Object3D, OrthographicCamera, Texture } from 'three/webgpu';
import type { Triple } from '../../model/config/plan.ts';
import { minus, unit } from '../../model/geometry/vector.ts';
import type { CasterBox } from '../three/caster-boxes.ts';
import { materialsOf } from '../three/caster-state.ts';
import type { ShadowLight } from '../three/internals.ts';
import { placeOf, shadowLightsOf } from '../three/scene-graph.ts';
import { boxesAround } from '../three/whereabouts.ts';
import { drawing } from './passes.ts';
import {
  asHarnessWork,
  callBegun,
  callDropped,
  callEnded,
  contactTargets,
  drawsWorld,
  type RenderCall,
} from './render-calls.ts';

/**
 * A render of the scene into a texture that may be a shadow. A `silhouette` is taken by an orthographic camera with one
 * material for everything, as by drei's `ContactShadows`. A `light-map` gathers the shadows of lights that the picture
 * does not have, as `AccumulativeShadows` does.
 */
export interface Bake {
  kind: 'silhouette' | 'light-map';
  scene: Object3D;
  layers: Camera['layers'];
  /** Of a silhouette: how far its camera sees. */
  farMetres?: number;
  lights: Set<ShadowLight>;
  towardsLights: Triple[];
  /** The textures that it was drawn to, and blurred through. */
  textures: Set<Texture>;
  boxes: CasterBox[];
  /** Of every mesh, since any might come to show it. */
  places: Map<Object3D, Matrix4>;
  /** How often it has been drawn. */
  count: number;
  /** We kept its last drawing from the GPU, so it does not hold what the app meant. */
  isLost: boolean;
}

/** A flat, transparent mesh that shows a bake. */
export interface ContactShadow {
  plane: Mesh;
  bake: Bake;
}

const KEPT_DIRECTIONS = 64;
const FLAT = 1e-3;

const bakes = new WeakMap<Texture, Bake>();
const lightMaps = new WeakMap<ShadowLight, Bake>();
const bakedScenes = new WeakSet<Object3D>();

/** Those that a material names itself, in its uniforms or in its nodes. */
function texturesOf(material: Material): Texture[] {
  const uniforms = Object.values<{ value?: unknown }>(Reflect.get(material, 'uniforms') ?? {});
  const held = new Set<unknown>([...Object.values(material), ...uniforms.map((uniform) => uniform?.value)]);
  for (const each of held) {
    const node = each as { isNode?: boolean; isTextureNode?: boolean; value: unknown; getChildren(): unknown[] } | null;
    if (node?.isTextureNode) held.add(node.value);
    if (node?.isNode) for (const child of node.getChildren()) held.add(child);
  }
  return [...held].filter((each): each is Texture => (each as Texture | null)?.isTexture === true);
}

const bakeShownBy = (mesh: Mesh): Bake | undefined =>
  materialsOf(mesh)
    .flatMap((material) => (material ? texturesOf(material) : []))
    .map((texture) => bakes.get(texture))
    .find(Boolean);

const mayBePlane = (object: Object3D): object is Mesh =>
  (object as Mesh).isMesh === true && materialsOf(object as Mesh)[0]?.transparent === true;

function isFlat({ geometry }: Mesh): boolean {
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  const { min, max } = geometry.boundingBox as NonNullable<typeof geometry.boundingBox>;
  const sides = minus(max.toArray(), min.toArray());
  return Math.min(...sides) <= FLAT * Math.max(...sides);
}

/** The shadows that a scene shows as pictures on planes, and not through a light's map. */
export function contactShadowsOf(scene: Object3D): ContactShadow[] {
  if (!bakedScenes.has(scene)) return [];
  const shining = shadowLightsOf(scene);
  const found: ContactShadow[] = [];
  scene.traverseVisible((plane) => {
    const bake = mayBePlane(plane) ? bakeShownBy(plane) : undefined;
    if (bake?.scene !== scene || !isFlat(plane as Mesh)) return;
    // A mirror's picture, or what shows through glass, has the scene's own lights.
    if (bake.kind === 'light-map' && [...bake.lights].every((light) => shining.includes(light))) return;
    for (const texture of bake.textures) contactTargets.add(texture);
    found.push({ plane: plane as Mesh, bake });
  });
  return found;
}

/** What a bake would be drawn from now. */
export function boxesFor({ scene, kind, layers }: Bake): CasterBox[] {
  const boxes: CasterBox[] = [];
  scene.traverseVisible((object) => {
    const mesh = object as Mesh;
    if (!mesh.isMesh || !mesh.layers.test(layers) || (kind === 'light-map' && !mesh.castShadow)) return;
    if (!mayBePlane(object) || !bakeShownBy(mesh)) boxes.push(...boxesAround(mesh));
  });
  return boxes;
}

function noteBake({ scene, camera, target, passes }: RenderCall, kind: Bake['kind'], lights: ShadowLight[]): void {
  const texture = target?.texture as Texture;
  // Two targets take turns to hold a light map.
  const known = bakes.get(texture) ?? (kind === 'light-map' ? lightMaps.get(lights[0]) : undefined);
  const bake: Bake = known ?? {
    kind,
    scene,
    layers: camera.layers,
    lights: new Set(),
    towardsLights: [],
    textures: new Set(),
    boxes: [],
    places: new Map(),
    count: 0,
    isLost: false,
  };
  bakes.set(texture, bake);
  if (kind === 'light-map') lightMaps.set(lights[0], bake);
  bakedScenes.add(scene);
  bake.textures.add(texture);
  bake.count++;
  bake.isLost = passes.some(({ skipped }) => skipped) || (kind === 'light-map' && bake.isLost);
  if (kind === 'silhouette') bake.farMetres = (camera as OrthographicCamera).far;
  for (const light of lights) bake.lights.add(light);
  if (!drawing.keepsCommands) return;
  const towards = lights.flatMap((light) => (light.target ? [unit(minus(placeOf(light), placeOf(light.target)))] : []));
  bake.towardsLights = [...bake.towardsLights, ...towards].slice(-KEPT_DIRECTIONS);
  bake.boxes = boxesFor(bake);
  bake.places.clear();
  scene.traverse((object) => 'isMesh' in object && bake.places.set(object, object.matrixWorld.clone()));
}

/** A blur draws a lone quad, which reads one target and fills another. */
function followBlur({ scene, target }: RenderCall): void {
  const quad = (scene.isScene ? scene.children[0] : scene) as Mesh | undefined;
  const bake = quad?.isMesh ? bakeShownBy(quad) : undefined;
  if (!bake || !target) return;
  bakes.set(target.texture as Texture, bake);
  bake.textures.add(target.texture as Texture);
}

/** Call it before the page's scripts run: a contact shadow is often drawn only once. */
export function watchContactShadows(): void {
  let lights: ShadowLight[] = [];
  let hasBakes = false;
  callBegun.listen(({ role, light }) => {
    if (role !== 'shadow') lights = [];
    else if (light) lights.push(light);
  });
  callEnded.listen((call) => {
    const { role, scene, camera, target, renderer } = call;
    if (role === 'shadow' || !target?.texture || camera.parent?.type === 'CubeCamera') return;
    if (!drawsWorld(call)) return void (hasBakes && followBlur(call));
    const isSilhouette = scene.overrideMaterial && 'isOrthographicCamera' in camera;
    const isView = target.width === renderer.domElement.width && target.height === renderer.domElement.height;
    if (!isSilhouette && (lights.length === 0 || isView)) return;
    hasBakes = true;
    asHarnessWork(() => noteBake(call, isSilhouette ? 'silhouette' : 'light-map', isSilhouette ? [] : lights));
  });
  callDropped.listen(({ target }) => {
    const bake = target && bakes.get(target.texture as Texture);
    if (bake) bake.isLost = true;
  });
}
