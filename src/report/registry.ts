import type { Announcer, Reporter } from './reporter.ts';

export const reporters: Reporter[] = [];

export const announcers: Announcer[] = [];
