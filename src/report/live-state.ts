/** What the server of a live report tells its pages. The viewer bundles this file. */
export interface LiveState {
  /** Counts the reports that have been shown. */
  version: number;
  /** After `saved` and `failed`, the report is of older code. */
  phase: 'saved' | 'failed' | 'partial' | 'whole';
  /** The error, or what a partial report has looked at. */
  text?: string;
}

export const LIVE_EVENTS = 'events';
