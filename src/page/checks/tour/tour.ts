import type { Director, Rasterise } from '../../stage/director.ts';

/** One frame of the tour. */
export interface Stop {
  leg: 'warm-up' | 'path' | 'view';
  frame: number;
  view?: string;
  /** Of its leg, or of its view. */
  isLast: boolean;
}

/** A check that only watches. It is shown the same frames whoever else does. */
export interface FrameObserver {
  /** Default: nothing. */
  rasterise?(stop: Stop): Rasterise;
  see(stop: Stop): void | Promise<void>;
  /** Whether this error of the scene's is a finding of its own. The tour ends there if it is that for everyone. */
  explains?(error: unknown, stop: Stop): boolean;
}

/** A wrong first frame is told by two more that agree with each other. */
const LEAST_WARM_UP_FRAMES = 3;
const MOST_FIRST: Rasterise[] = ['all', 'shadows'];

/** Those of the next tour. */
export const observers: FrameObserver[] = [];

/** The warm-up, the path, and then each view that is not the scene's own camera. */
export function stopsOf({ plan, views }: Director): Stop[] {
  const leg = (length: number, stopAt: (index: number) => Omit<Stop, 'isLast'>): Stop[] =>
    Array.from({ length }, (_, index) => ({ ...stopAt(index), isLast: index === length - 1 }));
  const warmUpFrames = Math.max(LEAST_WARM_UP_FRAMES, plan.warmupFrames);
  return [
    ...leg(warmUpFrames, () => ({ leg: 'warm-up', frame: 0 })),
    ...leg(plan.frames, (frame) => ({ leg: 'path', frame })),
    ...Object.keys(views).flatMap((view) =>
      leg(views[view] ? warmUpFrames : 0, () => ({ leg: 'view', frame: 0, view })),
    ),
  ];
}

/** False if the tour cannot go on. */
export async function show(director: Director, stop: Stop): Promise<boolean> {
  const wanted = observers.map(({ rasterise }) => rasterise?.(stop));
  try {
    director.rasterise = MOST_FIRST.find((amount) => wanted.includes(amount)) ?? 'nothing';
    await director.frame(stop.frame, stop.view === undefined ? 'path' : { view: stop.view });
    director.rasterise = 'nothing';
    for (const observer of observers) await observer.see(stop);
    return true;
  } catch (error) {
    if (observers.every((observer) => observer.explains?.(error, stop))) return false;
    throw error;
  }
}
