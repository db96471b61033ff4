import * as THREE from 'three/webgpu';
import { createStage, createViewer, groundPoints } from './stage.js';

const partlyLit = (term) => term.filter((value) => value > 0.05 && value < 0.95).length;

/** Pixels of penumbra under the edge of a plate, as the plate rises. The camera is below it, and looks down. */
export async function penumbra() {
  const viewer = await createViewer({ width: 256, height: 16 });
  const soft = { radius: 8, lightAngle: 3, mapSize: 512 };
  const stage = createStage({ sun: { ...soft, cascades: 1, distance: 4 }, spot: soft });
  stage.lights.sun.position.set(0, 20, 0);
  stage.lights.spot.position.set(0, 20, 0);
  stage.lights.spot.angle = 0.15;
  Object.assign(stage.camera, { fov: 10, aspect: 16, near: 0.1 }).updateProjectionMatrix();
  stage.look([0, 0.25, 0], [0, 0, -1e-6]);
  const plate = stage.addBox([5, 0, 0], [10, 0.01, 10]);
  const widthsAt = async (height) => {
    plate.position.y = height;
    const { sun, spot } = await viewer.visibility(stage);
    return { sun: partlyLit(sun) / 16, spot: partlyLit(spot) / 16 };
  };
  const rising = [await widthsAt(0.3), await widthsAt(1.5), await widthsAt(3)];
  const beyondRadius = [await widthsAt(10), await widthsAt(14)];
  for (const node of Object.values(stage.nodes)) node.configure({ lightAngle: 0 });
  return { rising, beyondRadius, plainPcf: await widthsAt(0.3) };
}

/** A soft, straight shadow edge that runs out of the cube's bottom face and into a side face. */
export async function cubeEdge() {
  const viewer = await createViewer({ width: 128, height: 128 });
  const stage = createStage({ point: { radius: 4, mapSize: 128, contactDistance: 0 } }, { side: THREE.DoubleSide });
  stage.ground.castShadow = true;
  stage.lights.point.position.set(0, 4, 0);
  stage.addBox([0, 2, 5], [40, 0.01, 10]);
  stage.camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 3);
  stage.camera.position.set(4, 1, 0);
  stage.camera.lookAt(4, 0, -1e-6);
  const { point } = await viewer.visibility(stage);
  const column = (x) => point.filter((_, pixel) => pixel % 128 === x);
  const stepAfter = (x) => Math.max(...column(x).map((value, y) => Math.abs(value - column(x + 1)[y])));
  return {
    // The faces meet at x = 4, between columns 63 and 64.
    largestStep: Math.max(...Array.from({ length: 32 }, (_, index) => stepAfter(48 + index))),
    penumbraPixels: partlyLit(column(64)),
    darkestOpen: Math.min(...point.slice(0, 128 * 16)),
    lightestCovered: Math.max(...point.slice(-128 * 16)),
  };
}

/** A block whose map shadow is lifted off by a gross bias, and a card that hangs in front of lit ground. */
export async function contact({ reversed }) {
  const viewer = await createViewer({ reversed, width: 256, height: 144 });
  const stage = createStage({ sun: { depthBias: 0.2, mapSize: 512, distance: 10 } }, { side: THREE.DoubleSide });
  stage.lights.sun.position.set(0, 10, -10);
  stage.look([0, 0.7, 1], [0, 0, 0]);
  const block = stage.addBox([0, 0.15, -0.01], [0.6, 0.3, 0.02]);
  stage.addBox([0.3, 0.4, 0.55], [0.1, 0.1, 0.002]);
  const points = groundPoints(viewer, stage);
  const atFoot = (point) => point && Math.abs(point.x) < 0.25 && point.z > 0.01 && point.z < 0.04;
  const traced = (point) =>
    new THREE.Raycaster(point, new THREE.Vector3(0, 1, -1).normalize()).intersectObject(block).length > 0;
  const open = points.map((point) => point && [-0.01, 0, 0.01].every((x) => !traced(point.clone().setX(point.x + x))));
  const footLight = (term) => {
    const values = term.filter((_, pixel) => atFoot(points[pixel]));
    return values.reduce((sum, value) => sum + value) / values.length;
  };

  const node = stage.nodes.sun;
  const on = (await viewer.visibility(stage)).sun;
  const passes = { first: node.status().contactPasses };
  viewer.draw(stage);
  passes.still = node.status().contactPasses;
  node.view.contact = false;
  const off = (await viewer.visibility(stage)).sun;
  node.view.contact = true;
  block.castShadow = false;
  const uncast = (await viewer.visibility(stage)).sun;
  passes.afterEdit = node.status().contactPasses;
  return {
    passes,
    foot: { on: footLight(on), off: footLight(off), uncast: footLight(uncast) },
    openPixels: open.filter(Boolean).length,
    haloPixels: on.filter((value, pixel) => open[pixel] && value < off[pixel] - 0.02).length,
  };
}
