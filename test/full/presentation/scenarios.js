// Runs in the page. Each export acts out one story and returns what it saw; the test file judges that.
import * as THREE from 'three/webgpu';
import physicsYard from '../../../fixtures/physics-yard.js';
import { PresentationBoundary } from '../../../src/shadows/index.ts';
import { createRig, differing, gpu } from '../../support/node-rig.js';
import { createStage, MAIN, SIDE } from './stage.js';

export async function life() {
  const stage = await createStage();
  const first = await stage.frame();
  const still = await stage.frame();
  stage.at.x += 5;
  const moved = await stage.frame();
  const raysMoved = await stage.rays();
  stage.camera.position.x += 3;
  const panned = await stage.frame();

  stage.at.x -= 8;
  const frame = stage.prepare();
  stage.submit(frame);
  stage.rig.renderer.backend.device.destroy();
  const lost = await frame.finish();
  const whileLost = await stage.frame();
  stage.rig = await createRig();
  const rebuilt = await stage.frame();
  const raysRebuilt = await stage.rays();

  stage.boundary.dispose();
  stage.crate.position.x += 6;
  stage.rig.draw(stage);
  const rays = [raysMoved, raysRebuilt, await stage.rays()];
  return { first, still, moved, panned, lost, whileLost, rebuilt, rays, records: stage.records };
}

export async function leases() {
  const stage = await createStage({ maxDelayFrames: 1 });
  const { node, scene, camera, rig } = stage;
  await stage.frame();
  const sealedPicture = await rig.read();

  const held = stage.prepare();
  const passesAtSeal = gpu.passes;
  stage.place(new THREE.Mesh(stage.cube, stage.material), 24, 40, -10).scale.setScalar(6);
  node.updateView(rig.renderer, scene, camera);
  const delayed = await stage.frame();
  const overdue = await stage.frame();
  stage.submit(held);
  const leasedPasses = gpu.passes - passesAtSeal;
  const leasedChange = differing(sealedPicture, await rig.read());
  const execution = await held.finish();
  await stage.frame();
  const laterChange = differing(sealedPicture, await rig.read());
  return { leasedPasses, leasedChange, laterChange, execution, delayed, overdue, records: stage.records };
}

export async function failures() {
  const stage = await createStage();
  await stage.frame();
  const partial = await stage.frame((candidate) => {
    const cameraViews = stage.boundary.publishViews(candidate);
    stage.side.position.x += 1;
    return { cameraViews };
  });
  stage.at.x = Number.NaN;
  const aborted = await stage.frame();
  const records = stage.records.slice(
    0,
    stage.records.findLastIndex(({ type }) => type === 'presentation/candidate'),
  );
  stage.at.x = 2;
  await stage.frame();
  await stage.frame();
  stage.at.x = 4;
  const cancelled = await stage.prepare().finish();
  const afterCancelled = await stage.frame();

  // The monitor sits out a move, and must still be told of it.
  stage.at.x = -4;
  const alone = stage.prepare((candidate) => ({ cameraViews: stage.boundary.publishViews(candidate).slice(0, 1) }));
  alone.submit(MAIN.targetId, () => stage.rig.draw(stage));
  await alone.finish();
  const both = stage.prepare();
  const kinds = [MAIN, SIDE].map(({ targetId, viewId }) => {
    let kind;
    both.submit(targetId, ({ views }) => (kind = views[viewId].reactivePublications[0]?.affectedRegion.kind));
    return kind ?? null;
  });
  return { partial, aborted, cancelled, afterCancelled, kinds, records };
}

export async function rebases() {
  const stage = await createStage();
  const { publisher, boundary } = stage;
  const first = await stage.frame();
  const picture = await stage.rig.read();
  const outcome = async (inputsFor) => ({
    ...(await stage.frame(inputsFor)),
    changed: differing(picture, await stage.rig.read()),
  });
  const renderOrigin = new THREE.Vector3(640, 0, -128);
  const views = (candidate) => ({ cameraViews: boundary.publishViews(candidate, renderOrigin) });
  stage.shift(renderOrigin);
  const render = await outcome(views);

  const offset = new THREE.Vector3(-512, 0, 64);
  const physics = (transform, edit = (rebase) => rebase) => {
    const rebase = edit(publisher.rebase(offset, transform));
    stage.at.sub(offset);
    stage.shift(offset);
    return outcome((candidate) => ({ ...views(candidate), rebase }));
  };
  const kept = await physics();
  const refused = {
    'in light space': await physics((position) => new THREE.Vector3(0.05, 0, 0).add(position).sub(offset)),
    'left "crate" out': await physics(() => null),
    'was not accepted': await physics(undefined, (rebase) => ({ ...rebase, accepted: false })),
    'no transaction': await physics(undefined, () => undefined),
  };
  return { firstDraws: first.draws, render, kept, refused, records: stage.records };
}

