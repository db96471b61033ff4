import type { Quantities } from '../quantity.ts';

export interface TraceRow {
  name: string;
  light?: string;
  numbers: Quantities;
}

/** The `trace` check's series and tables, for reports. */
export interface TraceDetails {
  /** Frame numbers. A long trace is thinned to the first frame of each stretch, which stands for its maximum. */
  frames: number[];
  /** By the stem of the metric ids, such as `frame.cpu`. A series that is unavailable is left out. */
  series: Record<string, { unit: string; values: (number | null)[] }>;
  /** How many times the frames were traced. A point stands for the worst of them. */
  rounds?: number;
  spikes: { series: string; frame: number; value: number }[];
  /** Sustained mode: the first frame of the window that was judged. */
  judgedFromFrame?: number;
  /** One row for each shadow view: its work. */
  views: TraceRow[];
  /** One row for each map that receivers sample: its texel, filter support and bias in world units. */
  maps: TraceRow[];
}

/** Each map's texel, filter and bias, as the audit names them. */
export const mapNumbers = <Value>(
  maps: (Omit<TraceRow, 'numbers'> & { numbers: Record<string, Value> })[] = [],
): [string, Value][] =>
  maps.flatMap(({ name, light, numbers }) =>
    Object.entries(numbers).map(([key, number]): [string, Value] => [
      `${key} of ${[light, name].filter(Boolean).join(', ')}`,
      number,
    ]),
  );
