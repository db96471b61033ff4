import type { Object3D, OrthographicCamera } from 'three/webgpu';
import type { Director } from '../../stage/director.ts';
import type { Pose } from '../../three/camera-pin.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { hasTravelled, plainSunsOf, standingOf } from './following-suns.ts';

const WAIT_SECONDS = 0.5;
/** The trial move, as a share of a shadow box: further than any snap. */
const TRIAL_SHARE_OF_BOX = 1 / 4;
/** The usual keys for a way there and back, ahead and then sideways. Going back keeps the player's map in view. */
const WALKS = [
  [
    ['KeyW', 'ArrowUp'],
    ['KeyS', 'ArrowDown'],
  ],
  [
    ['KeyD', 'ArrowRight'],
    ['KeyA', 'ArrowLeft'],
  ],
];

/** The suns that the scene aims at something during `frames`: at a thing of its own, or by setting the target. */
async function aimedDuring(suns: ShadowLight[], frames: () => Promise<unknown>): Promise<ShadowLight[]> {
  const targets = [...new Set(suns.map(({ target }) => target as Object3D))];
  const aimed = new Set(targets.filter((target) => 'material' in target || target.children.length > 0));
  for (const target of targets) {
    let { x } = target.position;
    const set = (value: number): void => {
      x = value;
      aimed.add(target);
    };
    Object.defineProperty(target.position, 'x', { get: () => x, set });
  }
  await frames().finally(() => {
    for (const { position } of targets) Object.defineProperty(position, 'x', { value: position.x, writable: true });
  });
  return suns.filter(({ target }) => aimed.has(target as Object3D));
}

/**
 * The frame number under which a pan is drawn. It stays 0, unless a scene slides its sun only as time passes: in a
 * fixed-step loop, smoothed, or after a player, who may have to be walked. Frozen time would hide that sun's shimmer.
 */
export class PanClock {
  frame = 0;
  /** An app's suns that seem to follow something which nothing here could move. */
  unmovedSuns: ShadowLight[] = [];
  private readonly director: Director;
  private isRunning = false;
  /** The keys to hold in each wait, in turn. */
  private walk: string[][] = [];

  constructor(director: Director) {
    this.director = director;
  }

  /** Moves the camera away from `base`, and then the player, to see what the suns do. */
  async calibrate(base: Pose): Promise<void> {
    const { director } = this;
    const { scene, ownsLoop, keyboard } = director.stage;
    const suns = plainSunsOf(scene);
    if (suns.length === 0) return;
    const boxes = suns.map(({ shadow }) => shadow.camera as OrthographicCamera);
    const metres = TRIAL_SHARE_OF_BOX * Math.min(...boxes.map(({ left, right }) => right - left));
    const heading = base.position.clone().set(1, 0, 0).applyQuaternion(base.quaternion);
    const away = { ...base, position: base.position.clone().addScaledVector(heading, metres) };
    const before = suns.map(standingOf);
    const hasSlid = (): boolean => suns.some((sun, index) => hasTravelled(before[index], standingOf(sun)));

    await director.frame(0, { pose: away });
    if (hasSlid()) return;
    const aimed = await aimedDuring(suns, () => this.wait(away));
    for (const walk of keyboard && (aimed.length > 0 || keyboard.isWatched()) ? WALKS : []) {
      if (hasSlid()) break;
      this.walk = [...walk];
      await this.wait(away);
    }
    this.isRunning = hasSlid();
    if (this.isRunning) return;
    this.frame = 0;
    if (ownsLoop) this.unmovedSuns = aimed;
  }

  /** Lets the suns catch up with a camera at `pose`, if they need time for that. */
  async catchUp(pose: Pose): Promise<void> {
    if (this.isRunning) await this.wait(pose);
  }

  private async wait(pose: Pose): Promise<void> {
    const { director } = this;
    const release = director.stage.keyboard?.hold(this.walk[0] ?? []);
    this.walk.reverse();
    // An app hears of the camera's move in a frame that is drawn.
    if (director.stage.ownsLoop) await director.frame(this.frame, { pose });
    this.frame += Math.round(WAIT_SECONDS * director.plan.target.refreshHz);
    await director.playTo(this.frame, { pose });
    await director.frame(this.frame, { pose });
    release?.();
  }
}
