import type { CacheRecord, Region } from '../../model/evidence/cache.ts';
import { formatNumber } from '../../model/result/format-amount.ts';
import { threshold } from '../../model/thresholds.ts';
import type { LogViolation } from './faults.ts';
import { countOf, joined, setOf, shared, type TexelSet, without } from './texel-set.ts';

type Event<Type> = Extract<CacheRecord, { type: Type }>;

const GRID_TOLERANCE_TEXELS = threshold('cache.gridTolerance');

/** A map at the end of a frame, when receivers have sampled it. */
export interface MapStanding {
  /** The share of the desired region that is not committed and current. */
  debt: number;
  /** The same for the needed region. */
  invalid: number;
  /** Frames in a row with debt and no pass. */
  age: number;
  sampledTexels: number;
  reusedTexels: number;
}

/** Follows one map through the log: which texels hold depth, which of those are out of date, and which are published. */
export class MapLedger {
  readonly light: string;
  readonly view: string;
  readonly level: number;
  readonly overlay: boolean;
  readonly commits: { frame: number; reason: string; draws: number }[] = [];
  private readonly report: (fault: Omit<LogViolation, 'light' | 'map'>) => void;
  private desired: { region: Region; needed: Region } | null = null;
  private committed: Region | null = null;
  /** Outlasts a withdrawal, as the texels do. */
  private lastPublished: TexelSet = [];
  private drawn: TexelSet = [];
  private stale: TexelSet = [];
  /** Out of date too, but declared so: debt, not a fault. */
  private deferred: TexelSet = [];
  private staleReason = '';
  /** Published with no depth behind it. What the fault is called depends on whether a pass follows. */
  private promised: { texels: TexelSet; frame: number } | null = null;
  private age = 0;
  private frame = { rendered: [] as TexelSet, draws: 0, uncommitted: false, voided: false };

  constructor({ light, view, level, overlay }: CacheRecord, report: MapLedger['report']) {
    this.light = light;
    this.view = view;
    this.level = level;
    this.overlay = overlay;
    this.report = report;
  }

  /** `draws` are those of the pass that a `rendered` record was matched with. */
  apply(record: CacheRecord, frame: number, draws: number): void {
    if (record.type === 'cache/desired')
      this.desired = { region: record.region, needed: record.needed ?? record.region };
    else if (record.type === 'cache/invalidated') this.invalidate(record);
    else if (record.type === 'cache/rendered') this.render(record.region, draws);
    else this.commit(record, frame);
  }

  /** `sampled` is false for a view that the frame did not draw, which has no standing. */
  endFrame(frame: number, sampled: boolean): MapStanding | null {
    const { rendered, uncommitted, voided } = this.frame;
    this.frame = { rendered: [], draws: 0, uncommitted: false, voided: false };
    if (uncommitted) this.report({ rule: 'cache/pass-without-commit', frame, what: 'was drawn and not committed' });
    if (!sampled) return null;

    const published = setOf(this.committed);
    const staleTexels = countOf(shared(published, this.stale));
    if (staleTexels > 0) {
      const what = `was sampled with ${formatNumber(staleTexels)} texels invalidated (${this.staleReason}) and not redrawn`;
      this.report({ rule: 'cache/stale-sampled', frame, what });
    }
    const current = without(published, this.deferred);
    const lacking = (region?: Region | null): number =>
      region ? countOf(without([region], current)) / countOf([region]) : 0;
    const owed = lacking(this.desired?.region ?? this.committed);
    // Work that a new light direction or grid made void in this very frame has not been waiting.
    this.age = owed > 0 && rendered.length === 0 && !voided ? this.age + 1 : 0;
    return {
      debt: voided ? 0 : owed,
      invalid: lacking(this.desired?.needed ?? this.committed),
      age: this.age,
      sampledTexels: countOf(published),
      reusedTexels: countOf(without(published, rendered)),
    };
  }

  endLog(): void {
    if (!this.promised) return;
    const what = `published ${formatNumber(countOf(this.promised.texels))} texels that were never drawn`;
    this.report({ rule: 'cache/commit-without-pass', frame: this.promised.frame, what });
    this.promised = null;
  }

  private invalidate({ region, deferred, reason }: Event<'cache/invalidated'>): void {
    if (!region && !deferred) {
      this.drawn = this.lastPublished;
      this.stale = [];
      this.frame.voided = true;
    }
    const touched = region ? shared([region], this.drawn) : this.drawn;
    if (deferred) {
      this.deferred = joined(this.deferred, touched);
    } else {
      this.stale = joined(this.stale, touched);
      this.staleReason = reason;
    }
  }

  private render(region: Region, draws: number): void {
    if (this.promised && shared([region], this.promised.texels).length > 0) {
      const what = `published ${formatNumber(countOf(this.promised.texels))} texels before drawing them`;
      this.report({ rule: 'cache/published-before-render', frame: this.promised.frame, what });
      this.promised = null;
    } else {
      this.frame.uncommitted = true;
    }
    this.drawn = joined(this.drawn, [region]);
    this.stale = without(this.stale, [region]);
    this.deferred = without(this.deferred, [region]);
    this.frame.rendered = joined(this.frame.rendered, [region]);
    this.frame.draws += draws;
  }

  private commit({ region, reason, centreMetres, texelMetres }: Event<'cache/committed'>, frame: number): void {
    const last = this.commits.at(-1);
    if (last?.frame === frame) last.draws = this.frame.draws;
    else this.commits.push({ frame, reason, draws: this.frame.draws });
    this.frame.uncommitted = false;
    this.committed = region;
    if (!region) return;

    const undrawn = without([region], this.drawn);
    if (undrawn.length > 0) {
      this.endLog();
      this.promised = { texels: undrawn, frame };
    }
    // What was published and no longer is, is taken to be overwritten.
    const dropped = without(this.lastPublished, [region]);
    this.drawn = joined(without(this.drawn, dropped), [region]);
    this.stale = without(this.stale, dropped);
    this.deferred = without(this.deferred, dropped);
    this.lastPublished = [region];

    if (!centreMetres || !texelMetres) return;
    const edges = centreMetres.map((metres, axis) => metres / texelMetres - (region[axis + 2] - region[axis]) / 2);
    const offTexels = Math.max(...edges.map((edge) => Math.abs(edge - Math.round(edge))));
    if (offTexels > GRID_TOLERANCE_TEXELS) {
      const what = `has its centre ${formatNumber(offTexels * texelMetres)} m off its grid of ${formatNumber(texelMetres)} m texels`;
      this.report({ rule: 'cache/off-grid', frame, what });
    }
  }
}
