import type { OrthographicCamera, Vector3 } from 'three/webgpu';
import { threshold } from '../../../model/thresholds.ts';
import { builtShadowNode } from '../../renderer/shadow-terms.ts';
import type { Director } from '../../stage/director.ts';
import type { Pose } from '../../three/camera-pin.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { shadowLightsOf } from '../../three/scene-graph.ts';

const WAIT_FRAMES = 5;
/** Apps clamp longer frames. */
const FRAME_SECONDS = 0.1;
/** The trial move, as a share of a shadow box: further than any snap. */
const TRIAL_SHARE_OF_BOX = 1 / 4;

interface Standing {
  position: Vector3;
  direction: Vector3;
}

function standingOf(sun: ShadowLight): Standing {
  const position = sun.getWorldPosition(sun.position.clone());
  const { matrixWorld } = sun.target ?? sun;
  return { position, direction: position.clone().setFromMatrixPosition(matrixWorld).sub(position).normalize() };
}

/** A sun that turns moves its shadows rightly, and is best judged with time frozen. */
const hasSlid = (was: Standing, is: Standing): boolean =>
  !was.position.equals(is.position) && was.direction.distanceTo(is.direction) < threshold('shimmer.leastTurn');

/**
 * The frame number under which a pan is drawn. It stays 0, unless an app slides its sun only as time passes: in a
 * fixed-step loop, smoothed, or after a player. Frozen time would hide that sun's shimmer.
 */
export class PanClock {
  frame = 0;
  private readonly director: Director;
  private isRunning = false;

  constructor(director: Director) {
    this.director = director;
  }

  /** Moves the camera away from `base`, to see what the suns do. A scene module's time is frozen by contract. */
  async calibrate(base: Pose): Promise<void> {
    const { director } = this;
    // Other nodes follow the camera by themselves.
    const suns = shadowLightsOf(director.stage.scene).filter(
      (light) => 'isDirectionalLight' in light && 'isShadowNode' in (builtShadowNode(light) ?? {}),
    );
    if (director.plan.source.kind !== 'url' || suns.length === 0) return;
    const boxes = suns.map(({ shadow }) => shadow.camera as OrthographicCamera);
    const metres = TRIAL_SHARE_OF_BOX * Math.min(...boxes.map(({ left, right }) => right - left));
    const heading = base.position.clone().set(1, 0, 0).applyQuaternion(base.quaternion);
    const away = { ...base, position: base.position.clone().addScaledVector(heading, metres) };
    const slidesDuring = async (move: () => Promise<void>): Promise<boolean> => {
      const before = suns.map(standingOf);
      await move();
      return suns.map(standingOf).some((now, sun) => hasSlid(before[sun], now));
    };
    const followsAtOnce = await slidesDuring(() => director.frame(0, { pose: away }));
    this.isRunning = !followsAtOnce && (await slidesDuring(() => this.wait(away)));
  }

  /** Lets the suns catch up with a camera at `pose`, if they need time for that. */
  async catchUp(pose: Pose): Promise<void> {
    if (this.isRunning) await this.wait(pose);
  }

  private async wait(pose: Pose): Promise<void> {
    for (let count = 0; count < WAIT_FRAMES; count++) {
      this.frame += FRAME_SECONDS * this.director.plan.target.refreshHz;
      await this.director.frame(this.frame, { pose });
    }
  }
}
