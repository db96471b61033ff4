import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { project } from './cli.ts';

/** The flags that keep a run of `tinyScene` short. */
export const TINY = ['--size', '160x90', '--frames', '2'];
export const CONFIG = 'shadowcheck.config.json';
export const LFS_POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 76156\n';

/** A scene module: a crate on a floor, with sound shadows. `edit` is code that runs once they are built. */
export const tinyScene = (edit = '') => `import * as THREE from 'three/webgpu';
export default ({ renderer }) => {
  const paint = new THREE.MeshLambertNodeMaterial();
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(8, 8).rotateX(-Math.PI / 2), paint);
  const crate = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2).translate(0, 1, 0), paint);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  const camera = new THREE.PerspectiveCamera(45, 1, 0.1, 50);
  const scene = new THREE.Scene().add(floor, crate, sun);
  floor.receiveShadow = crate.castShadow = sun.castShadow = true;
  crate.name = 'crate';
  sun.position.set(-4, 6, 1);
  camera.position.set(3, 5, 7);
  camera.lookAt(0, 0, 0);
  ${edit};
  return { scene, camera };
};`;

/** The `scenes` of a config, each from the module of its name. */
export const scenesNamed = (...names) => Object.fromEntries(names.map((name) => [name, { source: `./${name}.js` }]));

/** A project with a tiny scene for each of `edits`, and a config that lists them. */
export function tinyProject(edits, config = {}) {
  const files = Object.entries(edits).map(([name, edit]) => [`${name}.js`, tinyScene(edit)]);
  return project({ ...Object.fromEntries(files), [CONFIG]: { scenes: scenesNamed(...Object.keys(edits)), ...config } });
}

/** A copy to spoil, so that many tests can share one capture. */
export function copyOf(folder) {
  const copy = project();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

export const read = (...path) => readFileSync(join(...path), 'utf8');

export function editJson(file, edit) {
  const data = JSON.parse(read(file));
  edit(data);
  writeFileSync(file, JSON.stringify(data));
}

/** Every file under a folder, with its bytes. */
export const contentsOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((file) => statSync(join(folder, file)).isFile())
      .map((file) => [file, readFileSync(join(folder, file), 'latin1')]),
  );

export const verdictsOf = ({ report }) => Object.fromEntries(report.cases.map(({ id, verdict }) => [id, verdict]));
export const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
