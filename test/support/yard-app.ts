/**
 * A page for `serveWithThree`: a crate on a floor under a sound sun, on `WebGLRenderer` or with `isNode` on
 * `WebGPURenderer`. `edit` runs before the first frame, and may set `update(timeMs)`.
 */
export const yardApp = (
  edit = '',
  { options = '{}', isNode = false } = {},
) => `<body style="margin: 0"><script type="module">
  import * as THREE from '/build/three.${isNode ? 'webgpu' : 'module'}.js';
  const renderer = ${isNode ? `await new THREE.WebGPURenderer(${options}).init()` : `new THREE.WebGLRenderer(${options})`};
  renderer.setSize(innerWidth, innerHeight);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const paint = (more) => new THREE.MeshLambertMaterial(more);
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(8, 8).rotateX(-Math.PI / 2), paint());
  const crate = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2).translate(0, 1, 0), paint({ color: 0xc98a4b }));
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight, 0.1, 50);
  const scene = new THREE.Scene().add(floor, crate, sun, new THREE.AmbientLight(0xffffff, 0.4));
  floor.receiveShadow = crate.castShadow = sun.castShadow = true;
  sun.position.set(-4, 6, 1);
  camera.position.set(3, 5, 7);
  camera.lookAt(0, 0, 0);
  let update = () => {};
  ${edit};
  renderer.setAnimationLoop((timeMs) => {
    update(timeMs);
    renderer.render(scene, camera);
  });
</script>`;
