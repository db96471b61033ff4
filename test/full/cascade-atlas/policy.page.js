import * as THREE from 'three/webgpu';
import { withoutShadows } from '../../../src/shadows/index.ts';
import { gpu, seeded } from '../../support/node-rig.js';
import { changedPixels, createCourt, createViewer } from './stage.js';

const ALL = { sun: {}, spot: {}, point: {} };

/** Makes an edit, draws a frame, and returns the maps that each light logged, beside the passes that the GPU saw. */
function watcher(viewer, stage) {
  return (edit, draw = viewer.draw) => {
    edit();
    stage.records.length = 0;
    const before = { ...gpu };
    draw(stage);
    const rendered = stage.records.filter(({ type }) => type === 'cache/rendered');
    const levelsOf = (name) => rendered.filter(({ light }) => light.startsWith(name)).map(({ level }) => level);
    const maps = Object.fromEntries(Object.keys(stage.lights).map((name) => [name, levelsOf(name)]));
    return { ...maps, passes: gpu.passes - before.passes, draws: gpu.draws - before.draws };
  };
}

export async function redraws() {
  const viewer = await createViewer();
  const stage = createCourt(ALL);
  const { camera, lights, nodes, boxes } = stage;
  const after = watcher(viewer, stage);
  const gizmos = [
    new THREE.AxesHelper(3),
    new THREE.ArrowHelper(),
    stage.addBox([0, 2, 0], [1, 1, 1]).removeFromParent(),
  ];
  gizmos[2].userData.gizmo = true;
  for (const gizmo of gizmos) gizmo.traverse((part) => Object.assign(part, { castShadow: true }));
  const first = after(() => {});
  const status = { line: nodes.sun.statusLine(), draws: Object.values(nodes).map((node) => node.status().draws) };
  const results = {
    first,
    status,
    still: after(() => {}),
    nudge: after(() => camera.translateX(0.01)),
    viewState: after(() => Object.assign(nodes.sun.view, { tint: true, contact: false })),
    bias: after(() => nodes.sun.configure({ depthBias: 0.003, lightAngle: 1 })),
    receiver: after(() => stage.ground.translateY(-0.01)),
    gizmos: after(() => stage.root.add(...gizmos)),
    farCaster: after(() => boxes[23].translateX(0.5)),
    farTexels: stage.records
      .filter(({ type }) => type === 'cache/rendered')
      .map(({ region: [x0, y0, x1, y1] }) => (x1 - x0) * (y1 - y0)),
    spotMoved: after(() => lights.spot.translateX(0.5)),
    pointMoved: after(() => lights.point.translateX(0.5)),
    sunTurned: after(() => lights.sun.translateX(1)),
    needsUpdate: after(() => Object.assign(lights.spot.shadow, { needsUpdate: true })),
    probe: after(
      () => camera.translateX(60),
      () => withoutShadows(() => viewer.draw(stage)),
    ),
    jump: after(() => {}),
  };

  // After any edits, the cached picture is the one that redrawing everything gives.
  Object.assign(nodes.sun.view, { tint: false, contact: true });
  stage.look([0, 5, 8], [0, 0, -2]);
  const random = seeded(5);
  const edits = [
    (box) => box.translateX(random() - 0.5).rotateY(random()),
    (box) => Object.assign(box, { castShadow: !box.castShadow }),
    (box) => Object.assign(box, { visible: !box.visible }),
    (box) => box.layers.toggle(0),
    () => camera.translateZ(-0.5 * random()).rotateY(0.1 * (random() - 0.5)),
  ];
  for (let step = 0; step < 20; step++) after(() => edits[step % edits.length](boxes[Math.floor(8 * random())]));
  const cached = await viewer.visibility(stage);
  for (const light of Object.values(lights)) light.shadow.needsUpdate = true;
  const fresh = await viewer.visibility(stage);
  results.stalePixels = Object.keys(ALL).map((name) => changedPixels(cached[name], fresh[name], 0.02));

  lights.spot.shadow.intensity = 0.25;
  const faint = await viewer.visibility(stage);
  const darkest = (term) => Math.min(...term.filter((value) => value >= 0));
  results.darkest = { sun: darkest(faint.sun), spot: darkest(faint.spot) };
  return results;
}

/** A budget of two passes for a sun and a spot light, which want five. */
export async function budget() {
  const viewer = await createViewer();
  const stage = createCourt({ sun: { passBudget: 2, contactDistance: 0 }, spot: { contactDistance: 0 } });
  const after = watcher(viewer, stage);
  const first = after(() => {});
  const before = await viewer.visibility(stage);
  const turn = () => {
    stage.lights.sun.translateZ(4);
    stage.lights.spot.translateZ(0.01);
  };
  const matrices = () =>
    stage.nodes.sun.describeShadow(stage.camera).maps.map(({ worldToClip }) => String(worldToClip));
  const drawnWith = matrices();
  turn();
  const waiting = await viewer.visibility(stage);
  const kept = matrices().map((matrix, index) => matrix === drawnWith[index]);
  const deferred = stage.nodes.sun.status().mapsDeferred;
  // The top rows of the picture are those of the last cascade.
  const far = (term) => term.slice(0, 12 * viewer.width);
  const farShadow = far(before.sun).filter((value) => value < 0.5).length;
  const busy = Array.from({ length: 10 }, () => after(turn));
  const catchingUp = Array.from({ length: 4 }, () => after(() => {}).passes);
  return {
    first,
    kept,
    deferred,
    farShadow,
    farChanged: changedPixels(far(before.sun), far(waiting.sun)),
    busy,
    catchingUp,
  };
}

/** The colours of open ground, from near to far, with the tint on; and whether showing it built a shader. */
export async function tint() {
  const viewer = await createViewer();
  const stage = createCourt({ sun: {} });
  for (const box of stage.boxes) box.visible = false;
  stage.lights.sun.color.set(0xffffff);
  stage.look([0, 2, 8], [0, 0, -2]);
  viewer.draw(stage);
  const { renderer, width, height } = viewer;
  const programs = renderer.info.memory.programs;
  stage.nodes.sun.view.tint = true;
  viewer.draw(stage);
  const rgba = await renderer.readRenderTargetPixelsAsync(renderer.getRenderTarget(), 0, 0, width, height);
  const bands = [];
  for (let y = height - 1; y >= 0; y--) {
    const [r, g, b] = rgba.slice(4 * (y * width + width / 2));
    const name = { '1,0,0': 'red', '0,1,0': 'green', '0,0,1': 'blue', '1,1,0': 'yellow' }[
      [r, g, b].map((v) => +(v > 150))
    ];
    if (name && name !== bands.at(-1)) bands.push(name);
  }
  return { bands, programs: [programs, renderer.info.memory.programs] };
}
