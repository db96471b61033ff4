import { type Camera, type DirectionalLight, Matrix4, type Renderer, type Scene, type Vector3Like } from 'three/webgpu';
import type { ClipmapShadowNode } from '../clipmap/clipmap-shadow-node.ts';
import type { ClipmapStatus, ClipmapUpdate } from '../clipmap/status.ts';
import type { CameraViewPublication, PhysicsPresentationCandidate } from './inputs.ts';
import type { AffectedRegion, CacheCommit, ReactivePublication, ViewPreparationPublication } from './publications.ts';
import { deepFreeze, frozenPoint } from './records.ts';
import { type FilterReach, filterReachOf, fullFrame, regionBehind } from './region.ts';
import { factorPrefixOf } from './sourced-light.ts';

export interface ViewBinding {
  /** What is presented as one: a canvas, a headset, a monitor's texture. */
  targetId: string;
  viewId: string;
  camera: Camera;
  /** Names of the passes that keep this view's history. Each gets an action in the reset plan. */
  historyConsumers?: string[];
}

/** What the views of one frame share. */
export interface FrameContext
  extends Pick<ViewPreparationPublication, 'deviceLossGeneration' | 'lightBasis' | 'originShift'> {
  renderer: Renderer;
  scene: Scene;
  candidate: PhysicsPresentationCandidate;
  renderOrigin: Vector3Like;
  shadowOwner: string;
  maxDelayFrames: number;
}

export interface PreparedView {
  view: BoundView;
  preparation: ViewPreparationPublication;
  commit: CacheCommit | undefined;
}

const agree = (published: readonly number[], { elements }: Matrix4): boolean =>
  elements.every((value, index) => Math.abs(value - published[index]) < 1e-9);

/** One camera of one target: its maps, who holds a lease on them, and what its consumers were last told. */
export class BoundView {
  readonly targetId: string;
  readonly viewId: string;
  readonly camera: Camera;
  /** Leases whose consumers have not joined. While there is one, the maps are not written. */
  openLeases = 0;
  /** An update met a lease, and waits for the next snapshot. */
  hasDeferredUpdate = false;
  private readonly historyConsumers: string[];
  private readonly node: ClipmapShadowNode;
  private readonly projection = new Matrix4();
  private projectionRevision = 0;
  private published: ClipmapStatus | null = null;
  private sampling: number[] = [];
  /** Whatever changes it also resets the full frame. */
  private reach: FilterReach | undefined;
  private delayFrames = 0;
  private owedReset: string | undefined = 'first frame';

  constructor(node: ClipmapShadowNode, { targetId, viewId, camera, historyConsumers = [] }: ViewBinding) {
    this.node = node;
    this.targetId = targetId;
    this.viewId = viewId;
    this.camera = camera;
    this.historyConsumers = historyConsumers;
  }

  /** Answers an update that wants to write these maps. */
  suppressesUpdate(): boolean {
    this.hasDeferredUpdate ||= this.openLeases > 0;
    return this.openLeases > 0;
  }

  /** The next publication covers the full frame. */
  oweReset(reason: string): void {
    this.owedReset ??= reason;
  }

  publishCamera({ candidateId }: PhysicsPresentationCandidate, renderOrigin: Vector3Like): CameraViewPublication {
    const { targetId, viewId, camera } = this;
    camera.updateWorldMatrix(true, false);
    if (!this.projection.equals(camera.projectionMatrix)) this.projectionRevision++;
    this.projection.copy(camera.projectionMatrix);
    return deepFreeze({
      type: 'presentation/camera-view',
      cameraViewId: `${candidateId}/${targetId}/${viewId}`,
      candidateId,
      targetId,
      viewId,
      cameraId: camera.id,
      cameraProjectionRevision: this.projectionRevision,
      renderOrigin: frozenPoint(renderOrigin),
      viewToRender: camera.matrixWorld.toArray(),
      projection: camera.projectionMatrix.toArray(),
    });
  }

  /** Commits this view's maps, or declares the prior ones while they are leased. Throws if it can do neither. */
  prepare(cameraView: CameraViewPublication, context: FrameContext): PreparedView {
    const { node, camera } = this;
    const problem = this.problemWith(cameraView, context);
    if (problem) throw new Error(problem);
    const prior = node.status(camera);
    if (prior?.commitSerial !== this.published?.commitSerial) this.oweReset('the maps changed between snapshots');
    const isDelayed = this.openLeases > 0 && prior !== null;
    this.delayFrames = isDelayed ? this.delayFrames + 1 : 0;
    if (this.delayFrames > context.maxDelayFrames)
      throw new Error(`its maps have been leased for ${this.delayFrames} frames: submit or finish() each frame`);
    const update = isDelayed
      ? { ...prior, commits: [], changedBounds: [], changedEverywhere: false }
      : node.updateView(context.renderer, context.scene, camera);
    const preparation = this.describe(update, this.regionOf(update, context.renderer), cameraView, context);
    this.published = update;
    this.hasDeferredUpdate = isDelayed;
    if (!isDelayed) this.owedReset = undefined;
    this.openLeases++;
    let [renders, draws] = [0, 0];
    for (const commit of update.commits) {
      renders += commit.regionsLight.length;
      draws += commit.draws;
    }
    return { view: this, preparation, commit: update.commits[0] && { shadowViewId: update.view, renders, draws } };
  }

