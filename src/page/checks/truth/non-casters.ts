import type { Mesh, Object3D } from 'three/webgpu';
import { isClearGlass, materialsOf, worldSphereOf } from '../../three/caster-state.ts';
import { buffersOf } from '../../three/old-revisions.ts';

/** They are read and sorted into a tree for each sample, which must stay a small part of its cost. */
const MOST_TRIANGLES = 150_000;
const MOST_MESHES = 200;

/** A sky is unlit or has a shader of its own, and grass is instanced or cut out. */
function looksSolid(mesh: Mesh): boolean {
  const isScattered = 'isInstancedMesh' in mesh || 'isBatchedMesh' in mesh || 'instanceCount' in mesh.geometry;
  return (
    !isScattered &&
    materialsOf(mesh).every(
      (material) =>
        'emissive' in material && !material.transparent && material.alphaTest === 0 && !isClearGlass(material),
    )
  );
}

/** The largest of the meshes that would stop light in the real world, and that are no casters. */
export function largestNonCasters(scene: Object3D, isCaster: (object: Object3D) => boolean): Set<Object3D> {
  const found: { mesh: Mesh; radius: number }[] = [];
  scene.traverseVisible((object) => {
    const mesh = object as Mesh;
    if (mesh.isMesh && !isCaster(mesh) && looksSolid(mesh)) found.push({ mesh, radius: worldSphereOf(mesh).radius });
  });
  const chosen = new Set<Object3D>();
  let room = MOST_TRIANGLES;
  for (const { mesh } of found.sort((a, b) => b.radius - a.radius).slice(0, MOST_MESHES)) {
    const triangles = ((buffersOf(mesh).index ?? buffersOf(mesh).attributes.position)?.count ?? 0) / 3;
    if (triangles > room) continue;
    room -= triangles;
    chosen.add(mesh);
  }
  return chosen;
}
