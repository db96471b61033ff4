import type uPlot from 'uplot';
import { axis } from './mount.ts';

/** The same in every plot over frames, so that one frame lies on one vertical line down the page. */
export const LEFT_AXIS_PIXELS = 84;
const RIGHT_MARGIN_PIXELS = 124;

const FRAME_STEPS = [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));

export const frameAxis = (): uPlot.Axis => axis({ size: 24, incrs: FRAME_STEPS, grid: { show: false } });

/** What plots over frames share: their margins, their cursor, and the range that a drag across one selects. */
export const overFrames = (): Partial<uPlot.Options> => ({
  padding: [10, RIGHT_MARGIN_PIXELS, 0, 0],
  cursor: { y: false, sync: { key: 'frames', setSeries: false } },
});

/** Half a frame of room at each end keeps the first and the last mark whole. */
export const frameScale: uPlot.Scale = { time: false, range: (_, first, last) => [first - 0.5, last + 0.5] };
