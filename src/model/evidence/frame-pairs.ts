import type { FramePair } from './presentation.ts';
import type { Drawn, PresentationLog } from './presentation-log.ts';

/** For each view and each kind of frame. Reading a pair costs as much as two whole pictures. */
const MOST_PAIRS = 3;

/** From the first to the last, evenly. */
function spread<Item>(items: Item[]): Item[] {
  const count = Math.min(MOST_PAIRS, items.length);
  return Array.from({ length: count }, (_, at) => items[Math.round((at * (items.length - 1)) / (count - 1 || 1))]);
}

const shiftOf = ({ preparation }: Drawn): string => JSON.stringify(preparation.originShift);

function pairsOfView(drawn: Drawn[]): FramePair[] {
  const steps = drawn
    .slice(1)
    .map((later, at) => ({ earlier: drawn[at], later }))
    .filter(({ earlier, later }) => later.frame > Math.max(earlier.frame, 0) && later.extent !== 'all');
  const kinds = [
    steps.filter(({ later }) => later.extent === 'part'),
    steps.filter(({ later }) => later.extent === 'none'),
    steps.filter(({ earlier, later }) => shiftOf(earlier) !== shiftOf(later)),
  ];
  return [...new Set(kinds.flatMap(spread))].map(({ earlier, later }) => {
    const { targetId, viewId } = later.preparation;
    return { targetId, viewId, from: earlier.frame, frame: later.frame };
  });
}

/** The frames to hold against pixels: some that publish a region, some that publish nothing, and some rebases. */
export const choosePairs = (log: PresentationLog): FramePair[] => [...log.drawnByView().values()].flatMap(pairsOfView);
