import type { Comparison, ComparisonPicture, FramePair } from '../../../model/evidence/presentation.ts';
import type { AffectedRegion } from '../../../model/evidence/presentation-records.ts';
import { regionsOf, viewNameOf } from '../../../model/geometry/affected-region.ts';
import { showsSurfaces } from '../../renderer/read-surface.ts';
import { areShadowsHeld, callEnded, type RenderCall } from '../../renderer/render-calls.ts';
import type { Director } from '../../stage/director.ts';
import { compareReceivers } from './compare-receivers.ts';
import { OpenViews } from './open-views.ts';
import { type Reading, read, readAgain } from './readings.ts';

interface Trial extends FramePair {
  view: string;
  earlier?: Reading;
  /** All that was published for the view's renders since `earlier`. */
  regions: AffectedRegion[];
  outcome?: Promise<ReturnType<typeof compareReceivers>>;
}

/** Runs the trace, and holds the shadows that changed within each pair of frames against the published region. */
export class RegionTest {
  private readonly director: Director;
  private readonly views = new OpenViews();
  private readonly worst = new Map<string, ComparisonPicture & Pick<Comparison, 'escaped' | 'changed'>>();
  private trials: Trial[];

  constructor(director: Director, pairs: FramePair[]) {
    this.director = director;
    this.trials = pairs.map((pair) => ({ ...pair, view: viewNameOf(pair), regions: [] }));
  }

  get pictures(): ComparisonPicture[] {
    return [...this.worst.values()];
  }

  /** Returns the comparisons that end in this frame. */
  async run(frame: number): Promise<Comparison[]> {
    const stop = callEnded.listen((call) => {
      if (areShadowsHeld() || call.role !== 'picture' || call.scene.overrideMaterial) return;
      // A held render overwrites the call's uniforms, so the trials that read the call itself go first.
      const begun = this.trials.filter(({ from }) => from <= frame).sort((a, b) => b.from - a.from);
      for (const trial of begun) this.watch(trial, call, frame);
    });
    await this.director.frame(Math.max(frame, 0), 'path').finally(stop);

    const comparisons: Comparison[] = [];
    for (const { view, outcome } of this.trials) {
      if (!outcome) continue;
      const { counts, image } = await outcome;
      const known = this.worst.get(view);
      if (!known || (counts.escaped - known.escaped || counts.changed - known.changed) > 0)
        this.worst.set(view, { view, frame, image, ...counts });
      comparisons.push({ view, frame, ...counts });
    }
    this.trials = this.trials.filter((trial) => trial.frame > frame);
    return comparisons;
  }

  private watch(trial: Trial, call: RenderCall, frame: number): void {
    const preparations = this.views.preparationsOf(trial.view, call.camera.id);
    const newest = preparations.at(-1);
    if (!newest || !showsSurfaces(call)) return;
    if (frame === trial.from) {
      trial.earlier = read(call, newest);
      return;
    }
    trial.regions.push(...preparations.flatMap(regionsOf));
    if (!trial.earlier || frame < trial.frame) return;
    trial.outcome = readAgain(trial.earlier, call, newest).then((pair) => compareReceivers(pair, trial.regions));
  }
}
