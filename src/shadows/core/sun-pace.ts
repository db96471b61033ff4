import { type DirectionalLight, MathUtils, Vector3 } from 'three/webgpu';
import type { CasterTracker } from './caster-tracker.ts';
import { LightBasis, sunDirection } from './light-basis.ts';

/** How far a turning sun may carry any shadow before its map is drawn again. */
export const LAG_TEXELS = 0.5;
/** Beyond this, the edge of a shadow would part from the shading of its caster. */
export const MOST_LAG_RADIANS = MathUtils.degToRad(1);
/** A map that has used this share of its lag may be drawn early. */
const EARLY_SHARE = 0.8;
/** A sun that has not turned for this many updates is at rest, and every map catches up. */
const REST_UPDATES = 30;
/** The scene's extent is measured anew after this many updates. */
const EXTENT_UPDATES = 16;

/** Follows a sun. While it turns, a map keeps the direction that it was drawn with, a coarse one the longest. */
export class SunPace {
  /** Replaced, never turned, so that a map can keep the one that it was drawn in. */
  basis = new LightBasis(new Vector3(0, -1, 0));
  private readonly toleranceRadians: number;
  private readonly direction = new Vector3();
  private readonly sceneSize = new Vector3();
  private updates = 0;
  private turnedAt = -Infinity;
  private turnedBeforeAt = -Infinity;
  private measuredAt = -Infinity;

  constructor(toleranceRadians = 0) {
    // The floor absorbs the rounding in a sun that follows the camera.
    this.toleranceRadians = Math.max(toleranceRadians, 1e-8);
  }

  /** One turn is an edit, which every map follows at once. Only a second one soon after is a motion. */
  get isTurning(): boolean {
    return this.updates - this.turnedAt <= REST_UPDATES && this.turnedAt - this.turnedBeforeAt <= REST_UPDATES;
  }

  /** Call once an update, after the tracker's scan. Returns whether the sun has turned. */
  follow(light: DirectionalLight, tracker: CasterTracker): boolean {
    const isFirst = this.updates++ === 0;
    const turned = sunDirection(light, this.direction).distanceTo(this.basis.forward) > this.toleranceRadians;
    if (turned) this.basis = new LightBasis(this.direction, this.basis.anchor);
    if (turned && !isFirst) [this.turnedBeforeAt, this.turnedAt] = [this.turnedAt, this.updates];
    if (this.isTurning && this.updates - this.measuredAt >= EXTENT_UPDATES) {
      this.measuredAt = this.updates;
      tracker.extent().getSize(this.sceneSize);
    }
    return turned;
  }

  /** The basis that each map should have now, given the one that it was drawn in. */
  basesFor(maps: ({ basis: LightBasis; texelMetres: number } | null)[]): LightBasis[] {
    const { basis, sceneSize } = this;
    if (!this.isTurning) return maps.map(() => basis);
    // No shadow falls farther from its caster than a ray can run within the scene.
    const runs = [0, 1, 2].map((axis) => sceneSize.getComponent(axis) / Math.abs(basis.forward.getComponent(axis)));
    const throwMetres = Math.min(...runs.filter((metres) => !Number.isNaN(metres)));
    const shares = maps.map((drawn) => {
      if (!drawn) return Infinity;
      const mostRadians = Math.min(MOST_LAG_RADIANS, (LAG_TEXELS * drawn.texelMetres) / throwMetres);
      return drawn.basis.forward.distanceTo(basis.forward) / mostRadians;
    });
    // Texels that double from map to map would all fall due in one frame, so a frame in which none does takes the next.
    const most = Math.max(...shares);
    const due = Math.min(Math.max(most, EARLY_SHARE), 1);
    return maps.map((drawn, index) => (drawn && shares[index] < due ? drawn.basis : basis));
  }
}
