import type { LoggedRecord, ObservedFrame, ObservedPass, Region } from '../../model/evidence/cache.ts';
import type { LogViolation } from './faults.ts';
import { MapLedger, type MapStanding } from './map-ledger.ts';

export interface Standing extends MapStanding {
  map: MapLedger;
  frame: number;
}

export interface Audit {
  faults: LogViolation[];
  maps: MapLedger[];
  /** Of every sampled map, in every frame after warm-up. */
  standings: Standing[];
}

export function nameOfMap({
  light,
  view,
  level,
  overlay,
}: Pick<MapLedger, 'light' | 'view' | 'level' | 'overlay'>): string {
  return `${light} level ${level}${overlay ? ' overlay' : ''}${view === 'all' ? '' : ` for ${view}`}`;
}

/** A view named `…#id` is sampled only in frames that its camera draws. Any other is sampled in all. */
function isSampled(view: string, { cameras }: ObservedFrame): boolean {
  const id = /#(\d+)$/.exec(view)?.[1];
  return id === undefined || cameras.includes(Number(id));
}

/** Takes from `unclaimed` the latest pass before a record that is large enough to have drawn its region. */
function claim(unclaimed: ObservedPass[], [x0, y0, x1, y1]: Region, passesBefore: number): ObservedPass | undefined {
  const at = unclaimed.findLastIndex(
    ({ index, width, height }) => index < passesBefore && width >= x1 - x0 && height >= y1 - y0,
  );
  return at < 0 ? undefined : unclaimed.splice(at, 1)[0];
}

/** Replays a commit log frame by frame, beside the passes that were seen at the WebGPU API. */
export function auditLog(records: LoggedRecord[], frames: ObservedFrame[], unwatchedPasses: number): Audit {
  const faults: LogViolation[] = [];
  const standings: Standing[] = [];
  const maps = new Map<string, MapLedger>();
  /** The log's name for each observed owner that it has claimed a pass of. Other lights have no cache. */
  const cachedLights = new Map<string, string>();
  const unlogged: { pass: ObservedPass; frame: number }[] = [];
  const ledgerOf = (record: LoggedRecord): MapLedger => {
    const { light, view, level, overlay } = record;
    const key = JSON.stringify([light, view, level, overlay]);
    const ledger =
      maps.get(key) ?? new MapLedger(record, (fault) => faults.push({ ...fault, light, map: nameOfMap(record) }));
    maps.set(key, ledger);
    return ledger;
  };

  let next = 0;
  for (const observed of frames) {
    const { frame } = observed;
    const unclaimed = [...observed.passes];
    for (; next < records.length && records[next].seen.frame <= frame; next++) {
      const record = records[next];
      let pass: ObservedPass | undefined;
      if (record.type === 'cache/rendered' && (unwatchedPasses === 0 || record.seen.passes > unwatchedPasses)) {
        pass = claim(unclaimed, record.region, record.seen.passes);
        const what = `claims to have drawn [${record.region.join(', ')}], and no GPU pass of that size was seen`;
        if (pass) cachedLights.set(pass.owner, record.light);
        else
          faults.push({ rule: 'cache/commit-without-pass', light: record.light, map: nameOfMap(record), frame, what });
      }
      ledgerOf(record).apply(record, frame, pass?.draws ?? 0);
    }
    // A bare clear is part of the logged pass that follows it.
    const isLogged = (index: number): boolean =>
      observed.passes.some((pass) => pass.index === index && !unclaimed.includes(pass));
    for (const pass of unclaimed) if (pass.draws > 0 || !isLogged(pass.index + 1)) unlogged.push({ pass, frame });
    for (const map of maps.values()) {
      const standing = map.endFrame(frame, isSampled(map.view, observed));
      if (standing && frame >= 0) standings.push({ ...standing, map, frame });
    }
  }

  for (const map of maps.values()) map.endLog();
  for (const { pass, frame } of unlogged) {
    const light = cachedLights.get(pass.owner);
    const what = `had a GPU pass of ${pass.draws} draws that is not in its log`;
    if (light !== undefined) faults.push({ rule: 'cache/pass-without-commit', light, map: light, frame, what });
  }
  return { faults: faults.sort((a, b) => a.frame - b.frame), maps: [...maps.values()], standings };
}
