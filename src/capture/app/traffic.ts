import { setTimeout as pause } from 'node:timers/promises';
import type { HTTPRequest, Page } from 'puppeteer-core';
import { LONGEST_LOAD_MS } from '../../model/protocol/app.ts';
import { LongPolls } from '../../model/protocol/long-polls.ts';

const POLL_MS = 5;
/** A script that has arrived is compiled on another thread before it can ask for more. */
const AFTERMATH_MS = 60;
/** These stay open, or end in a way that no frame depends on. */
const BACKGROUND_TYPES = ['eventsource', 'websocket', 'media', 'ping'];

/** A page's requests: which are under way, and which have failed. */
export class Traffic {
  /** Such as `HTTP 404 for http://localhost:5173/main.js`. */
  readonly failures = new Set<string>();
  private readonly deadlinesMs = new Map<HTTPRequest, number>();
  /** Whether a script has had an answer from a server, which may have told it the real date. */
  hasAskedServer = false;
  private hasAnyEnded = false;

  constructor(page: Page) {
    const polls = new LongPolls();
    const isScripted = (request: HTTPRequest): boolean => ['fetch', 'xhr'].includes(request.resourceType());
    const end = (request: HTTPRequest): void => {
      if (this.deadlinesMs.delete(request)) this.hasAnyEnded = true;
    };
    const noteAnswer = (request: HTTPRequest): boolean => {
      const deadlineMs = isScripted(request) && this.deadlinesMs.get(request);
      if (deadlineMs) polls.noteAnswer(request.url(), deadlineMs - LONGEST_LOAD_MS, performance.now());
      return Boolean(deadlineMs);
    };
    const fail = (request: HTTPRequest, reason: string | undefined): void => {
      if (reason !== 'net::ERR_ABORTED' && !request.url().endsWith('/favicon.ico'))
        this.failures.add(`${reason} for ${request.url()}`);
      end(request);
    };
    page.on('request', (request) => {
      const isWatched = !BACKGROUND_TYPES.includes(request.resourceType()) && request.url().startsWith('http');
      const isPoll = isScripted(request) && polls.includes(request.url(), request.method());
      if (isWatched && !isPoll) this.deadlinesMs.set(request, performance.now() + LONGEST_LOAD_MS);
    });
    page.on('response', (response) => {
      if (noteAnswer(response.request()))
        this.hasAskedServer ||= !/\.(?!json|php)\w+$/.test(new URL(response.url()).pathname);
      if (response.status() >= 400) fail(response.request(), `HTTP ${response.status()}`);
      if (response.headers()['content-type']?.startsWith('text/event-stream')) end(response.request());
    });
    page.on('requestfinished', end);
    page.on('requestfailed', (request) => {
      if (!request.response()) noteAnswer(request);
      fail(request, request.failure()?.errorText);
    });
  }

  /** Waits until none is under way. True if any has ended since the last call. */
  async finish(): Promise<boolean> {
    while ([...this.deadlinesMs.values()].some((deadlineMs) => deadlineMs > performance.now())) await pause(POLL_MS);
    if (!this.hasAnyEnded) return false;
    this.hasAnyEnded = false;
    await pause(AFTERMATH_MS);
    return true;
  }
}
