import { type Camera, type DirectionalLight, MathUtils, type Object3D, Vector3 } from 'three/webgpu';
import type { Caster } from '../core/caster.ts';
import { CasterTracker } from '../core/caster-tracker.ts';
import { type Change, placesOf } from '../core/change.ts';
import { LightBasis, type LightBounds, sunDirection } from '../core/light-basis.ts';
import type { Rect } from '../core/rect.ts';
import { SpatialIndex } from '../core/spatial-index.ts';
import type { ClipmapSettings } from './options.ts';

/** What every camera's cache is drawn from: the light's basis, and the casters as the light sees them. */
export class Content {
  readonly tracker: CasterTracker;
  /** Replaced, never turned, so that a cache can keep the one that it was drawn in. */
  basis = new LightBasis(new Vector3(0, -1, 0));
  /** Rises with every change that correct shadows must show. */
  epoch = 0;
  private cached = new SpatialIndex<Caster>();
  private moving = new SpatialIndex<Caster>();
  private readonly light: DirectionalLight;
  private readonly toleranceRadians: number;
  private readonly direction = new Vector3();

  constructor(light: DirectionalLight, settings: ClipmapSettings) {
    this.light = light;
    this.tracker = new CasterTracker(settings.settleFrames);
    this.tracker.strayMetres = settings.distance;
    // The floor absorbs the rounding in a sun that follows the camera.
    this.toleranceRadians = Math.max(MathUtils.degToRad(settings.lightTolerance), 1e-9);
  }

  /** Catches up with the scene. A change of basis is not listed: each cache compares its own. */
  refresh(scene: Object3D, camera: Camera): Change[] {
    const changes = this.tracker.scan(scene, camera);
    const turned = sunDirection(this.light, this.direction).distanceTo(this.basis.forward) > this.toleranceRadians;
    if (turned) {
      this.basis = new LightBasis(this.direction, this.basis.anchor);
      this.reindex();
    }
    for (const { caster, before, after } of turned ? [] : changes) {
      (before?.dynamic ? this.moving : this.cached).delete(caster);
      if (after) this.place(caster);
    }
    const invalidations = changes.flatMap(placesOf);
    if (turned || invalidations.length > 0) this.epoch++;
    return invalidations;
  }

  castersIn(metres: Rect, overlay: boolean, layersMask: number): Caster[] {
    const found: Caster[] = [];
    (overlay ? this.moving : this.cached).query(metres, (caster) => {
      if (caster.layersMask & layersMask) found.push(caster);
    });
    return found;
  }

  /** The depth of the caster over `metres` that is nearest to the light, if it is nearer than `known`. */
  nearestBefore(known: number, metres: Rect): number {
    let nearest = Infinity;
    const visit = (_caster: Caster, bounds: LightBounds): void => {
      if (bounds.near < known) nearest = Math.min(nearest, bounds.near);
    };
    for (const index of [this.cached, this.moving]) if (index.nearestMetres < known) index.query(metres, visit);
    return nearest;
  }

  clear(): void {
    this.tracker.clear();
    this.reindex();
  }

  private reindex(): void {
    this.cached = new SpatialIndex();
    this.moving = new SpatialIndex();
    for (const caster of this.tracker.casters.values()) this.place(caster);
  }

  private place(caster: Caster): void {
    if (caster.bounds.isEmpty()) return;
    (caster.dynamic ? this.moving : this.cached).set(caster, this.basis.boundsOf(caster.bounds));
  }
}
