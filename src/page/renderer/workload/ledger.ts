import type { Totals, TraceSummary, ViewWork } from '../../../model/evidence/trace.ts';
import {
  COUNT_NAMES,
  type CountName,
  DRAW_COUNT_NAMES,
  type FrameRow,
  recordOf,
  SCOPES,
} from '../../../model/evidence/workload.ts';
import type { Pass } from '../passes.ts';
import { callOf, drawsWorld, type RenderCall } from '../render-calls.ts';
import type { MeteredFrame, MeteredPass } from './frame-meter.ts';
import { coveredMs } from './spans.ts';

/** A scene that makes new targets all the time would otherwise grow the table with every frame. */
const MAX_VIEWS = 256;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const plus = (a: number | null, b: number | null): number | null => (a === null || b === null ? null : a + b);
const hasDepth = (pass: Pass | null): boolean => pass?.attachments.some(({ isDepth }) => isDepth) ?? false;
const callsOf = (metered: MeteredPass[]): RenderCall[] => [
  ...new Set(metered.flatMap(({ pass }) => (pass && callOf(pass)) ?? [])),
];
const shadesScene = ({ role, pass }: MeteredPass): boolean =>
  role === 'picture' && [pass && callOf(pass)].some((call) => call && drawsWorld(call));
const emptyTotals = (): Totals => recordOf(COUNT_NAMES, () => ({ sum: 0, max: 0, worstFrame: 0 }));

function countsOf(metered: MeteredPass[]): Record<CountName, number> {
  const passes = metered.flatMap(({ pass }) => pass ?? []);
  const drawn = metered.filter(({ pass }) => pass && hasDepth(pass) && callOf(pass));
  return {
    ...recordOf(DRAW_COUNT_NAMES, (name) => sum(passes.map((pass) => pass[name]))),
    calls: callsOf(metered).length,
    views: new Set(drawn.flatMap(({ view }) => view?.key ?? [])).size,
    passes: passes.length,
    clears: passes.filter(({ attachments }) => attachments.some(({ cleared }) => cleared)).length,
    blurPasses: passes.filter((pass) => !hasDepth(pass) && pass.draws > 0).length,
  };
}

/** Some drivers write no timestamps for a pass that draws nothing; any other gap leaves the time unknown. */
function gpuMsOf(metered: MeteredPass[]): number | null {
  if (metered.some(({ span, pass }) => !span && pass?.draws !== 0)) return null;
  return coveredMs(metered.flatMap(({ span }) => (span ? [span] : [])));
}

/** Adds frames up, for the whole and for each shadow view, in constant memory. */
export class Ledger {
  private readonly totals = recordOf(SCOPES, emptyTotals);
  private readonly unreadDraws = recordOf(SCOPES, () => 0);
  private readonly views = new Map<string, ViewWork>();
  private readonly hasTimestamps: boolean;
  private summedFrames = 0;
  private isSumming = false;
  private timedFrames = 0;
  private isTiming = false;

  constructor(hasTimestamps: boolean) {
    this.hasTimestamps = hasTimestamps;
  }

  /** Only the frames that are judged go into the means. Any may be the worst. */
  add(
    frame: number,
    metered: MeteredFrame,
    isJudged: boolean,
    isRasterised: boolean,
  ): Omit<FrameRow, 'frame.presented' | 'elapsed'> {
    this.isSumming = isJudged;
    this.isTiming = isRasterised;
    if (isJudged) this.summedFrames++;
    if (isJudged && isRasterised) this.timedFrames++;
    const passes = recordOf(SCOPES, (scope) =>
      metered.passes.filter(({ role }) => scope === 'frame' || role === scope),
    );
    const counts = recordOf(SCOPES, (scope) => countsOf(passes[scope]));
    for (const scope of SCOPES) {
      this.count(this.totals[scope], counts[scope], frame);
      this.unreadDraws[scope] += sum(passes[scope].map(({ unreadDraws }) => unreadDraws));
    }
    for (const key of new Set(metered.passes.flatMap(({ view }) => view?.key ?? []))) {
      this.addView(
        frame,
        metered.passes.filter(({ view }) => view?.key === key),
        metered,
      );
    }
    const gpuMs = (some: MeteredPass[]): number | null => (this.hasTimestamps && isRasterised ? gpuMsOf(some) : null);
    const { cpuMs, workMs } = metered;
    const encodeMs = Math.min(workMs.shadow, sum(callsOf(passes.shadow).map((call) => call.encodeMs)));
    return {
      'frame.cpu': cpuMs,
      'frame.gpu': gpuMs(passes.frame),
      'frame.draws': counts.frame.draws,
      'shadow.cpu': workMs.shadow,
      'shadow.cpu.traversal': workMs.shadow - encodeMs,
      'shadow.cpu.encode': encodeMs,
      'shadow.gpu': gpuMs(passes.shadow),
      'shadow.draws': counts.shadow.draws,
      'receiver.gpu': gpuMs(metered.passes.filter(shadesScene)),
      'contact.cpu': workMs.contact,
      'contact.gpu': gpuMs(passes.contact),
    };
  }

  summary(): Omit<TraceSummary, 'displayIntervalMs'> {
    const { summedFrames, totals, unreadDraws } = this;
    const scale = summedFrames / this.timedFrames;
    // A view that drew only in frames that were not rasterised has no time.
    const views = [...this.views.values()].map((view) => ({
      ...view,
      gpuMs: scale > 1 && !view.gpuMs ? null : view.gpuMs && view.gpuMs * scale,
    }));
    return { summedFrames, totals, views, unreadDraws };
  }

  private count(totals: Totals, counts: Record<CountName, number>, frame: number): void {
    for (const name of COUNT_NAMES) {
      const total = totals[name];
      if (this.isSumming) total.sum += counts[name];
      if (counts[name] > total.max) Object.assign(total, { max: counts[name], worstFrame: frame });
    }
  }

  private addView(frame: number, own: MeteredPass[], { passes, calls }: MeteredFrame): void {
    const { view } = own[0];
    if (!view || (!this.views.has(view.key) && this.views.size >= MAX_VIEWS)) return;
    const work = this.views.get(view.key) ?? { ...view, totals: emptyTotals(), gpuMs: 0, traversalMs: 0, encodeMs: 0 };
    this.views.set(view.key, work);
    this.count(work.totals, countsOf(own), frame);
    if (!this.isSumming) return;
    if (this.isTiming) work.gpuMs = plus(work.gpuMs, this.hasTimestamps ? gpuMsOf(own) : null);
    for (const call of callsOf(own)) {
      // One call that draws several views, as Tile's does, has no time that belongs to any one of them.
      const isShared =
        call.passes.length > 1 &&
        passes.some((other) => other.pass && callOf(other.pass) === call && other.view?.key !== view.key);
      work.encodeMs = plus(work.encodeMs, isShared ? null : call.encodeMs);
      work.traversalMs = plus(work.traversalMs, isShared ? null : (calls.get(call) ?? 0) - call.encodeMs);
    }
  }
}
