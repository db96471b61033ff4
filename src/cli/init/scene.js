// A scene module: shadowcheck calls it with a ready renderer. Build your own scene here, or import it from your app.
import * as THREE from 'three/webgpu';

export default function () {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x9db4cc);

  const camera = new THREE.PerspectiveCamera(45, 16 / 9, 0.1, 100);
  camera.position.set(4, 4, 6);
  camera.lookAt(0, 0.5, 0);

  const floor = new THREE.Mesh(new THREE.PlaneGeometry(10, 10), new THREE.MeshStandardMaterial({ color: 0xd8d2c4 }));
  floor.rotation.x = -Math.PI / 2;
  floor.receiveShadow = true;

  const crate = new THREE.Mesh(
    new THREE.BoxGeometry(1.5, 1.5, 1.5),
    new THREE.MeshStandardMaterial({ color: 0xc0784a }),
  );
  crate.name = 'crate';
  crate.position.y = 0.75;
  crate.castShadow = crate.receiveShadow = true;

  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.name = 'sun';
  sun.position.set(-5, 8, 4);
  sun.castShadow = true;
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.normalBias = 0.02;
  Object.assign(sun.shadow.camera, { left: -8, right: 8, top: 8, bottom: -8, near: 1, far: 25 });

  scene.add(floor, crate, sun, new THREE.AmbientLight(0xffffff, 0.6));
  return { scene, camera };
}
