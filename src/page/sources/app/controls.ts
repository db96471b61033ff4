import type { Camera, Scene, Vector3 } from 'three/webgpu';
import type { Orbit } from '../../stage/orbit.ts';
import { poseOf, savePlace } from '../../three/camera-pin.ts';

/** What three's controls, and those modelled on them, have in common. */
export interface Controls extends Partial<Orbit> {
  object?: Camera;
  enabled?: boolean;
  enableRotate?: boolean;
  dispatchEvent?(event: { type: 'change' }): void;
}

export const orbitOf = (all: Controls[]): Orbit | undefined =>
  all.find((each): each is Orbit =>
    Boolean(each.enabled && each.enableRotate && each.target && 'minAzimuthAngle' in each),
  );

/** Controls aim the camera to well within this. */
const AIMED_COSINE = Math.cos(0.01);

/**
 * Runs a frame, and returns the orbit unless the app overrules it in every frame, as a game that has kept its debugging
 * controls does. Controls leave the camera aimed at their target, so such an app turns it away again.
 */
export async function usableOrbit(all: Controls[], runFrame: () => Promise<void>): Promise<Orbit | undefined> {
  const orbit = orbitOf(all);
  const camera = (orbit as Controls | undefined)?.object;
  const isAimed = (): boolean => {
    if (!orbit || !camera) return true;
    const towards = orbit.target.clone().sub(poseOf(camera).position).normalize();
    return camera.getWorldDirection(towards.clone()).dot(towards) > AIMED_COSINE;
  };
  const putBack = orbit && camera && !isAimed() && savePlace(camera);
  if (putBack) camera.lookAt(orbit.target);
  await runFrame();
  if (!isAimed()) return undefined;
  if (putBack) putBack();
  return orbit;
}

interface FiberState {
  controls: Controls | null;
  invalidate(): void;
}

/** The store of the React Three Fiber canvas that owns the scene, if one does. */
export const fiberStateOf = (scene: Scene): FiberState | undefined =>
  (scene as { __r3f?: { root?: { getState(): FiberState } } }).__r3f?.root?.getState();

/** Controls are not announced and the camera does not know them, but each binds its event handlers when it is made. */
export class ControlsFinder {
  private readonly found = new Set<Controls>();
  private readonly bind = Function.prototype.bind;

  constructor() {
    const { found, bind } = this;
    Function.prototype.bind = function (this: unknown, ...args: [owner: Controls | undefined]) {
      const [owner] = args;
      if (owner && Object.hasOwn(owner, 'domElement') && Object.hasOwn(owner, 'object')) found.add(owner);
      return Reflect.apply(bind, this, args);
    };
  }

  /** Ends the search, which slows every `bind`. */
  stop(): void {
    Function.prototype.bind = this.bind;
  }

  of({ scene, camera }: { scene: Scene; camera: Camera }): Controls[] {
    const all = new Set([...this.found, fiberStateOf(scene)?.controls ?? {}]);
    return [...all].filter(({ object }) => object === camera);
  }
}

/**
 * Makes a move of the camera look like the user's. An app may follow the controls' target and not the camera, and may
 * do so, or draw at all, only when the controls report a change.
 */
export class ControlsProxy {
  private readonly all: Controls[];
  private readonly camera: Camera;
  /** Each target as the app left it, and its distance from the camera. */
  private own: { target: Vector3; point: Vector3; distance: number }[] = [];
  private distances: number[] = [];

  constructor(all: Controls[], camera: Camera) {
    this.all = all;
    this.camera = camera;
    this.remember();
  }

  /** Call it after each frame in which the app had its camera. */
  remember(): void {
    const eye = poseOf(this.camera).position;
    this.own = this.all.flatMap(({ target }) =>
      target?.isVector3 ? { target, point: target.clone(), distance: target.distanceTo(eye) } : [],
    );
  }

  /** Puts each target ahead of the camera: at `distance`, or else as far ahead as it last was. */
  aim(distance?: number): void {
    const eye = poseOf(this.camera).position;
    for (const [index, own] of this.own.entries()) {
      this.distances[index] = distance ?? this.distances[index] ?? own.distance;
      this.camera.getWorldDirection(own.target).multiplyScalar(this.distances[index]).add(eye);
    }
  }

  restore(): void {
    this.distances = [];
    for (const { target, point } of this.own) target.copy(point);
  }

  reportChange(): void {
    for (const controls of this.all) controls.dispatchEvent?.({ type: 'change' });
  }
}
