import type { Entry, PresentationLog } from '../../model/evidence/presentation-log.ts';
import { namesLight } from '../../model/geometry/affected-region.ts';
import type { RecordViolation } from './faults.ts';

export function* immutability(log: PresentationLog): Iterable<RecordViolation> {
  const rule = 'presentation/mutable';
  for (const at of log.entries) if (at.seen.unfrozen) yield { rule, at, what: `is not frozen at ${at.seen.unfrozen}` };
  for (const at of log.reissued) yield { rule, at, what: 'was published again with other content' };
}

type Link = [kind: Entry['type'], id: string];

function linksOf(entry: Entry): Link[] {
  switch (entry.type) {
    case 'presentation/camera-view':
    case 'presentation/execution':
      return [['presentation/candidate', entry.candidateId]];
    case 'presentation/preparation': {
      const { cameraViewId, lightBasis } = entry;
      const links: Link[] = [['presentation/camera-view', cameraViewId]];
      return lightBasis.kind === 'physical'
        ? [...links, ['presentation/lighting', lightBasis.lightingSnapshotId]]
        : links;
    }
    case 'presentation/snapshot':
      return entry.views.map(({ viewPreparationId }) => ['presentation/preparation', viewPreparationId]);
    case 'presentation/join':
      return [['presentation/snapshot', entry.snapshotId]];
    default:
      return [];
  }
}

/** What a record names exists, came before it, and is of the same frame, target and view. */
export function* links(log: PresentationLog): Iterable<RecordViolation> {
  for (const at of log.entries) {
    for (const [kind, id] of linksOf(at)) {
      const named = log.find(kind, id);
      if (!named) {
        yield { rule: 'presentation/reference', at, what: `names "${id}", which was never published` };
        continue;
      }
      if (named.line > at.line) yield { rule: 'presentation/order', at, what: `came before "${id}", which it names` };
      for (const field of ['candidateId', 'targetId', 'viewId']) {
        const [ours, theirs] = [Reflect.get(at, field), Reflect.get(named, field)];
        if (ours && theirs && ours !== theirs)
          yield { rule: 'presentation/reference', at, what: `has the ${field} "${ours}", and "${id}" has "${theirs}"` };
      }
    }
  }
}

export function* unsealedDraws(log: PresentationLog): Iterable<RecordViolation> {
  const sealed = new Set(log.showings.flatMap(({ draws }) => draws));
  const firstViews = new Map(
    log
      .all('presentation/camera-view')
      .toReversed()
      .map((view) => [view.cameraId, view]),
  );
  const owners = new Set(
    log.all('presentation/preparation').flatMap((each) => each.shadowViewPublicationRefs.map((ref) => ref.shadowOwner)),
  );
  const maps = new Set(
    log
      .all('observed/write')
      .filter(({ light }) => !light || [...owners].some((owner) => namesLight(owner, light)))
      .map(({ texture }) => texture),
  );
  for (const at of log.all('observed/draw')) {
    const view = firstViews.get(at.cameraId);
    if (!view || view.line > at.line || sealed.has(at) || !at.textures.some((texture) => maps.has(texture))) continue;
    yield {
      rule: 'presentation/order',
      at,
      what: `of the view "${view.viewId}" sampled shadows with no snapshot open`,
    };
  }
}
