import {
  type DirectionalLight,
  MathUtils,
  type Object3D,
  type Renderer,
  type Scene,
  type Vector3Like,
} from 'three/webgpu';
import type { ClipmapShadowNode } from '../clipmap/clipmap-shadow-node.ts';
import { logName } from '../core/commit-log.ts';
import { BoundCasters } from './bound-casters.ts';
import { BoundView, type FrameContext, type ViewBinding } from './bound-view.ts';
import { DeviceWatch } from './device-watch.ts';
import type { TargetRun } from './execution.ts';
import { PresentationFrame, releaseViews } from './frame.ts';
import type {
  CameraViewPublication,
  LightingTransportSnapshot,
  PhysicsOriginRebaseTransaction,
  PhysicsPresentationCandidate,
} from './inputs.ts';
import { ORIGIN, type Placement, problemWithRebase, shiftBetween } from './origin.ts';
import { frozenPoint, type PresentationListener, type Publish, publisherTo, refuse } from './records.ts';
import { texelMetresOf } from './region.ts';
import { type LightSource, SourcedLight } from './sourced-light.ts';

export interface BoundaryOptions {
  /** Makes the light physically sourced. Without it, the light is as the scene has it. */
  lightSource?: LightSource;
  /** Frames that a view may reuse its maps for, while an earlier frame still holds them. Default: 2. */
  maxDelayFrames?: number;
  /** Receives every record, in and out. */
  onRecord?: PresentationListener;
}

export interface FrameInputs {
  renderer: Renderer;
  scene: Scene;
  candidate: PhysicsPresentationCandidate;
  /** The views of this frame. Default: `publishViews(candidate)`. */
  cameraViews?: readonly CameraViewPublication[];
  lighting?: LightingTransportSnapshot;
  rebase?: PhysicsOriginRebaseTransaction;
}

/** A rebase may move a body by this share of the finest texel. */
const ROUND_TRIP_TEXELS = 0.05;

/**
 * Makes a clipmap commit before each frame is sealed, from what physics presents, and says which receivers changed.
 *
 * @example
 * const frame = boundary.prepare({ renderer, scene, candidate });
 * frame.submit('screen', () => renderer.render(scene, camera));
 * frame.finish();
 */
export class PresentationBoundary {
  private readonly node: ClipmapShadowNode;
  private readonly shadowOwner: string;
  private readonly maxDelayFrames: number;
  private readonly publish: Publish;
  private readonly casters: BoundCasters;
  private readonly light: SourcedLight | undefined;
  private readonly devices: DeviceWatch;
  private views: BoundView[] = [];
  private last: Placement | undefined;
  private originShift = ORIGIN;

  constructor(node: ClipmapShadowNode, { lightSource, maxDelayFrames = 2, onRecord }: BoundaryOptions = {}) {
    if (!node?.isClipmapShadowNode) refuse('the first argument must be a ClipmapShadowNode.');
    if (node.isLeased) refuse('this node is bound already.');
    if (!(maxDelayFrames >= 0)) refuse(`maxDelayFrames must be 0 or more, not ${maxDelayFrames}.`);
    const sun = node.light as DirectionalLight;
    this.node = node;
    this.shadowOwner = logName(sun);
    this.maxDelayFrames = maxDelayFrames;
    this.publish = publisherTo(onRecord);
    this.casters = new BoundCasters(node);
    const cacheErrorRadians = MathUtils.degToRad(node.settings.lightTolerance);
    this.light = lightSource && new SourcedLight(sun, lightSource, this.shadowOwner, cacheErrorRadians);
    this.devices = new DeviceWatch(() => {
      node.rebuild();
      for (const view of this.views) view.oweReset('the device was lost');
    });
    node.autoUpdate = false;
    node.isLeased = (camera) => this.views.some((view) => view.camera === camera && view.suppressesUpdate());
  }

  /** From now on the candidate's pair of this id poses the object. */
  bindCaster(bindingId: string, object: Object3D): void {
    this.casters.bind(bindingId, object);
  }

