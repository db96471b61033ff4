import { announceToGitHub } from './github.ts';
import { htmlReporter } from './html.ts';
import { junitReporter } from './junit.ts';
import type { Announcer, Reporter } from './reporter.ts';
import { reviewReporter } from './review.ts';
import { summaryReporter } from './summary.ts';

export const reporters: Reporter[] = [htmlReporter, reviewReporter, summaryReporter, junitReporter];

export const announcers: Announcer[] = [announceToGitHub];
