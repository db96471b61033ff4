import * as THREE from 'three/webgpu';
import { gpu } from '../../support/node-rig.js';
import { againstRays, changedPixels, createCourt, createViewer } from './stage.js';

/** All three lights in one shader: the first frame, a partial redraw, a resize, and disposal. */
export async function threeLights({ reversed, logarithmic }) {
  const viewer = await createViewer({ reversed });
  if (logarithmic) viewer.renderer.logarithmicDepthBuffer = true;
  const stage = createCourt({ sun: {}, spot: {}, point: {} });
  const traced = async () => againstRays(viewer, stage, await viewer.visibility(stage));
  const first = await traced();
  stage.boxes[2].position.x += 2;
  const edited = await traced();
  const stillDraws = viewer.draw(stage);
  for (const light of Object.values(stage.lights)) light.shadow.mapSize.setScalar(320);
  const resized = await traced();
  const depthTextures = [...gpu.live].filter((texture) => !/colour/.test(texture.label) && texture.width > 1);
  const maps = depthTextures
    .map(({ width, depthOrArrayLayers, depth }) => `${width} x ${depthOrArrayLayers ?? depth}`)
    .sort();
  for (const node of Object.values(stage.nodes)) node.dispose();
  return { first, edited, resized, stillDraws, maps, leaked: gpu.live.size };
}

/** The one-line set-up, in worlds of other sizes and through other cameras. */
export async function anyWorld() {
  const viewer = await createViewer();
  const results = {};
  const trace = async (name, stage) => {
    results[name] = againstRays(viewer, stage, await viewer.visibility(stage)).sun;
  };
  await trace('a thousandth', createCourt({ sun: {} }, { scale: 0.001, side: THREE.DoubleSide }));
  await trace('a thousandfold', createCourt({ sun: {} }, { scale: 1000, side: THREE.DoubleSide }));

  const stage = createCourt({ sun: {} });
  await trace('level', stage);
  stage.addBox([300, 400, -104], [3, 3, 3]);
  await trace('a caster 500 m towards the sun', stage);
  stage.look([-9, 4, -30], [0, 0, -15]);
  await trace('after a jump', stage);
  stage.lights.sun.position.set(0, 10, 0);
  stage.addBox([-3, 3, -22], [3, 0.2, 3]);
  await trace('under a sun overhead', stage);
  stage.lights.sun.position.set(40, 15, 10);
  const plan = new THREE.OrthographicCamera(-16, 16, 9, -9, 0, 60);
  plan.position.set(0, 20, 10);
  plan.lookAt(0, 0, -8);
  await trace('orthographic', { ...stage, camera: plan });
  await trace('back in the first camera', stage);
  return results;
}

/** The shimmer check's method, with steps large enough to move every cascade: pixels changed by moves, and moves. */
export async function shimmer({ origin, radius }) {
  const viewer = await createViewer({ width: 256, height: 144 });
  viewer.renderer.highPrecision = true;
  const stage = createCourt({ sun: { radius, lightAngle: 10 } }, { origin });
  const node = stage.nodes.sun;
  const held = () => {
    node.updateBefore = () => {};
    viewer.draw(stage);
    delete node.updateBefore;
  };
  const home = stage.camera.position.clone();
  const reference = (await viewer.visibility(stage)).sun;
  const centres = new Set();
  let changed = 0;
  for (let step = 1; step <= 4; step++) {
    // The jumps centre the cascades on another place, where they stay as the camera comes almost home.
    for (const offset of [60, 0.9 * step, 0.01]) {
      stage.camera.position.copy(home).setX(offset);
      viewer.draw(stage);
    }
    stage.camera.position.copy(home);
    centres.add(String(node.describeShadow(stage.camera).maps.map(({ worldToClip }) => worldToClip.slice(12, 14))));
    changed += changedPixels(reference, (await viewer.visibility(stage, held)).sun);
  }
  return { changedShare: changed / 4 / reference.length, placements: centres.size };
}
