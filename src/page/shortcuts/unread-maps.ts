import { mapKeeping } from '../renderer/map-keeping.ts';
import { timeline } from '../runtime/records.ts';
import type { Director } from '../stage/director.ts';

/** A scene may bake a texture in its first frames, and three may draw a frozen map on its second. */
const FIRST_FRAMES = 3;

/** Runs frames that only let a scene follow its camera or its clock, and readies the director for one whose maps are read. */
export async function unread<Result>(director: Director, frames: () => Promise<Result>): Promise<Result> {
  const { scene, renderer } = director.stage;
  director.rasterise = timeline.serial < FIRST_FRAMES || mapKeeping(scene, renderer).isCached ? 'shadows' : 'nothing';
  const result = await frames();
  director.rasterise = 'shadows';
  return result;
}

/**
 * Rasterising maps is most of what a frame costs in software. While each frame draws every map anew, only the frames
 * that are read need theirs.
 */
export class UnreadMaps {
  /** The scene went on to keep a map that was skipped. Nothing that is read from here on can be trusted. */
  hasLostMaps = false;
  private readonly director: Director;
  private readonly maySkip: boolean;
  private framesRedrawn: number;

  constructor(director: Director, maySkip: boolean) {
    this.director = director;
    this.maySkip = maySkip;
    const { scene, renderer, ownsLoop } = director.stage;
    // An app has had its first frames while it loaded.
    this.framesRedrawn = ownsLoop && !mapKeeping(scene, renderer).isCached ? FIRST_FRAMES : 0;
  }

  get areRedrawn(): boolean {
    return this.framesRedrawn >= FIRST_FRAMES;
  }

  /** Runs `frame`, which draws one. */
  async during<Result>(wanted: 'all' | 'least', frame: () => Promise<Result>): Promise<Result> {
    const { director } = this;
    const skips = this.maySkip && this.areRedrawn;
    const wereSkipped = skips && director.rasterise === 'nothing';
    director.rasterise = wanted === 'all' ? 'all' : skips ? 'nothing' : 'shadows';
    const result = await frame();
    const { isKept, isCached } = mapKeeping(director.stage.scene, director.stage.renderer);
    this.hasLostMaps ||= (isKept && wereSkipped) || (isCached && !isKept && director.rasterise === 'nothing');
    this.framesRedrawn = isCached ? 0 : this.framesRedrawn + 1;
    return result;
  }
}
