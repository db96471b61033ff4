import { HELD_OUT } from '../../model/config/plan.ts';
import type { TruthPart } from '../../model/evidence/truth.ts';
import type { LiveScene, Moment } from '../../model/protocol/tune.ts';
import type { Change } from '../../model/result/change.ts';
import type { CaptureStep, Session } from '../step.ts';
import { captureTruth, TruthWalk } from './truth.ts';

/** A page that `truth` has walked through, with what it found there, and in which other settings can be tried. */
export interface TuningPage extends LiveScene, TruthPart {
  /** Its pictures come by file name, and are not saved. */
  try(changes: Change[], moments: Moment[]): Promise<TruthPart & { pictures: Map<string, Uint8Array> }>;
  progress(doing: string): void;
}

/** The step of `truth`, after which its page is lent to `search`. The evidence is what `run` would have. */
export const truthThen =
  (search: (page: TuningPage) => Promise<void>): CaptureStep =>
  async (context) => {
    let session!: Session;
    const part = await captureTruth({ ...context, open: async (needs) => (session = await context.open(needs)) });
    const { tune } = session.page;
    await search({
      ...part,
      ...(await tune.describe()),
      progress: context.progress,
      async try(changes, moments) {
        const pictures = new Map<string, Uint8Array>();
        const saveFile = async (file: string, data: unknown): Promise<void> =>
          void pictures.set(file, data as Uint8Array);
        await tune.apply(changes);
        const samples = await new TruthWalk({ ...context, saveFile, keep() {}, progress() {} }, session).again(moments);
        return { samples, pictures };
      },
    });
    return { samples: part.samples.filter(({ view }) => !view.startsWith(HELD_OUT)) };
  };