  private problemWith(
    cameraView: CameraViewPublication,
    { candidate, renderOrigin }: FrameContext,
  ): string | undefined {
    const { camera } = this;
    const { x, y, z } = cameraView.renderOrigin;
    camera.updateWorldMatrix(true, false);
    if (cameraView.candidateId !== candidate.candidateId) return `it was published for ${cameraView.candidateId}`;
    if (x !== renderOrigin.x || y !== renderOrigin.y || z !== renderOrigin.z)
      return 'its render origin differs from that of the other views';
    if (!agree(cameraView.viewToRender, camera.matrixWorld) || !agree(cameraView.projection, camera.projectionMatrix))
      return 'its camera is not finite, or has changed since it was published';
  }

  /** Null where no receiver can have changed: nothing was committed, or mere coverage. */
  private regionOf(update: ClipmapUpdate, renderer: Renderer): AffectedRegion | null {
    const { node, camera, published } = this;
    const { intensity, radius, normalBias } = (node.light as DirectionalLight).shadow;
    const sampling = [intensity, radius, normalBias, renderer.shadowMap.type];
    if (sampling.some((value, index) => value !== this.sampling[index])) this.oweReset('the filter changed');
    this.sampling = sampling;
    if (update.changedEverywhere) this.oweReset('the light or a level changed');
    if (this.owedReset) {
      this.reach = undefined;
      return fullFrame(this.owedReset);
    }
    if (update.commitSerial === published?.commitSerial || update.committedEpoch === published?.committedEpoch)
      return null;
    this.reach ??= filterReachOf(node.describeShadow(camera).maps);
    return regionBehind(update.changedBounds, update.basis, this.reach, camera);
  }

  private describe(
    status: ClipmapStatus,
    affectedRegion: AffectedRegion | null,
    { cameraViewId, candidateId, targetId, viewId, cameraProjectionRevision }: CameraViewPublication,
    { shadowOwner, maxDelayFrames, deviceLossGeneration, lightBasis, originShift }: FrameContext,
  ): ViewPreparationPublication {
    const { view: shadowViewId, committedEpoch, resourceGeneration, invalidCoverage } = status;
    const leaseId = `${cameraViewId}/lease`;
    const publicationId = `${cameraViewId}/shadow-content`;
    const resetDependencies = (affectedRegion ? this.historyConsumers : []).map((consumerId) => ({
      actionId: `${publicationId}/${consumerId}`,
      consumerId,
      publicationId,
      action: affectedRegion?.kind === 'full-frame' ? ('reset-history' as const) : ('reject-region' as const),
    }));
    const publication: ReactivePublication | null = affectedRegion && {
      publicationId,
      kind: 'shadow-content',
      sourceVersion: committedEpoch,
      affectedRegion,
      resourceLeaseId: leaseId,
      validity: invalidCoverage > 0 ? 'degraded' : 'valid',
      error: { invalidCoverage },
      plannedConsumerActions: resetDependencies.map(({ actionId }) => actionId),
    };
    const { mapSize } = (this.node.light as DirectionalLight).shadow;
    const layout = { mapSize: mapSize.width, layers: this.node.settings.levels };
    return {
      type: 'presentation/preparation',
      viewPreparationId: `${cameraViewId}/preparation`,
      candidateId,
      cameraViewId,
      targetId,
      viewId,
      deviceLossGeneration,
      lightBasis,
      originShift,
      shadowViewPublicationRefs: [
        {
          shadowOwner,
          shadowViewId,
          cameraProjectionRevision,
          shadowContentEpoch: status.contentEpoch,
          shadowCommittedEpoch: committedEpoch,
          desiredCoverageEpoch: status.desiredCoverageEpoch,
          commitSerial: status.commitSerial,
          resourceLeaseRefs: [leaseId],
          boundedDelay: { frames: this.delayFrames, maxFrames: maxDelayFrames },
          visibilityFactorId: `${factorPrefixOf(shadowOwner)}${shadowViewId}@${resourceGeneration}.${committedEpoch}`,
        },
      ],
      reactivePublications: publication ? [publication] : [],
      resourceLeases: [{ leaseId, shadowViewId, resourceGeneration, layout, reuseProhibitedUntil: 'consumers-joined' }],
      resetDependencies,
    };
  }
}
