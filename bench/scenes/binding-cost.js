// Runs in the page: the physics yard twice, with and without its boundary, frame by frame in turn.
import * as THREE from 'three/webgpu';
import { bindYard, createYard } from '../../fixtures/physics-yard.js';

/** Poses the meshes by hand, and leaves the maps to the render hook. */
function unboundFrame({ meshes, passes }) {
  return (_, poses) => {
    for (const [index, [, { position, quaternion }]] of poses.entries()) {
      meshes[index].position.copy(position);
      meshes[index].quaternion.copy(quaternion);
    }
    passes.drawMonitor();
    passes.drawScreen();
  };
}

/** Milliseconds of each frame's CPU work: physics, rendering, and what runs when the queue completes. */
export async function timeFrames({ frames, warmupFrames, width, height }) {
  const sides = [];
  for (const isBound of [false, true]) {
    const renderer = await new THREE.WebGPURenderer().init();
    renderer.setSize(width, height);
    renderer.shadowMap.enabled = true;
    const yard = await createYard(renderer);
    sides.push({ renderer, yard, draw: isBound ? bindYard(renderer, yard) : unboundFrame(yard), timesMs: [] });
  }
  let completedAtMs = 0;
  const { onSubmittedWorkDone } = GPUQueue.prototype;
  GPUQueue.prototype.onSubmittedWorkDone = async function () {
    await onSubmittedWorkDone.call(this);
    completedAtMs = performance.now();
  };

  for (let frame = 0; frame < warmupFrames + frames; frame++) {
    // The crates fly for a second, so that second is played again and again.
    const time = (frame % 60) / 60;
    for (const { renderer, yard, draw, timesMs } of frame % 2 ? sides : sides.toReversed()) {
      await new Promise(requestAnimationFrame);
      const startMs = performance.now();
      const execution = draw(time, yard.simulation.posesAt(time));
      const frameMs = performance.now() - startMs;
      await (execution ?? renderer.backend.device.queue.onSubmittedWorkDone());
      if (frame >= warmupFrames) timesMs.push(frameMs + performance.now() - completedAtMs);
    }
  }
  const { vendor, architecture } = sides[0].renderer.backend.device.adapterInfo;
  return { adapter: `${vendor} ${architecture}`, unboundMs: sides[0].timesMs, boundMs: sides[1].timesMs };
}