  unbindCaster(bindingId: string): void {
    this.casters.unbind(bindingId);
  }

  /** Only bound cameras get shadows, each from maps of its own. */
  bindView(binding: ViewBinding): void {
    const { targetId, viewId, camera } = binding;
    const { maxViews } = this.node.settings;
    if (!targetId || !viewId) refuse('a view needs a targetId and a viewId.');
    if (!camera?.isCamera) refuse(`the view "${viewId}" needs a camera.`);
    if (this.viewOf(binding) || this.views.some((view) => view.camera === camera))
      refuse(`the view "${viewId}" of "${targetId}", or its camera, is bound already.`);
    if (this.views.length >= maxViews) refuse(`the node keeps maps for ${maxViews} views. Raise its maxViews.`);
    this.views.push(new BoundView(this.node, binding));
  }

  unbindView(key: Pick<ViewBinding, 'targetId' | 'viewId'>): void {
    const view = this.viewOf(key);
    if (!view) return;
    if (view.openLeases > 0) refuse(`the view "${key.viewId}" is leased. Finish its frame first.`);
    this.views = this.views.filter((other) => other !== view);
    this.node.releaseView(view.camera);
  }

  /** Every bound camera as it stands. `renderOrigin` is the point of the physics frame at the scene's origin. */
  publishViews(candidate: PhysicsPresentationCandidate, renderOrigin: Vector3Like = ORIGIN): CameraViewPublication[] {
    return this.views.map((view) => view.publishCamera(candidate, renderOrigin));
  }

  /** Poses the casters, commits each view's maps and seals each target. A target that cannot be sealed fails alone. */
  prepare(inputs: FrameInputs): PresentationFrame {
    const { renderer, scene, candidate, lighting, rebase } = inputs;
    if (candidate?.type !== 'presentation/candidate') refuse('prepare() needs a candidate from a CandidatePublisher.');
    const cameraViews = inputs.cameraViews ?? this.publishViews(candidate);
    this.assertUsable(inputs, cameraViews);
    for (const record of [rebase, candidate, lighting, ...cameraViews]) if (record) this.publish(record);

    const device = this.devices.lifeOf(renderer);
    const { renderOrigin } = cameraViews[0];
    this.followOrigin({ candidate, renderOrigin }, rebase);
    const failure = device.isLost
      ? 'the device is lost'
      : (this.casters.problemWith(candidate) ?? this.light?.follow(lighting, candidate));
    if (!failure) this.casters.present(candidate, renderOrigin);

    const context: FrameContext = {
      renderer,
      scene,
      candidate,
      renderOrigin,
      shadowOwner: this.shadowOwner,
      maxDelayFrames: this.maxDelayFrames,
      deviceLossGeneration: device.generation,
      originShift: this.originShift,
      lightBasis: lighting
        ? { kind: 'physical', lightingSnapshotId: lighting.lightingSnapshotId }
        : { kind: 'authored' },
    };
    const runs = this.prepareTargets(cameraViews, context, failure);
    for (const run of runs) this.seal(run, inputs);
    return new PresentationFrame(candidate, runs, device, this.publish);
  }

  /** Gives the node back to the render hook. */
  dispose(): void {
    for (const id of this.casters.ids) this.casters.unbind(id);
    this.views = [];
    this.devices.stop();
    this.node.autoUpdate = true;
    this.node.isLeased = undefined;
  }

  private viewOf({ targetId, viewId }: Pick<ViewBinding, 'targetId' | 'viewId'>): BoundView | undefined {
    return this.views.find((view) => view.targetId === targetId && view.viewId === viewId);
  }

