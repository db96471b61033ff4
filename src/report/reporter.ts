import type { Report } from '../model/result/report.ts';

/** Makes one file beside `report.json`. The store writes it, so that it knows which files are ours. */
export interface Reporter {
  file: string;
  /** `picture` reads a file of the output by its path there, if it has one. */
  render(report: Report, picture: (path: string) => Buffer | undefined): string | Promise<string>;
}

/** Tells a CI service about a report. Only the command line calls it, after the terminal summary. */
export type Announcer = (report: Report) => void | Promise<void>;
