import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { topologyCode } from '../../src/judge/compare/topology-code.ts';
import { serveWithThree } from '../support/apps.ts';
import { fixture, project, runScenes, shadowcheck, threeFolder } from '../support/cli.ts';

const SMALL = ['--size', '256x144', '--frames', '4', '--workers', '1'];
const verdictsOf = ({ cases }, key) => Object.fromEntries(cases.map((each) => [each[key], each.verdict]));

// The crate lies outside the sun's own map. The screen before the camera is hidden by its material's hook alone, and
// the floor's hook differs from that one in nothing but its text. A second crate comes late.
const app = (more = '') => `<script type="module">
  import * as THREE from '/build/three.module.js';
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(innerWidth, innerHeight);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const clay = (onBeforeCompile) => Object.assign(new THREE.MeshStandardMaterial(), onBeforeCompile && { onBeforeCompile });
  const mesh = (geometry, material, flags) => Object.assign(new THREE.Mesh(geometry, material), { receiveShadow: true, ...flags });
  const crate = (x) => mesh(new THREE.BoxGeometry().translate(x, 0.5, 0), clay(), { castShadow: true });
  const floor = mesh(new THREE.PlaneGeometry(40, 9).rotateX(-Math.PI / 2), clay((shader) => {
    shader.fragmentShader = shader.fragmentShader.replace('#include <lights_fragment_begin>', THREE.ShaderChunk.lights_fragment_begin);
  }));
  const screen = mesh(new THREE.PlaneGeometry(9, 9).translate(12, 3, 3), clay((shader) => {
    shader.fragmentShader = shader.fragmentShader.replace('void main() {', '$& if (gl_FragCoord.x > 0.0) discard;');
  }));
  const sun = Object.assign(new THREE.DirectionalLight(), { castShadow: true });
  sun.position.set(-4, 5, -3);
  const scene = new THREE.Scene().add(screen, floor, crate(12), sun, sun.target);
  const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight, 0.5, 20);
  camera.position.set(12, 3, 4);
  camera.lookAt(12, 0, 0);
  ${more}
  let framesWithoutSun = 0;
  renderer.setAnimationLoop(() => {
    if (!sun.visible && ++framesWithoutSun === 2) scene.add(crate(10));
    renderer.render(scene, camera);
  });
</script>`;

async function runApp(html, revision, args) {
  const folder = project();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(threeFolder(revision), join(folder, 'node_modules/three'), 'junction');
  return shadowcheck(folder, ['run', await serveWithThree({ 'index.html': html }, revision), ...args, ...SMALL]);
}

test.each([
  ['150', { 'as-authored': 'fail', follow: 'pass', csm: 'pass', sun: 'skipped' }],
  ['188', { csm: 'pass', sun: 'pass' }],
])(
  'an app on WebGLRenderer r%s takes each topology, with its own hooks and late materials',
  async (revision, verdicts) => {
    const args = ['--topology', Object.keys(verdicts).join(), '--check', 'truth,rules'];
    const { report, output } = await runApp(app(), revision, args);
    expect(verdictsOf(report, 'topology'), output).toEqual(verdicts);
    expect(output).not.toContain('outside-csm');
  },
);

test('the CSM addon is skipped where a shader would take each cascade for a sun', async () => {
  const toon = `floor.material = clay((shader) => {
    shader.fragmentShader = shader.fragmentShader.replace('#include <lights_fragment_end>', '$&\\n reflectedLight.directDiffuse *= directionalLights[0].color;');
  });
  floor.material.name = 'toon';`;
  const { report, output } = await runApp(app(toon), '188', ['--topology', 'csm', '--check', 'truth']);
  expect(verdictsOf(report, 'topology'), output).toEqual({ csm: 'skipped' });
  expect(output).toContain('"toon" once for each cascade');
});

/** The yard with a useless map, and printed code put where its comments say. */
function pasted(code) {
  const imports = code.match(/^import .*$/gm).join('\n');
  const [setUp, eachFrame = ''] = code.replace(/^import .*$/gm, '').split(/\/\/ In each frame.*/);
  return `${imports}
import { yard } from ${JSON.stringify(fixture('kit/yard.js'))};
export default () => {
  const { scene, camera, sun, crate: { material } } = yard();
  sun.shadow.camera.far = 2;
  const { color, intensity, position } = sun;
  {
    ${setUp}
    sun.position.copy(position);
    scene.add(sun);
    for (const other of scene.children.filter((each) => each.name === 'sun' && each !== sun)) scene.remove(other);
    return { scene, camera, update() { camera.updateMatrixWorld(); ${eachFrame}
    } };
  }
};`;
}

test('the code that is printed for each works when pasted', async () => {
  const args = ['--renderer', 'webgl', '--three', '188', ...SMALL];
  const yard = `export { yard as default } from ${JSON.stringify(fixture('kit/yard.js'))};`;
  const { report: tried } = await runScenes({ yard }, [
    ...args,
    '--topology',
    'follow,csm,sun',
    '--check',
    'resources',
  ]);
  const sources = tried.cases.map(({ kind, numbers, environment }) => [
    kind,
    pasted(topologyCode({ kind }, numbers, environment)),
  ]);
  const { report, output } = await runScenes(Object.fromEntries(sources), [...args, '--check', 'truth,shimmer']);
  expect(verdictsOf(report, 'scene'), output).toEqual({ follow: 'pass', csm: 'pass', sun: 'pass' });
});
