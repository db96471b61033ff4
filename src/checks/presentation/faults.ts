import { type Entry, idOf } from '../../model/evidence/presentation-log.ts';

/** Breaking one fails the case, with no gate in between. */
export const INVARIANTS = {
  'presentation/order': {
    description: 'A record came before one that it builds on, or a view was drawn with no sealed snapshot.',
    hint: 'Publish candidate, camera view, preparation and snapshot in that order, and only then draw the view.',
  },
  'presentation/mutable': {
    description: 'A record was not frozen, or was published again with other content.',
    hint: 'Freeze each record with all its parts before publishing it. Say what happens later in a new record.',
  },
  'presentation/reference': {
    description: 'A record names one that does not exist, or that belongs to another frame or view.',
    hint: "Build each preparation from this frame's candidate and camera view, and list its own leases and actions.",
  },
  'presentation/shared-coverage': {
    description: "One view's committed maps stand in for another's.",
    hint: 'Key the cache and its epochs by target, view and light.',
  },
  'presentation/presented-state': {
    description: 'A state pair is not that of the last frame and this one.',
    hint: "Interpolate each body to the frame's instant, and pair it with the pose that the last frame showed.",
  },
  'presentation/epoch': {
    description: 'An epoch runs backwards, or content is called committed that receivers do not sample.',
    hint: 'Keep the content epoch apart from the committed one, and declare a delay while they differ.',
  },
  'presentation/unpublished': {
    description: 'Shadows changed, and the preparation has no publication to match.',
    hint: 'Publish one shadow-content record for each changed commit; after a loss or a failed rebase, the full frame.',
  },
  'presentation/leased-write': {
    description: 'A GPU pass drew into a map between the seal and the join of a view that samples it.',
    hint: 'Commit before the seal. Put a late update off to the next frame, or draw it into another texture.',
  },
  'presentation/lease': {
    description: 'A lease ended before its consumers joined or the queue completed, or it never ended.',
    hint: 'Retire leases when queue.onSubmittedWorkDone() resolves after the last join, and invalidate them on device loss.',
  },
  'presentation/factor': {
    description: 'The visibility factor is not counted exactly once, or its id does not follow its version.',
    hint: "Add the factor id once to the snapshot's view, never to the lighting snapshot, and change it with each commit.",
  },
  'presentation/execution': {
    description: 'An execution record disagrees with what became of its targets.',
    hint: 'Give a failed target a typed absence, leave it out of snapshotIds, and cancel its actions.',
  },
} as const;

export interface RecordViolation {
  rule: keyof typeof INVARIANTS;
  at: Entry;
  /** Goes on from the entry's name. */
  what: string;
  light?: string;
}

export function nameOf(entry: Entry): string {
  const id = idOf(entry);
  return id === undefined ? `A ${entry.type.split('/')[1]}` : `The ${entry.type.split('/')[1]} "${id}"`;
}
