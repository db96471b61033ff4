import type { OrthographicCamera, Vector3 } from 'three/webgpu';
import type { Director } from '../probes/director.ts';
import type { Pose } from '../probes/three/camera-pin.ts';
import { shadowLightsOf } from '../probes/three/scene-graph.ts';
import { builtShadowNode } from '../probes/three/shadow-terms.ts';

const WAIT_FRAMES = 5;
/** Apps clamp longer frames. */
const FRAME_SECONDS = 0.1;
/** The trial move, as a share of a shadow box: further than any snap. */
const TRIAL_SHARE_OF_BOX = 1 / 4;
/** A sun that covers this share of the camera's move follows it. */
const FOLLOWED_SHARE = 0.1;

/**
 * The frame number under which a pan is drawn. It stays 0, unless an app moves its sun after the camera only as time
 * passes: in a fixed-step loop, on a timer, or smoothed. Frozen time would hide that sun's shimmer.
 */
export class PanClock {
  frame = 0;
  private readonly director: Director;
  private isRunning = false;

  constructor(director: Director) {
    this.director = director;
  }

  /** Moves the camera away from `base` and back, to see what the suns do. A scene module's time is frozen by contract. */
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
    const places = (): Vector3[] => suns.map((sun) => sun.getWorldPosition(heading.clone()));
    const isFollowed = async (sign: number, move: () => Promise<void>): Promise<boolean> => {
      const before = places();
      await move();
      return places().some((place, sun) => sign * place.sub(before[sun]).dot(heading) > FOLLOWED_SHARE * metres);
    };

    if (await isFollowed(1, () => director.frame(0, { pose: away }))) return;
    // A sun that travels by itself does not come back.
    this.isRunning = (await isFollowed(1, () => this.wait(away))) && (await isFollowed(-1, () => this.wait(base)));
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
