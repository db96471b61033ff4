// Runs in the page: the clipmap's yard behind a boundary, with one crate that physics would move.
import * as THREE from 'three/webgpu';
import { CandidatePublisher, PresentationBoundary } from '../../../src/shadows/index.ts';
import { createRig, gpu } from '../../support/node-rig.js';
import { againstRays, createYard } from '../clipmap/yard.js';

export const MAIN = { targetId: 'screen', viewId: 'main' };
export const SIDE = { targetId: 'monitor', viewId: 'side' };

export async function createStage(options) {
  const world = createYard({}, { boxes: 12 });
  const { scene, camera, node } = world;
  const crate = world.place(new THREE.Mesh(world.cube, world.material), 0, 0, 0);
  crate.scale.setScalar(3);
  const side = camera.clone().translateX(-9);
  world.root.add(side);
  const records = [];
  const boundary = new PresentationBoundary(node, { ...options, onRecord: (record) => records.push(record) });
  boundary.bindCaster('crate', crate);
  boundary.bindView({ ...MAIN, camera, historyConsumers: ['taa'] });
  boundary.bindView({ ...SIDE, camera: side });
  const publisher = new CandidatePublisher();
  let frames = 0;

  const stage = {
    ...world,
    crate,
    side,
    records,
    boundary,
    publisher,
    rig: await createRig(),
    at: new THREE.Vector3(0, 3, 0),
  };
  stage.candidate = () =>
    publisher.publish(frames++ / 60, [['crate', { position: stage.at, quaternion: new THREE.Quaternion() }]]);
  /** `inputsFor(candidate)` adds to the frame's inputs. */
  stage.prepare = (inputsFor) => {
    const candidate = stage.candidate();
    return boundary.prepare({ renderer: stage.rig.renderer, scene, candidate, ...inputsFor?.(candidate) });
  };
  /** Draws both targets, the screen last. Returns the screen's preparation, if it was drawn. */
  stage.submit = (frame) => {
    let preparation;
    frame.submit(SIDE.targetId, () => stage.rig.draw({ scene, camera: side }));
    frame.submit(MAIN.targetId, ({ views }) => {
      preparation = views.main;
      stage.rig.draw(world);
    });
    return preparation;
  };
  stage.frame = async (inputsFor) => {
    const before = gpu.draws;
    const frame = stage.prepare(inputsFor);
    const preparation = stage.submit(frame);
    const region = preparation?.reactivePublications[0]?.affectedRegion ?? null;
    return { preparation, region, draws: gpu.draws - before, execution: await frame.finish() };
  };
  stage.rays = async () => againstRays(stage.rig, world, await stage.rig.read());
  /** Subtracts `offset` from all that physics does not move. */
  stage.shift = (offset) => {
    for (const child of world.root.children) if (child !== crate) child.position.sub(offset);
  };
  return stage;
}
