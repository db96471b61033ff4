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
