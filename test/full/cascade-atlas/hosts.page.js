import { pass, reflector } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { gpu } from '../../support/node-rig.js';
import { changedPixels, createCourt, createViewer } from './stage.js';

/** What apps do around a shadow node. Each entry is the pixels that differ from the plain picture. */
export async function hosts({ reversed }) {
  const viewer = await createViewer({ reversed });
  const { renderer } = viewer;
  const stage = createCourt({ sun: {}, spot: {} });
  const { scene, camera, lights, nodes } = stage;
  await renderer.compileAsync(scene, camera);
  const passesWhileCompiling = gpu.passes;
  const plain = await viewer.visibility(stage);
  const changed = {};
  const compare = async (name, draw) => {
    const seen = await viewer.visibility(stage, draw);
    changed[name] = changedPixels(plain.sun, seen.sun) + changedPixels(plain.spot, seen.spot);
  };

  for (const castShadow of [false, true]) {
    for (const light of Object.values(lights)) light.castShadow = castShadow;
    viewer.draw(stage);
  }
  await compare('castShadow off and on');

  const pipeline = new THREE.RenderPipeline(renderer, pass(scene, camera));
  pipeline.outputColorTransform = false;
  renderer.setSize(viewer.width, viewer.height);
  await compare('post-processing', () => {
    renderer._nodes.nodeFrame.update();
    pipeline.render();
  });

  // Both draw the scene from within its render, after receivers have been recorded, and show nothing of their own.
  const unseen = (colorNode) => {
    const material = new THREE.MeshBasicNodeMaterial({ colorNode, colorWrite: false, depthWrite: false });
    return Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(), material), { renderOrder: 1 });
  };
  const reflection = reflector();
  const mirror = unseen(reflection).add(reflection.target);
  stage.root.add(mirror);
  await compare('a mirror');
  mirror.removeFromParent();

  const probe = new THREE.CubeCamera(0.2, 60, new THREE.CubeRenderTarget(16));
  probe.position.set(5, 3, -9);
  const probed = unseen(null);
  probed.onBeforeRender = () => {
    probed.visible = false;
    probe.update(renderer, scene);
    probed.visible = true;
  };
  stage.root.add(probed);
  await compare('a cube camera');
  probed.removeFromParent();

  const instances = new THREE.InstancedMesh(stage.boxes[0].geometry, stage.material, stage.boxes.length);
  for (const [index, box] of stage.boxes.entries()) instances.setMatrixAt(index, box.removeFromParent().matrix);
  stage.root.add(Object.assign(instances, { castShadow: true, receiveShadow: true }));
  await compare('instances');

  stage.ground.receiveShadow = false;
  stage.ground.material = stage.material.clone();
  const unreceived = (await viewer.visibility(stage)).sun;
  const shadowed = (term) => term.filter((value) => value < 0.5).length;
  for (const node of Object.values(nodes)) node.dispose();
  return {
    passesWhileCompiling,
    changed,
    shadowed: [shadowed(plain.sun), shadowed(unreceived)],
    leaked: gpu.live.size,
  };
}

/** Each light's darkest pixels under three's own VSM, which needs more than depth. */
export async function withVsm() {
  const warnings = [];
  console.warn = (message) => warnings.push(message);
  const viewer = await createViewer();
  viewer.renderer.shadowMap.type = THREE.VSMShadowMap;
  const stage = createCourt({ sun: {}, spot: {}, point: {} });
  const darkPixels = async () => {
    viewer.draw(stage);
    const rgba = await viewer.readRgba();
    return [0, 1, 2].map((channel) => rgba.filter((value, at) => at % 4 === channel && value < 8).length);
  };
  const shadowed = await darkPixels();
  for (const light of Object.values(stage.lights)) light.shadow.intensity = 0;
  const open = await darkPixels();
  return { warnings, darkened: shadowed.map((pixels, light) => pixels - open[light]), records: stage.records.length };
}
