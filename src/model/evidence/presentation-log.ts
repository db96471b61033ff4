import { isFullFrame, regionsOf, viewNameOf } from '../geometry/affected-region.ts';
import type { LogLine } from './presentation.ts';

type Kind = LogLine['type'];
/** A line, and its place in the log from 0. */
export type Entry<Of extends Kind = Kind> = Extract<LogLine, { type: Of }> & { line: number };

/** One view's part in one sealed frame. Its maps are leased from `snapshot` until `join`. */
export interface Showing {
  view: string;
  preparation: Entry<'presentation/preparation'>;
  snapshot: Entry<'presentation/snapshot'>;
  join?: Entry<'presentation/join'>;
  attenuationFactorIds: string[];
  /** Its camera's renders in that time. */
  draws: Entry<'observed/draw'>[];
}

const ID_FIELDS: Partial<Record<Kind, string>> = {
  'presentation/candidate': 'candidateId',
  'presentation/camera-view': 'cameraViewId',
  'presentation/rebase': 'transactionId',
  'presentation/lighting': 'lightingSnapshotId',
  'presentation/preparation': 'viewPreparationId',
  'presentation/snapshot': 'snapshotId',
  'presentation/join': 'snapshotId',
  'presentation/execution': 'candidateId',
};

export const idOf = (entry: Entry): string | undefined => Reflect.get(entry, ID_FIELDS[entry.type] ?? '');
const contentOf = (entry: Entry): string => JSON.stringify({ ...entry, line: 0, seen: 0 });

/** A presentation log, indexed. A record that is emitted again unchanged counts once. */
export class PresentationLog {
  readonly entries: Entry[] = [];
  /** Records that took an earlier one's id with other content. */
  readonly reissued: Entry[] = [];
  readonly showings: Showing[];
  private readonly byKind = new Map<Kind, Entry[]>();
  private readonly byId = new Map<string, Entry>();

  constructor(lines: LogLine[]) {
    for (const [line, row] of lines.entries()) this.add({ ...row, line });
    this.showings = this.all('presentation/snapshot').flatMap((snapshot) => this.showingsOf(snapshot));
  }

  all<Of extends Kind>(kind: Of): Entry<Of>[] {
    return (this.byKind.get(kind) ?? []) as Entry<Of>[];
  }

  find<Of extends Kind>(kind: Of, id: string): Entry<Of> | undefined {
    return this.byId.get(`${kind} ${id}`) as Entry<Of> | undefined;
  }

  /** The entries of one kind after one line and before another. */
  between<Of extends Kind>(kind: Of, after: number, before = Infinity): Entry<Of>[] {
    return this.all(kind).filter(({ line }) => line > after && line < before);
  }

  /** For each view, the frames in which it was really drawn. */
  drawnByView(): Map<string, Drawn[]> {
    const views = new Map<string, Drawn[]>();
    for (const { view, preparation, draws } of this.showings) {
      if (draws.length === 0) continue;
      const regions = regionsOf(preparation);
      const extent = isFullFrame(regions) ? 'all' : regions.length > 0 ? 'part' : 'none';
      const drawn: Drawn = { frame: draws[0].seen.frame, preparation, extent };
      if (!views.get(view)?.push(drawn)) views.set(view, [drawn]);
    }
    return views;
  }

  private add(entry: Entry): void {
    const id = idOf(entry);
    const earlier = id === undefined ? undefined : this.find(entry.type, id);
    if (earlier) {
      if (contentOf(earlier) !== contentOf(entry)) this.reissued.push(entry);
      return;
    }
    if (id !== undefined) this.byId.set(`${entry.type} ${id}`, entry);
    this.entries.push(entry);
    if (!this.byKind.get(entry.type)?.push(entry)) this.byKind.set(entry.type, [entry]);
  }

  private showingsOf(snapshot: Showing['snapshot']): Showing[] {
    const join = this.find('presentation/join', snapshot.snapshotId);
    const leased = this.between('observed/draw', snapshot.line, join?.line);
    return snapshot.views.flatMap(({ viewPreparationId, attenuationFactorIds }) => {
      const preparation = this.find('presentation/preparation', viewPreparationId);
      if (!preparation) return [];
      const cameraId = this.find('presentation/camera-view', preparation.cameraViewId)?.cameraId;
      const draws = leased.filter((draw) => draw.cameraId === cameraId);
      return { view: viewNameOf(preparation), preparation, snapshot, join, attenuationFactorIds, draws };
    });
  }
}

export interface Drawn {
  frame: number;
  preparation: Showing['preparation'];
  /** How much of the view's history its publications reject. */
  extent: 'none' | 'part' | 'all';
}