  /** Mistakes in the calling code throw. What can go wrong in one frame's data fails that frame instead. */
  private assertUsable(
    { renderer, candidate, lighting, rebase }: FrameInputs,
    cameraViews: readonly CameraViewPublication[],
  ): void {
    if (!renderer.initialized) refuse('await renderer.init() before the first frame.');
    if (cameraViews.length === 0) refuse('a frame needs a view. Call bindView() first.');
    for (const { x, y, z } of [cameraViews[0].renderOrigin, rebase?.offset ?? ORIGIN])
      if (!Number.isFinite(x + y + z)) refuse(`an origin or its offset must be finite, not (${x}, ${y}, ${z}).`);
    if (lighting && !this.light) refuse('a lighting snapshot needs the option lightSource.');
    if (this.last && candidate.presentationEpoch <= this.last.candidate.presentationEpoch)
      refuse(`${candidate.candidateId} is no newer than the last candidate. Publish one for each frame.`);
    const views = cameraViews.map((each) => this.viewOf(each) ?? refuse(`the view "${each.viewId}" is not bound.`));
    if (new Set(views).size < views.length) refuse('a view is published twice in one frame.');
  }

  private followOrigin(next: Placement, rebase: PhysicsOriginRebaseTransaction | undefined): void {
    const { node, last = next } = this;
    this.last = next;
    const problem =
      last.candidate.physicsOriginEpoch !== next.candidate.physicsOriginEpoch && this.roundTrip(last, next, rebase);
    const shift = shiftBetween(last, next, rebase);
    if (shift.lengthSq() > 0) {
      node.rebase(shift);
      this.originShift = frozenPoint(shift.add(this.originShift));
    }
    if (!problem) return;
    node.invalidate();
    for (const view of this.views) view.oweReset(problem);
  }

  private roundTrip(last: Placement, next: Placement, rebase?: PhysicsOriginRebaseTransaction): string | undefined {
    for (const { camera } of this.views) {
      const basis = this.node.status(camera)?.basis;
      const toleranceMetres = ROUND_TRIP_TEXELS * Math.min(...this.node.describeShadow(camera).maps.map(texelMetresOf));
      const problem =
        basis && problemWithRebase(last, next, rebase, { basis, bindingIds: this.casters.ids, toleranceMetres });
      if (problem) return problem;
    }
  }

  private prepareTargets(
    cameraViews: readonly CameraViewPublication[],
    context: FrameContext,
    failure?: string,
  ): TargetRun[] {
    const { scene } = context;
    const { matrixWorldAutoUpdate } = scene;
    if (matrixWorldAutoUpdate) scene.updateMatrixWorld();
    // Nothing moves between one view's update and the next, so one walk of the matrices serves them all.
    scene.matrixWorldAutoUpdate = false;
    const runs: TargetRun[] = [];
    for (const cameraView of cameraViews) {
      const { targetId } = cameraView;
      const run = runs.find((each) => each.targetId === targetId) ?? { targetId, views: [], failure };
      if (!runs.includes(run)) runs.push(run);
      if (!run.failure) this.prepareView(run, cameraView, context);
    }
    scene.matrixWorldAutoUpdate = matrixWorldAutoUpdate;
    return runs;
  }

  private prepareView(run: TargetRun, cameraView: CameraViewPublication, context: FrameContext): void {
    const view = this.viewOf(cameraView) as BoundView;
    try {
      run.views.push(view.prepare(cameraView, context));
    } catch (error) {
      run.failure = `the view "${view.viewId}": ${(error as Error).message}`;
      view.oweReset('a frame was not drawn');
    }
  }

  private seal(run: TargetRun, { candidate: { candidateId }, lighting }: FrameInputs): void {
    const views = run.views.map(({ preparation }) => ({
      viewPreparationId: this.publish(preparation).viewPreparationId,
      attenuationFactorIds: [
        ...(lighting?.attenuationFactorIds ?? []),
        ...preparation.shadowViewPublicationRefs.map((ref) => ref.visibilityFactorId),
      ],
    }));
    const { targetId, failure } = run;
    const snapshotId = `${candidateId}/${targetId}`;
    if (failure) releaseViews(run);
    else run.snapshot = this.publish({ type: 'presentation/snapshot', snapshotId, candidateId, targetId, views });
  }
}
