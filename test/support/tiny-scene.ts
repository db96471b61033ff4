/** The flags that keep a run of `tinyScene` to a fraction of a second. */
export const TINY = ['--size', '160x90', '--frames', '2'];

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
