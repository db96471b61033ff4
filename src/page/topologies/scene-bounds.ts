import { Box3, type DirectionalLight, type InstancedMesh, Matrix4, type Mesh, type Scene, Vector3 } from 'three/webgpu';
import { isShaderDeformed, meshBox } from './object-bounds.ts';

/** One set of meshes, boxed along the world's axes and along the light's. */
export interface Extent {
  world: Box3;
  light: Box3;
}

/** Light space is world space turned so that +z points at the sun. It shares the world's origin. */
export interface SceneBounds {
  lightToWorld: Matrix4;
  worldToLight: Matrix4;
  casters: Extent;
  receivers: Extent;
}

const moved = new Box3();
const toLight = new Matrix4();

const emptyExtent = (): Extent => ({ world: new Box3(), light: new Box3() });

/** The same turn that three gives the sun's shadow camera. */
function lightBasis(sun: DirectionalLight): Matrix4 {
  const from = new Vector3().setFromMatrixPosition(sun.matrixWorld);
  const to = new Vector3().setFromMatrixPosition(sun.target.matrixWorld);
  return new Matrix4().lookAt(new Vector3(), to.sub(from), sun.shadow.camera.up);
}

/** A deformed mesh that opts out of culling says that its geometry does not tell where the shader puts it. */
const isPlacedByShader = (mesh: Mesh): boolean =>
  !mesh.frustumCulled && !(mesh as InstancedMesh).isInstancedMesh && isShaderDeformed(mesh);

/** Sets `moved`, as `Box3.applyMatrix4` would for a matrix without perspective. It runs for every mesh in every frame. */
function moveBox({ min, max }: Box3, { elements: m }: Matrix4): void {
  const { min: least, max: most } = Math;
  for (let axis = 0; axis < 3; axis++) {
    const [x, y, z] = [m[axis], m[axis + 4], m[axis + 8]];
    const low = least(x * min.x, x * max.x) + least(y * min.y, y * max.y) + least(z * min.z, z * max.z);
    const high = most(x * min.x, x * max.x) + most(y * min.y, y * max.y) + most(z * min.z, z * max.z);
    moved.min.setComponent(axis, low + m[axis + 12]);
    moved.max.setComponent(axis, high + m[axis + 12]);
  }
}

/** Where the visible casters and receivers are now. */
export function measureScene(scene: Scene, sun: DirectionalLight): SceneBounds {
  scene.updateMatrixWorld();
  const lightToWorld = lightBasis(sun);
  const worldToLight = lightToWorld.clone().transpose();
  const casters = emptyExtent();
  const receivers = emptyExtent();
  let roamingSize = 0;

  scene.traverseVisible((object) => {
    const mesh = object as Mesh;
    if (!mesh.geometry || !(mesh.castShadow || mesh.receiveShadow)) return;
    const { box, toWorld } = meshBox(mesh);
    if (box.isEmpty()) return;
    moveBox(box, toWorld ? toLight.multiplyMatrices(worldToLight, toWorld) : worldToLight);
    if (mesh.castShadow) casters.light.union(moved);
    if (mesh.receiveShadow) receivers.light.union(moved);
    if (toWorld) moveBox(box, toWorld);
    else moved.copy(box);
    if (mesh.castShadow) casters.world.union(moved);
    if (mesh.receiveShadow) receivers.world.union(moved);
    if (mesh.castShadow && isPlacedByShader(mesh)) roamingSize = Math.max(roamingSize, moved.min.distanceTo(moved.max));
  });

  if (roamingSize > 0) {
    casters.world.union(moved.copy(receivers.world).expandByScalar(roamingSize));
    casters.light.union(moved.applyMatrix4(worldToLight));
  }
  // A scene may gain its meshes later. Until then any finite box serves.
  for (const { world, light } of [casters, receivers]) {
    if (!world.isEmpty()) continue;
    world.copy(casters.world).union(receivers.world);
    if (world.isEmpty()) world.setFromCenterAndSize(new Vector3(), new Vector3(1, 1, 1));
    light.copy(world).applyMatrix4(worldToLight);
  }
  return { lightToWorld, worldToLight, casters, receivers };
}

/** A square of light space, across the light. */
export interface Footprint {
  x: number;
  y: number;
  width: number;
}

/** Below this sine of its elevation, a sun's rays are taken never to leave the scene through the floor. */
const GRAZING_SINE = 0.02;

/**
 * The light-space depths between which a map over `footprint` must hold casters and receivers. Rays enter through the
 * casters' ceiling and leave through the receivers' floor, which keeps a vast ground from stretching the range.
 */
export function depthRange(bounds: SceneBounds, footprint: Footprint): { top: number; bottom: number } {
  const { casters, receivers, lightToWorld } = bounds;
  // A receiver nearer to the light than the map's near plane is lit in any case, so only casters raise the top.
  let top = casters.light.max.z;
  let bottom = receivers.light.min.z;
  const [, riseX, , , , riseY, , , , riseZ] = lightToWorld.elements;
  if (riseZ > GRAZING_SINE) {
    const centreHeight = riseX * footprint.x + riseY * footprint.y;
    const spread = ((Math.abs(riseX) + Math.abs(riseY)) * footprint.width) / 2;
    top = Math.min(top, (casters.world.max.y - centreHeight + spread) / riseZ);
    bottom = Math.max(bottom, (receivers.world.min.y - centreHeight - spread) / riseZ);
  }
  // Whole steps keep the stored depths still while things move a little, and leave room for the bias.
  const step = footprint.width / 8;
  return { top: (Math.ceil(top / step) + 1) * step, bottom: (Math.floor(Math.min(top, bottom) / step) - 1) * step };
}

/** The part of the receivers' box on which a shadow can fall. */
export function shadowedBox({ casters, receivers, lightToWorld }: SceneBounds): Box3 {
  const toSun = new Vector3().setFromMatrixColumn(lightToWorld, 2);
  if (toSun.y <= GRAZING_SINE) return receivers.world.clone();
  const drop = Math.max(0, casters.world.max.y - receivers.world.min.y);
  const swept = casters.world.clone().translate(toSun.multiplyScalar(-drop / toSun.y));
  swept.union(casters.world).intersect(receivers.world);
  return swept.isEmpty() ? receivers.world.clone() : swept;
}
