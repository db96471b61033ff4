import { expect, it } from 'vitest';
import {
  cameraViewOf,
  candidateOf,
  executionOf,
  preparationOf,
  snapshotOf,
} from '../../../fixtures/presentation/records.js';
import { logLineSchema } from '../../model/evidence/presentation.ts';
import { PresentationLog } from '../../model/evidence/presentation-log.ts';
import { auditPresentation } from './audit.ts';

const stateAt = (seconds) => ({
  seconds,
  position: { x: seconds, y: 0, z: 0 },
  quaternion: { x: 0, y: 0, z: 0, w: 1 },
});
const PRISMS = {
  kind: 'light-prisms',
  renderToLight: new Array(16).fill(0),
  prisms: [],
  margin: { leastMetres: 0, plane: [0, 0, 0, 0] },
};

/** The lines of one sound frame, by name and in order. */
function frameOf(serial) {
  const candidate = candidateOf(serial, stateAt(serial - 1), stateAt(serial));
  const cameraView = cameraViewOf(candidate, 'screen', { id: 7 });
  const preparation = preparationOf(cameraView, serial, PRISMS);
  const snapshot = snapshotOf(preparation);
  return {
    candidate,
    cameraView,
    write: { type: 'observed/write', light: 'sun#3', texture: 1 },
    preparation,
    snapshot,
    late: undefined,
    draw: { type: 'observed/draw', cameraId: 7, textures: [1] },
    join: { type: 'presentation/join', snapshotId: snapshot.snapshotId, outcome: 'submitted' },
    completion: { type: 'observed/completion', lines: 1000 },
    execution: executionOf(candidate, [snapshot]),
  };
}

/** `spoil` edits the second frame of five. */
function faultsAfter(spoil) {
  const frames = [1, 2, 3, 4, 5].map(frameOf);
  spoil(frames[1], frames[1].preparation.shadowViewPublicationRefs[0]);
  const lines = frames.flatMap(Object.values).filter(Boolean);
  const log = new PresentationLog(lines.map((line) => logLineSchema.parse({ ...line, seen: { frame: 0 } })));
  return auditPresentation(log).map(({ rule, what }) => `${rule.split('/')[1]}: ${what}`);
}

it.each([
  ['nothing', () => {}],
  ['a record emitted twice', (frame) => (frame.late = frame.snapshot)],
  ['a late pass into an inactive texture', (frame) => (frame.late = { ...frame.write, texture: 2 })],
  ["a late pass for another light's map", (frame) => (frame.late = { ...frame.write, light: 'lamp#4' })],
])('allows %s', (_, spoil) => {
  expect(faultsAfter(spoil)).toEqual([]);
});

it.each([
  [/^order: came before/, (frame) => ([frame.preparation, frame.snapshot] = [frame.snapshot, frame.preparation])],
  [/^reference: .*never published/, (frame) => delete frame.cameraView],
  [/^reference: has the candidateId/, ({ preparation }) => (preparation.cameraViewId = 'frame 1 screen')],
  [/^reference: is for projection/, (_, ref) => ref.cameraProjectionRevision++],
  [
    /^presented-state: .*did not show/,
    ({ candidate }) => candidate.presentedStatePairs[0].previousPresented.position.x++,
  ],
  [/^epoch: is no newer/, ({ candidate }) => candidate.presentationEpoch--],
  [/^epoch: .*declares no delay/, (_, ref) => ref.shadowContentEpoch++],
  [/^epoch: .*over its bound/, (_, ref) => ref.boundedDelay.frames++],
  [/^epoch: takes commitSerial back/, (_, ref) => (ref.commitSerial = 0)],
  [/^epoch: publishes version/, ({ preparation }) => preparation.reactivePublications[0].sourceVersion++],
  [/^unpublished: follows a lost device/, ({ preparation }) => preparation.deviceLossGeneration++],
  [/^unpublished: .*no accepted transaction/, ({ candidate }) => candidate.physicsOriginEpoch++],
  [/^factor: .* 0 times/, ({ snapshot }) => snapshot.views[0].attenuationFactorIds.pop()],
  [/^factor: .*last one's factor id/, (_, ref) => (ref.visibilityFactorId = 'sun shadow 1')],
  [/^leased-write/, (frame) => (frame.late = { ...frame.write, light: undefined })],
  [/^lease: .*never end/, (frame) => delete frame.execution],
  [/^lease: .*every consumer/, (frame) => delete frame.join],
  [/^lease: .*the queue/, ({ completion }) => (completion.lines = 9)],
  [/^lease: has no disposition/, ({ execution }) => delete execution.leaseDispositionById['frame 2 lease']],
  [/^lease: is device-lost, yet has retired/, ({ execution }) => (execution.overallStatus = 'device-lost')],
  [/^execution: .*does not advance/, ({ execution }) => (execution.overallStatus = 'device-lost')],
  [/^execution: .*typed absence/, (frame) => delete frame.snapshot],
  [/^execution: .*it was cancelled/, ({ join }) => (join.outcome = 'cancelled')],
])('finds %s', (fault, spoil) => {
  expect(faultsAfter(spoil)).toContainEqual(expect.stringMatching(fault));
});
