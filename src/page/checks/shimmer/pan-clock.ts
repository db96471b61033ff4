import type { OrthographicCamera } from 'three/webgpu';
import type { Director } from '../../stage/director.ts';
import type { Pose } from '../../three/camera-pin.ts';
import { hasTravelled, plainSunsOf, standingOf } from './following-suns.ts';

const WAIT_FRAMES = 5;
/** Apps clamp longer frames. */
const FRAME_SECONDS = 0.1;
/** The trial move, as a share of a shadow box: further than any snap. */
const TRIAL_SHARE_OF_BOX = 1 / 4;

/**
 * The frame number under which a pan is drawn. It stays 0, unless a scene slides its sun only as time passes: in a
 * fixed-step loop, smoothed, or after a player. Frozen time would hide that sun's shimmer.
 */
export class PanClock {
  frame = 0;
  private readonly director: Director;
  private isRunning = false;

  constructor(director: Director) {
    this.director = director;
  }

  /** Moves the camera away from `base`, to see what the suns do. */
  async calibrate(base: Pose): Promise<void> {
    const { director } = this;
    const suns = plainSunsOf(director.stage.scene);
    if (suns.length === 0) return;
    const boxes = suns.map(({ shadow }) => shadow.camera as OrthographicCamera);
    const metres = TRIAL_SHARE_OF_BOX * Math.min(...boxes.map(({ left, right }) => right - left));
    const heading = base.position.clone().set(1, 0, 0).applyQuaternion(base.quaternion);
    const away = { ...base, position: base.position.clone().addScaledVector(heading, metres) };
    const slidesDuring = async (move: () => Promise<void>): Promise<boolean> => {
      const before = suns.map(standingOf);
      await move();
      return suns.map(standingOf).some((now, sun) => hasTravelled(before[sun], now));
    };
    const followsAtOnce = await slidesDuring(() => director.frame(0, { pose: away }));
    this.isRunning = !followsAtOnce && (await slidesDuring(() => this.wait(away)));
    if (!this.isRunning) this.frame = 0;
  }

  /** Lets the suns catch up with a camera at `pose`, if they need time for that. */
  async catchUp(pose: Pose): Promise<void> {
    if (this.isRunning) await this.wait(pose);
  }

  private async wait(pose: Pose): Promise<void> {
    const { director } = this;
    for (let left = WAIT_FRAMES; left > 0; left--) {
      this.frame += FRAME_SECONDS * director.plan.target.refreshHz;
      // A scene module is a function of time, and needs no frames on the way.
      if (left === 1 || !director.stage.update) await director.frame(this.frame, { pose });
    }
  }
}
