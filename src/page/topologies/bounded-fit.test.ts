import fc from 'fast-check';
import { positionLocal } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { describe, expect, it } from 'vitest';
import { boundedFit } from './bounded-fit.ts';

function stage({ scale = 1, elevation = 40, azimuth = 30, groundWidth = 100 } = {}) {
  const scene = new THREE.Scene();
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(groundWidth, groundWidth).rotateX(-Math.PI / 2));
  ground.receiveShadow = true;
  ground.scale.setScalar(scale);
  const sun = new THREE.DirectionalLight();
  const { degToRad } = THREE.MathUtils;
  sun.position.setFromSphericalCoords(scale, degToRad(90 - elevation), degToRad(azimuth));
  scene.add(ground, sun, sun.target);
  const add = (mesh, position = [0, 1, 0]) => {
    mesh.position.fromArray(position).multiplyScalar(scale);
    mesh.scale.setScalar(scale);
    mesh.castShadow = true;
    scene.add(mesh);
    return mesh;
  };
  const refit = boundedFit(scene, sun);
  /** Where a point lands in the map: each axis is in [0, 1] inside it. */
  const inMap = (point) => {
    sun.shadow.updateMatrices(sun);
    return point.clone().applyMatrix4(sun.shadow.matrix).toArray();
  };
  const covers = (point) => inMap(point).every((value) => value > 0 && value < 1);
  return { sun, add, refit, inMap, covers };
}

const box = () => new THREE.Mesh(new THREE.BoxGeometry());
const between = (min, max) => fc.double({ min, max, noNaN: true });

describe('boundedFit', () => {
  it('holds every caster and the ground under its shadow, at any scale and for any sun', () => {
    const scales = fc.constantFrom(0.01, 1, 100);
    const positions = fc.array(fc.tuple(between(-10, 10), between(0.5, 3), between(-10, 10)), { minLength: 1 });
    const property = fc.property(
      scales,
      between(6, 90),
      between(0, 360),
      positions,
      (scale, elevation, azimuth, at) => {
        const { sun, add, refit, covers } = stage({ scale, elevation, azimuth });
        const casters = at.map((position) => add(box(), position));
        refit();
        for (const caster of casters) {
          for (const sign of [-0.5, 0.5]) {
            const corner = caster.localToWorld(new THREE.Vector3(sign, 0.5, -sign));
            expect(covers(corner)).toBe(true);
            expect(covers(corner.addScaledVector(sun.position, -corner.y / sun.position.y))).toBe(true);
          }
        }
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it('spends neither texels nor depth on a vast ground', () => {
    const { sun, add, refit } = stage({ groundWidth: 100_000 });
    add(box());
    expect(refit().width).toBeLessThan(2);
    expect(sun.shadow.camera.far - sun.shadow.camera.near).toBeLessThan(6);
  });

  it('keeps the map still in the world while the scene slides its sun', () => {
    const { sun, add, refit, inMap } = stage();
    const { position } = add(box());
    refit();
    const before = inMap(position);
    for (const object of [sun, sun.target]) object.position.add(new THREE.Vector3(3.3, 0, -7.1));
    refit();
    for (const [axis, value] of inMap(position).entries()) expect(value).toBeCloseTo(before[axis], 9);
  });

  it('stays for a caster that moves within it, and follows one that leaves', () => {
    const { add, refit, covers } = stage();
    for (const x of [-5, 5]) add(box(), [x, 1, x]);
    const mover = add(box());
    const first = refit();
    mover.position.x = 1;
    expect(refit()).toBe(first);
    mover.position.x = 30;
    refit();
    expect(covers(mover.position)).toBe(true);
  });

  it('follows instances and joints', () => {
    const { add, refit, covers } = stage();
    const instanced = add(new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 1));
    const geometry = new THREE.BoxGeometry();
    geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(new Uint16Array(96), 4));
    geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(new Float32Array(96).fill(0.25), 4));
    const joint = new THREE.Bone();
    const skinned = new THREE.SkinnedMesh(geometry).add(joint);
    skinned.bind(new THREE.Skeleton([joint]));
    add(skinned);
    refit();
    instanced.setMatrixAt(0, new THREE.Matrix4().makeTranslation(20, 0, 0));
    instanced.instanceMatrix.needsUpdate = true;
    joint.position.x = -20;
    refit();
    for (const x of [-20.5, 20.5]) expect(covers(new THREE.Vector3(x, 1.5, 0))).toBe(true);
  });

  it('leaves room for a shader to bend a caster, and all the ground for one that a shader places', () => {
    const { add, refit, covers } = stage();
    const mesh = add(box());
    mesh.material = new THREE.MeshBasicNodeMaterial({ positionNode: positionLocal.mul(1.5) });
    refit();
    expect(covers(new THREE.Vector3(0.9, 1.9, -0.9))).toBe(true);
    expect(covers(new THREE.Vector3(40, 1, 40))).toBe(false);
    mesh.frustumCulled = false;
    refit();
    expect(covers(new THREE.Vector3(40, 1, 40))).toBe(true);
  });
});
