import type { Camera } from 'three/webgpu';
import type { LightHistory } from '../../../model/evidence/rules.ts';
import { threshold } from '../../../model/thresholds.ts';
import { lightOfCall } from '../../renderer/drawn-maps.ts';
import { callEnded, type RenderCall } from '../../renderer/render-calls.ts';
import type { Director } from '../../stage/director.ts';
import { isShaderDrivenInMaps, signatureOf } from '../../three/caster-state.ts';
import { areMapsFrozen, type ShadowLight } from '../../three/internals.ts';
import { sunMatricesOf } from '../../three/private-names.ts';
import { castersOf, lightNameOf, nameOf, shadowLightsOf } from '../../three/scene-graph.ts';
import { builtNodeOf, shadowOf, type TileNode } from './stock-nodes.ts';

/** What is remembered of a light from one frame to the next. */
interface Track {
  history: LightHistory;
  placements: number[][];
  mapSize?: [number, number];
  tile?: TileNode;
  /** In this frame so far. */
  draws: number;
  triangles: number;
  /** Where the light stood when its maps were last drawn in this frame. */
  drawnAt?: number[];
}

const areEqual = (a: number[], b: number[]): boolean =>
  a.length === b.length && a.every((value, index) => Object.is(value, b[index]));

const standingOf = ({ matrixWorld, target }: ShadowLight): number[] => [
  ...matrixWorld.elements,
  ...(target?.matrixWorld.elements ?? []),
];

/** Where the light's maps lie. Those of a user's node cannot be read, but follow from the light and the camera. */
function placementOf(light: ShadowLight, camera: Camera): number[] {
  const { node, parts } = builtNodeOf(light);
  const matrices = [light, ...parts].flatMap(({ shadow }) => [shadow.matrix, ...(sunMatricesOf(shadow) ?? [])]);
  if (!node?.isShadowNode && parts.length === 0) matrices.push(camera.matrixWorld);
  return [...standingOf(light), ...matrices.flatMap(({ elements }) => elements)];
}

function isLate(part: ShadowLight): boolean {
  const { camera, autoUpdate } = shadowOf(part);
  const lag = part.getWorldPosition(part.position.clone()).distanceTo(camera.position);
  return autoUpdate && lag > threshold('rules.lateShare') * (camera.right - camera.left);
}

/** Follows every shadow-casting light through the frames that the director draws. */
export class HistoryWatch {
  private readonly director: Director;
  private readonly tracks = new Map<ShadowLight, Track>();
  private signatures: number[] = [];
  readonly stop: () => void;

  constructor(director: Director) {
    this.director = director;
    this.stop = callEnded.listen((call) => this.seeCall(call));
  }

  get histories(): LightHistory[] {
    return [...this.tracks.values()].map(({ history }) => history);
  }

  /** Call it after each frame. Those of the warm-up are no part of the counts. */
  seeFrame(frame: number, isWarmUp: boolean): void {
    const { stage, camera } = this.director;
    const casters = castersOf(stage.scene);
    const signatures = casters.map(signatureOf);
    const castersMoved = !areEqual(signatures, this.signatures);
    this.signatures = signatures;
    for (const light of shadowLightsOf(stage.scene)) {
      const track = this.trackOf(light);
      const { history, placements, draws, triangles } = track;
      const { csm, parts } = builtNodeOf(light);
      const placement = placementOf(light, camera);
      const mapsMoved = !areEqual(placement, placements.at(-1) ?? []);
      track.placements = [...placements.slice(isWarmUp ? 0 : -1), placement];
      Object.assign(track, { draws: 0, triangles: 0, drawnAt: undefined });
      this.seeRebuilds(light, track, frame);
      if (isWarmUp) {
        // A light that never rests has no one right place, so only one that settles at once is judged.
        if (placements.length === 2) history.firstFrameDiffers = !mapsMoved && !areEqual(placements[0], placement);
        continue;
      }
      if (draws > 0 && !castersMoved && !mapsMoved && !casters.some(isShaderDrivenInMaps)) {
        history.idleRedraws++;
        history.idleDraws += draws;
        history.idleTriangles += triangles;
      }
      const isFrozen = areMapsFrozen(stage.renderer);
      if (isFrozen && castersMoved && draws === 0) history.frozenFrames++;
      if ((csm || isFrozen) && castersMoved && draws === 0 && light.shadow.needsUpdate) history.ignoredUpdates++;
      if (csm && parts.some(isLate)) history.lateFrames++;
    }
  }

  private trackOf(light: ShadowLight): Track {
    const counts = {
      idleRedraws: 0,
      idleDraws: 0,
      idleTriangles: 0,
      ignoredUpdates: 0,
      frozenFrames: 0,
      lateFrames: 0,
    };
    const track = this.tracks.get(light) ?? {
      history: { name: lightNameOf(light), firstFrameDiffers: false, ...counts },
      placements: [],
      draws: 0,
      triangles: 0,
    };
    this.tracks.set(light, track);
    return track;
  }

  private seeRebuilds(light: ShadowLight, track: Track, frame: number): void {
    const { node, tile } = builtNodeOf(light);
    if (tile && track.tile && tile !== track.tile) track.history.tileReplacedAt ??= frame;
    track.tile = tile ?? track.tile;
    if (!node?.isShadowNode) return;
    const [from, to] = [track.mapSize, light.shadow.mapSize.toArray()];
    if (from && !areEqual(from, to)) track.history.resized ??= { frame, from, to };
    track.mapSize = to;
  }

  private seeCall(call: RenderCall): void {
    const { scene } = this.director.stage;
    const light = call.role === 'shadow' ? lightOfCall(call, scene) : undefined;
    if (light) {
      const track = this.trackOf(light);
      track.draws += call.passes.reduce((sum, { draws }) => sum + draws, 0);
      track.triangles += call.passes.reduce((sum, { triangles }) => sum + triangles, 0);
      track.drawnAt = standingOf(light);
    } else if (call.role === 'picture' && call.scene === scene && !scene.overrideMaterial) {
      for (const each of shadowLightsOf(scene)) this.seePicture(call, each);
    }
  }

  private seePicture({ camera, target }: RenderCall, light: ShadowLight): void {
    const { history, drawnAt } = this.trackOf(light);
    const fitted = builtNodeOf(light).csm?.camera;
    const isFittedElsewhere = fitted && fitted !== camera && !fitted.matrixWorld.equals(camera.matrixWorld);
    const hasMovedSince = drawnAt && !areEqual(drawnAt, standingOf(light));
    if (history.sharedFit?.isOnScreen || !(isFittedElsewhere || hasMovedSince)) return;
    const isOnScreen = target === null || camera === this.director.camera;
    history.sharedFit = { camera: nameOf(camera), isOnScreen, cause: isFittedElsewhere ? 'csm' : 'moved-light' };
  }
}