export async function sourcedLight() {
  const source = { providerId: 'sky', signalId: 'sun' };
  const stage = await createStage({
    lightSource: { ...source, maxStalenessSeconds: 0.1, maxAngularErrorRadians: 0.002 },
  });
  const towards = { x: -0.6, y: 0.8, z: 0 };
  const lit = (edits) =>
    stage.frame(({ candidateId, contextId, requestedInstant }) => ({
      lighting: {
        type: 'presentation/lighting',
        lightingSnapshotId: `${candidateId}/sky`,
        ...source,
        contextId,
        basis: 'physics',
        supportRadians: 0.0047,
        angularErrorRadians: 0.001,
        requestedInstant,
        actualPhysicsTime: { clockId: 'almanac', seconds: requestedInstant.seconds + 100 },
        clockMapping: { fromClockId: 'almanac', toClockId: requestedInstant.clockId, offsetSeconds: -100 },
        stateGeneration: 2,
        resourceGeneration: 1,
        leasedUntilSeconds: 60,
        validity: 'valid',
        sourceDirection: { previousPresented: towards, currentPresented: towards },
        attenuationFactorIds: ['cloud'],
        ...edits,
      },
    }));
  const { preparation } = await lit();
  const accepted = { preparation, rays: await stage.rays(), towards: stage.sun.position.clone().normalize().toArray() };
  const spoilt = {
    providerId: { providerId: 'moon' },
    validity: { validity: 'invalid' },
    'answers for': { requestedInstant: { clockId: 'physics', seconds: -1 } },
    'no clock mapping': { clockMapping: undefined },
    stale: { actualPhysicsTime: { clockId: 'physics', seconds: -1 } },
    'goes back': { stateGeneration: 1 },
    leased: { leasedUntilSeconds: 0 },
    'angular error': { angularErrorRadians: 0.002 },
    'too broad': { supportRadians: 0.3 },
    'unit vector': { sourceDirection: { previousPresented: towards, currentPresented: { x: 0, y: 2, z: 0 } } },
    'this shadow already': { attenuationFactorIds: [preparation.shadowViewPublicationRefs[0].visibilityFactorId] },
  };
  const refused = { 'no lighting snapshot': (await stage.frame()).execution };
  for (const [name, edits] of Object.entries(spoilt)) refused[name] = (await lit(edits)).execution;
  return { accepted, refused, records: stage.records };
}

export async function refusals() {
  const stage = await createStage();
  const { boundary, camera, scene, rig } = stage;
  const old = stage.candidate();
  const frame = stage.prepare();
  const attempts = {
    'must be a ClipmapShadowNode': () => new PresentationBoundary(stage.sun),
    'this node is bound already': () => new PresentationBoundary(stage.node),
    'the caster "crate" is bound already': () => boundary.bindCaster('crate', stage.ground),
    'or its camera, is bound already': () => boundary.bindView({ targetId: 'other', viewId: 'other', camera }),
    'is leased': () => boundary.unbindView(MAIN),
    'needs a candidate': () => boundary.prepare({ renderer: rig.renderer, scene }),
    'no newer than the last': () => boundary.prepare({ renderer: rig.renderer, scene, candidate: old }),
    'has no target "canvas"': () => frame.submit('canvas', () => {}),
    'must not be async': () => frame.submit(MAIN.targetId, async () => {}),
    'was cancelled already': () => frame.submit(MAIN.targetId, () => {}),
  };
  return Object.entries(attempts).map(([expected, attempt]) => {
    try {
      return [expected, `returned ${attempt()}`];
    } catch (error) {
      return [expected, error.message];
    }
  });
}

/** Pixels of the yard's last frame that differ from the same frame drawn with no history. */
export async function ghosting({ lastFrame, ...size }) {
  const { renderer, read } = await createRig(size);
  renderer.setSize(size.width, size.height);
  renderer.setOutputRenderTarget(renderer.getRenderTarget());
  const castsOnly = new THREE.MeshBasicNodeMaterial({ colorWrite: false, depthWrite: false });
  async function lastPicture(step, options) {
    const { scene, camera, update, render } = await physicsYard({ renderer }, { jitters: false, ...options });
    // With the camera at rest and the bodies unseen, only shadows can ghost.
    scene.getObjectByName('quay').parent.attach(camera);
    for (const body of scene.children) if (body.isMesh) body.material = castsOnly;
    for (let frame = 0; frame <= lastFrame; frame += step) {
      renderer._nodes.nodeFrame.update();
      update({ time: frame / 60 });
      render();
    }
    return read();
  }
  const plain = await lastPicture(lastFrame, { historyWeight: 0 });
  const ghostPixels = async (rejects) => differing(plain, await lastPicture(1, { rejects }));
  return { rejecting: await ghostPixels(true), keeping: await ghostPixels(false) };
}
