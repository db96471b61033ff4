import { type Camera, type DirectionalLight, MathUtils, type Object3D } from 'three/webgpu';
import type { Caster } from '../core/caster.ts';
import { CasterIndex } from '../core/caster-index.ts';
import { CasterTracker } from '../core/caster-tracker.ts';
import { type Change, placesOf, staysPut } from '../core/change.ts';
import type { LightBasis } from '../core/light-basis.ts';
import type { Rect } from '../core/rect.ts';
import { SunPace } from '../core/sun-pace.ts';
import type { ClipmapSettings } from './options.ts';

/** A turning sun has the casters filed anew after this much. Until then a search finds a few too many. */
const REFILING_RADIANS = MathUtils.degToRad(2);

/** What every camera's cache is drawn from: the sun, and the casters as it sees them. */
export class Content {
  readonly tracker: CasterTracker;
  readonly sun: SunPace;
  /** Rises with every change that correct shadows must show. */
  epoch = 0;
  private cached: CasterIndex;
  private moving: CasterIndex;
  private readonly light: DirectionalLight;

  constructor(light: DirectionalLight, settings: ClipmapSettings) {
    this.light = light;
    this.tracker = new CasterTracker(settings.settleFrames);
    this.tracker.strayMetres = settings.distance;
    this.sun = new SunPace(MathUtils.degToRad(settings.lightTolerance));
    this.cached = new CasterIndex(this.sun.basis);
    this.moving = new CasterIndex(this.sun.basis);
  }

  /** Those that a rebase must move, beside the levels' own. */
  get bases(): LightBasis[] {
    return [this.sun.basis, this.cached.basis];
  }

  /** Catches up with the scene. A change of basis is not listed: each level compares its own. */
  refresh(scene: Object3D, camera: Camera): Change[] {
    const { sun, tracker } = this;
    const changes = tracker.scan(scene, camera);
    const turned = sun.follow(this.light, tracker);
    const filed = this.cached.basis;
    if (sun.isTurning ? filed.forward.distanceTo(sun.basis.forward) > REFILING_RADIANS : filed !== sun.basis) {
      this.refile();
    } else {
      for (const change of changes) {
        if (staysPut(change)) continue;
        const { caster, before, after } = change;
        this.indexOf(before?.dynamic).delete(caster);
        if (after) this.indexOf(after.dynamic).set(caster);
      }
    }
    const invalidations = placesOf(changes);
    if (turned || invalidations.length > 0) this.epoch++;
    return invalidations;
  }

  castersIn(basis: LightBasis, metres: Rect, overlay: boolean, layersMask: number): Caster[] {
    const found: Caster[] = [];
    this.indexOf(overlay).query(basis, metres, (caster) => {
      if (caster.layersMask & layersMask) found.push(caster);
    });
    return found;
  }

  /** The depth of the caster over `metres` that is nearest to the light, if it is nearer than `known`. */
  nearestBefore(basis: LightBasis, metres: Rect, known: number): number {
    return Math.min(...[this.cached, this.moving].map((index) => index.nearestBefore(basis, metres, known)));
  }

  clear(): void {
    this.tracker.clear();
    this.refile();
  }

  private indexOf(dynamic: boolean | undefined): CasterIndex {
    return dynamic ? this.moving : this.cached;
  }

  private refile(): void {
    this.cached = new CasterIndex(this.sun.basis);
    this.moving = new CasterIndex(this.sun.basis);
    for (const caster of this.tracker.casters.values()) this.indexOf(caster.dynamic).set(caster);
  }
}
