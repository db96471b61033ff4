import type { TruthPart } from '../../model/evidence/truth.ts';
import type { LiveScene, Moment } from '../../model/protocol/tune.ts';
import type { Change } from '../../model/result/change.ts';
import type { CaptureStep, Session } from '../step.ts';
import { captureTruth, TRUTH_NEEDS, TruthWalk } from './truth.ts';

/** A page that `truth` has walked through, with what it found there, and in which other settings can be tried. */
export interface TuningPage extends LiveScene, TruthPart {
  /** Its pictures come by file name, and are not saved. */
  try(changes: Change[], moments: Moment[]): Promise<TruthPart & { pictures: Map<string, Uint8Array> }>;
  progress(doing: string): void;
}

/** The step of `truth`, whose page is lent to `search` once no check needs it any more. */
export function truthThen(search: (page: TuningPage) => Promise<void>): CaptureStep {
  const lending =
    (step: CaptureStep): CaptureStep =>
    async (context) => {
      let session!: Session;
      let isPutOff = false;
      const open: typeof context.open = async (needs) => (session = await context.open(needs));
      const putOff = (rest: CaptureStep): boolean => (isPutOff = context.putOff(lending(rest)));
      const part = (await step({ ...context, open, putOff })) as TruthPart;
      const resume: CaptureStep = async (later) => {
        await later.open(TRUTH_NEEDS);
        return part;
      };
      if (isPutOff || putOff(resume)) return part;

      const { truth, tune } = session.page;
      // A trial may replace a map, or keep one, so none is skipped from here on.
      await truth.resume(false);
      await search({
        ...part,
        ...(await tune.describe()),
        progress: context.progress,
        async try(changes, moments) {
          const pictures = new Map<string, Uint8Array>();
          const saveFile = async (file: string, data: unknown): Promise<void> =>
            void pictures.set(file, data as Uint8Array);
          await tune.apply(changes);
          const samples = await new TruthWalk({ ...context, saveFile, keep() {}, progress() {} }, session).again(
            moments,
          );
          return { samples, pictures };
        },
      });
      return part;
    };
  return lending((context) => captureTruth(context));
}
