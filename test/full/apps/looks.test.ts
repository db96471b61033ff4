// Effects that change how a scene looks, and not whether its shadows are right.
import { expect, test } from 'vitest';
import { outcomeOf, runPages } from '../../support/apps.ts';
import { yardApp } from '../../support/yard-app.ts';

/** Each edit of the yard, with the outcome that it should have. */
async function expectOutcomes(cases, options = {}) {
  const entries = Object.entries(cases);
  const pages = Object.fromEntries(entries.map(([name, [edit]]) => [name, yardApp(edit, options)]));
  const { report, output } = await runPages(pages, ['--check', 'truth', '--size', '256x144', '--frames', '1']);
  expect(
    entries.map(([name]) => [name, outcomeOf(report, name)]),
    output,
  ).toEqual(entries.map(([name, [, outcome]]) => [name, outcome]));
}

const DETACHED = 'sun.shadow.bias = -0.004;';

const overlay = (material) => `
  const quad = new THREE.Mesh(new THREE.PlaneGeometry(4, 4), Object.assign(${material}, { transparent: true }));
  scene.add(camera.add(quad.translateZ(-0.5)));`;
const tint = (alpha) =>
  overlay(`new THREE.MeshBasicMaterial({
    map: Object.assign(new THREE.DataTexture(new Uint8Array([40, 20, 0, ${alpha}])), { needsUpdate: true }) })`);

test.each([false, true])('shadows are judged through a blended overlay (WebGPU: %s)', (isNode) => {
  const vignette = isNode
    ? `Object.assign(new THREE.NodeMaterial(), { fragmentNode: THREE.TSL.vec4(0, 0, 0, THREE.TSL.screenUV.distance(0.5).mul(0.4).add(0.5)) })`
    : `new THREE.ShaderMaterial({
        fragmentShader: 'void main() { gl_FragColor = vec4(0, 0, 0, 0.5 + distance(gl_FragCoord.xy, vec2(128, 72)) / 500.0); }' })`;
  const multiplied = 'new THREE.MeshBasicMaterial({ premultipliedAlpha: true, blending: THREE.MultiplyBlending })';
  return expectOutcomes(
    {
      sound: [tint(150), 'pass'],
      tinted: [DETACHED + tint(150), 'detachment'],
      vignette: [DETACHED + overlay(vignette), 'detachment'],
      multiplied: [DETACHED + overlay(multiplied), 'detachment'],
      flagged: [`${DETACHED + overlay('paint({ opacity: 0.55 })')} quad.receiveShadow = true`, 'detachment'],
      dense: [DETACHED + tint(250), 'inconclusive'],
    },
    { isNode },
  );
});

const GLASS = 'new THREE.MeshPhysicalMaterial({ transmission: 1, roughness: 0 })';
const SHEER = 'paint({ transparent: true, opacity: 0.25 })';
const ball = (material) =>
  `crate.geometry = new THREE.SphereGeometry().translate(0, 1, 0); crate.material = ${material};`;
const glassBox = (size, y) => `
  const box = new THREE.Mesh(new THREE.BoxGeometry(${size}).translate(0, ${y}, 0), ${GLASS});
  box.castShadow = box.receiveShadow = crate.receiveShadow = true;
  crate.scale.setScalar(0.4);
  scene.add(box);`;

test('a thing of glass may cast a solid shadow, unless that is cut off or puts out the sun', () =>
  expectOutcomes({
    transmissive: [ball(GLASS), 'pass'],
    sheer: [ball(SHEER), 'pass'],
    showcase: [glassBox('2, 2, 2', 1.01), 'pass'],
    cut: [`${ball(SHEER)} sun.shadow.camera.right = 0`, 'parity'],
    roof: [`${glassBox('30, 0.1, 30', 5.5)} sun.shadow.camera.near = -9`, 'parity'],
  }));

const ROAD = `
  floor.geometry = new THREE.PlaneGeometry(16, 40, 1, 60).rotateX(-Math.PI / 2).translate(0, 0, -12);
  Object.assign(sun.shadow.camera, { left: -22, right: 22, top: 22, bottom: -22, near: -30, far: 40 });
  sun.shadow.mapSize.setScalar(1024);
  for (let at = 1; at < 5; at++) scene.add(crate.clone().translateZ(-3.5 * at).translateX(at % 2 ? 3 : -3));
  camera.position.set(0, 4, 9);
  camera.lookAt(0, 0, -2);`;
const bent = (meshes, chunk, glsl) => `${ROAD}
  for (const { material } of [${meshes}])
    material.onBeforeCompile = (shader) => {
      shader.vertexShader = shader.vertexShader.replace('#include <${chunk}>', '$&\\n${glsl}');
    };`;
const inView = (meshes, bend) =>
  bent(
    meshes,
    'project_vertex',
    `mvPosition.y -= ${bend} * mvPosition.z * mvPosition.z; gl_Position = projectionMatrix * mvPosition;`,
  );

test('a curved world passes where its shadows are bent with it, and fails where they are left behind', () =>
  expectOutcomes({
    gentle: [inView('floor, crate', 0.006), 'pass'],
    steep: [inView('floor, crate', 0.015), 'pass'],
    biased: [`${inView('floor, crate', 0.006)} sun.shadow.bias = -0.02`, 'detachment'],
    casters: [inView('crate', -0.006), 'parity'],
    world: [
      bent(
        'floor, crate',
        'begin_vertex',
        'float ahead = modelMatrix[3].z + position.z - 9.0; transformed.y -= 0.008 * ahead * ahead;',
      ),
      'parity',
    ],
  }));

test('a ring that the map does not reach passes without its shadow on itself', () => {
  const ring = `
    const shape = new THREE.CylinderGeometry(0.7, 0.7, 0.7, 24, 1, true).translate(5, 1, -2.5);
    const ring = new THREE.Mesh(shape, paint({ side: THREE.DoubleSide }));
    ring.castShadow = ring.receiveShadow = true;
    scene.add(ring);
    sun.position.set(-4, 3, 1);
    Object.assign(sun.shadow.camera, { left: -1.5, right: 1.5, top: 2.5, bottom: -2 });`;
  return expectOutcomes({ ring: [ring, 'pass'] });
});
