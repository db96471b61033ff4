import { clockMs, realDateMs } from '../../runtime/clock.ts';
import { intercept } from '../../runtime/intercept.ts';

/** An animation with less than this left is taken for a fade, such as a loading screen's. */
const LONGEST_FADE_MS = 3000;

/** Those that `document.getAnimations` leaves out are in shadow trees, or have no element in the page. */
const shadowRoots: ShadowRoot[] = [];
const played = new Set<Animation>();
let animatedUntilMs: number | undefined;

function runningAnimations(): Animation[] {
  for (const animation of played) if (animation.playState !== 'running') played.delete(animation);
  const all = new Set([...played, ...[document, ...shadowRoots].flatMap((root) => root.getAnimations())]);
  return [...all].filter(
    ({ playState, playbackRate, timeline }) =>
      playState === 'running' && playbackRate !== 0 && timeline instanceof DocumentTimeline,
  );
}

function msLeftOf({ effect, currentTime, playbackRate }: Animation): number {
  const endMs = playbackRate > 0 ? Number(effect?.getComputedTiming().endTime) : 0;
  return (endMs - Number(currentTime)) / playbackRate;
}

/** Brings Web Animations and CSS up to the page's clock. Node has stopped the browser's own timeline. */
export function advanceAnimations(): void {
  if (animatedUntilMs === undefined) return;
  const elapsedMs = clockMs() - animatedUntilMs;
  animatedUntilMs = clockMs();
  for (const animation of runningAnimations()) {
    if (msLeftOf(animation) <= elapsedMs) animation.finish();
    else animation.currentTime = Number(animation.currentTime) + elapsedMs * animation.playbackRate;
  }
}

export function finishFades(): void {
  for (const animation of runningAnimations()) if (msLeftOf(animation) < LONGEST_FADE_MS) animation.finish();
}

export const hasAnimationWithin = (ms: number): boolean => runningAnimations().some((each) => msLeftOf(each) < ms);

function replaceAccessor<Owner extends object>(
  prototype: Owner,
  name: string,
  get: (owner: Owner, real: () => unknown) => unknown,
  set?: (owner: Owner, value: string, real: (value: unknown) => void) => void,
): void {
  const real = Object.getOwnPropertyDescriptor(prototype, name) as Required<PropertyDescriptor>;
  Object.defineProperty(prototype, name, {
    get() {
      return get(this, real.get.bind(this));
    },
    set: set
      ? function (this: Owner, value) {
          set(this, value, real.set.bind(this));
        }
      : real.set,
  });
}

/** Seconds for which audio or video has played by the page's clock, and when that was. */
const playheads = new WeakMap<object, { seconds: number; atMs: number }>();

function playheadOf(owner: object, rate: number, seconds?: number): number {
  const last = playheads.get(owner) ?? { seconds: 0, atMs: clockMs() };
  const now = { seconds: seconds ?? last.seconds + (rate * (clockMs() - last.atMs)) / 1000, atMs: clockMs() };
  playheads.set(owner, now);
  return now.seconds;
}

function followMedia(): void {
  const timeOf = (media: HTMLMediaElement): number => {
    const seconds = playheadOf(media, media.paused ? 0 : media.playbackRate);
    const length = media.duration || Number.POSITIVE_INFINITY;
    return media.loop ? seconds % length : Math.min(seconds, length);
  };
  replaceAccessor(HTMLMediaElement.prototype, 'currentTime', timeOf, (media, seconds, seek) => {
    seek(seconds);
    playheadOf(media, 0, Number(seconds));
  });
  for (const name of ['play', 'pause'] as const)
    intercept(HTMLMediaElement.prototype as Record<typeof name, () => unknown>, name, (original, _, media) => {
      timeOf(media as HTMLMediaElement);
      return original();
    });
  replaceAccessor(BaseAudioContext.prototype, 'currentTime', (context, real) =>
    context instanceof AudioContext ? playheadOf(context, Number(context.state === 'running')) : real(),
  );
}

/** The browser holds a cookie's expiry against its own date, so one that the page works out is moved by the difference. */
function shiftCookieDates(): void {
  const shifted = (dateMs: number): number => dateMs + realDateMs() - Date.now();
  replaceAccessor(
    Document.prototype,
    'cookie',
    (_, real) => real(),
    (_, cookie, store) =>
      store(
        String(cookie).replace(/(?<=;\s*expires\s*=)[^;]*/i, (date) =>
          Date.parse(date) ? new Date(shifted(Date.parse(date))).toUTCString() : date,
        ),
      ),
  );
  const stores = Reflect.get(globalThis, 'CookieStore')?.prototype as
    | { set(...args: CookieInit[]): unknown }
    | undefined;
  if (stores)
    intercept(stores, 'set', (original, [cookie, ...rest]) =>
      original(cookie.expires ? { ...cookie, expires: shifted(Number(cookie.expires)) } : cookie, ...rest),
    );
}

/** Makes every further clock that an app can read move with the page's. */
export function installOtherClocks(): void {
  animatedUntilMs = clockMs();
  intercept(Element.prototype, 'attachShadow', (original, args) => {
    shadowRoots.push(original(...args));
    return shadowRoots[shadowRoots.length - 1];
  });
  intercept(Element.prototype, 'animate', (original, args) => {
    const animation = original(...args);
    played.add(animation);
    return animation;
  });
  intercept(Animation.prototype, 'play', (original, _, animation) => {
    played.add(animation);
    original();
  });
  replaceAccessor(AnimationTimeline.prototype, 'currentTime', (timeline, real) =>
    timeline instanceof DocumentTimeline ? clockMs() : real(),
  );
  replaceAccessor(Event.prototype, 'timeStamp', clockMs);
  replaceAccessor(Performance.prototype, 'timeOrigin', () => Math.round(Date.now() - clockMs()));
  followMedia();
  shiftCookieDates();
}
