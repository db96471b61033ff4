import type { Entry, PresentationLog } from '../../model/evidence/presentation-log.ts';
import type { RecordViolation } from './faults.ts';

type Candidate = Entry<'presentation/candidate'>;
type State = Candidate['presentedStatePairs'][number]['currentPresented'];

const isSameState = (a: State, b: State): boolean => JSON.stringify(a) === JSON.stringify(b);

function* pairFaults(at: Candidate, last: Candidate | undefined): Iterable<RecordViolation> {
  const rule = 'presentation/presented-state';
  const { seconds } = at.requestedInstant;
  const follows =
    last?.presentationEpoch === at.presentationEpoch - 1 && last.physicsOriginEpoch === at.physicsOriginEpoch;
  const shown = new Map(follows ? last.presentedStatePairs.map((pair) => [pair.bindingId, pair.currentPresented]) : []);
  for (const { bindingId, previousPresented, currentPresented } of at.presentedStatePairs) {
    if (currentPresented.seconds !== seconds)
      yield { rule, at, what: `poses "${bindingId}" at ${currentPresented.seconds} s, for a frame at ${seconds} s` };
    if (!isSameState(previousPresented, shown.get(bindingId) ?? previousPresented))
      yield { rule, at, what: `gives "${bindingId}" a previous state that the last frame did not show` };
  }
}

export function* candidates(log: PresentationLog): Iterable<RecordViolation> {
  const lasts = new Map<string, Candidate>();
  for (const at of log.all('presentation/candidate')) {
    const last = lasts.get(at.contextId);
    lasts.set(at.contextId, at);
    if (last && at.presentationEpoch <= last.presentationEpoch)
      yield { rule: 'presentation/epoch', at, what: `is no newer than "${last.candidateId}" before it` };
    yield* pairFaults(at, last);
  }
}
