import { describe, expect, it } from 'vitest';
import { recomputeFault } from '../../model/config/formula.ts';
import { COUNT_NAMES, recordOf, SCOPES, SERIES } from '../../model/evidence/workload.ts';
import { traceCheck } from './check.ts';
import { poolTraceParts } from './pool.ts';

/** Every series is 2 unless `columns` gives it as a function of the frame. */
function part(frames, columns = {}, rest = {}) {
  const all = { elapsed: (frame) => frame * 20, ...columns };
  const round = recordOf(SERIES, (name) =>
    Array.from({ length: frames }, (_, frame) => (all[name] ? all[name](frame) : 2)),
  );
  return {
    rounds: [round],
    summedFrames: frames,
    totals: recordOf(SCOPES, () => recordOf(COUNT_NAMES, () => ({ sum: 2 * frames, max: 2, worstFrame: 0 }))),
    views: [],
    unreadDraws: recordOf(SCOPES, () => 0),
    displayIntervalMs: 1000 / 60,
    sample: { frames: [frames], raster: {}, receivers: { receiverPixels: 10, depthReads: 50 }, maps: [] },
    ...rest,
  };
}

function judge(
  evidencePart,
  { type = 'hardware', features = ['timestamp-query'], refreshHz = 60, sustainSeconds } = {},
) {
  const evidence = { plan: { target: { refreshHz }, sustainSeconds }, environment: { adapter: { type, features } } };
  return traceCheck.judge(traceCheck.schema.parse(evidencePart), { evidence });
}

it('declares every number that it reports, in the same unit, and gates none', () => {
  const { numbers } = judge(part(400), { sustainSeconds: 8 });
  const units = (table) =>
    Object.entries(table)
      .map(([id, { unit }]) => `${id} ${unit}`)
      .sort();
  expect(units(numbers)).toEqual(units(traceCheck.metrics));
  expect(Object.values(traceCheck.metrics).filter(({ gate }) => gate)).toEqual([]);
  for (const { value, formula, inputs } of Object.values(numbers)) {
    if (formula) expect(recomputeFault(value, formula, inputs)).toBeNull();
  }
});

describe('what was not observed', () => {
  it('has no GPU time without timestamps, and makes no finding of that', () => {
    const { numbers, findings, details } = judge(part(60, { 'frame.gpu': () => null }), { features: [] });
    expect(numbers['frame.gpu.p50']).toMatchObject({ value: null, reason: 'the adapter has no timestamp-query' });
    expect(numbers['frame.cpu.p50']).toMatchObject({ value: 2, samples: 60 });
    expect(details.series).not.toHaveProperty(['frame.gpu']);
    expect(findings).toEqual([]);
  });

  it('does not judge GPU time by the frames that happen to have timestamps', () => {
    const { numbers } = judge(part(60, { 'frame.gpu': (frame) => (frame % 10 ? 2 : null) }));
    expect(numbers['frame.gpu.max'].reason).toMatch('6 of 60 frames');
  });

  it('reads a trace that did not time the receivers apart', () => {
    const stored = part(60);
    delete stored.rounds[0]['receiver.gpu'];
    const { numbers } = judge(stored);
    expect([numbers['receiver.gpu.mean'].value, numbers['frame.gpu.mean'].value]).toEqual([null, 2]);
  });

  it('has no presented time on a display that is slower than the target', () => {
    expect(judge(part(60), { refreshHz: 120 }).numbers['frame.presented.p50'].reason).toMatch('60 Hz');
    expect(
      judge(part(60, {}, { displayIntervalMs: 8.33 }), { refreshHz: 120 }).numbers['frame.presented.p50'].value,
    ).toBe(2);
    expect(judge(part(60, {}, { displayIntervalMs: 50 })).numbers['frame.presented.p50'].value).toBe(2);
  });

  it('has draws but no triangles where an indirect draw could not be read', () => {
    const { numbers } = judge(part(60, {}, { unreadDraws: { shadow: 1, contact: 0, frame: 1 } }));
    expect([numbers['shadow.draws.mean'].value, numbers['shadow.triangles.mean'].value]).toEqual([2, null]);
  });

  it('is inconclusive when nothing was drawn', () => {
    const empty = part(60);
    empty.totals.frame.draws = { sum: 0, max: 0, worstFrame: 0 };
    expect(judge(empty).findings).toMatchObject([{ rule: 'trace/nothing-drawn', verdict: 'inconclusive' }]);
  });

  it("marks a software adapter's times", () => {
    expect(judge(part(60), { type: 'software' }).numbers['frame.gpu.p50'].source).toMatch('software adapter');
    expect(judge(part(60)).numbers['frame.gpu.p50'].source).not.toMatch('software');
  });
});

describe('spikes', () => {
  it('finds a periodic hitch that the 95th percentile hides, and what causes it', () => {
    const periodic = (high, low) => (frame) => (frame % 30 === 7 || frame === 50 ? high : low);
    const { numbers, diagnoses } = judge(
      part(300, { 'frame.cpu': periodic(25, 4), 'shadow.draws': periodic(900, 10) }),
    );
    expect(numbers['frame.cpu.p95'].value).toBe(4);
    expect(numbers['frame.cpu.mean'].value).toBeCloseTo(4 + (21 * 11) / 300);
    expect(numbers['frame.cpu.spikeShare'].value).toBe(11 / 300);
    expect(diagnoses['frame.cpu.spikeShare']).toMatchObject([
      { frame: 7, message: expect.stringMatching('every 30 frames'), hint: expect.stringMatching('900 shadow draws') },
    ]);
  });

  it.each([
    ['jitter that is small beside the frame allowance', (frame) => (frame % 7 ? 0.5 : 3)],
    ['a view that becomes heavier for good', (frame) => (frame < 200 ? 4 : 14)],
  ])('sees none in %s', (_, times) => {
    expect(judge(part(300, { 'frame.cpu': times })).numbers['frame.cpu.spikeShare'].value).toBe(0);
  });

  it('keeps a spike when it thins a long series for plotting', () => {
    const { details } = judge(part(10_000, { 'frame.cpu': (frame) => (frame === 7777 ? 90 : 2) }));
    expect(details.frames).toHaveLength(2000);
    expect(Math.max(...details.series['frame.cpu'].values)).toBe(90);
  });
});

describe('sustained mode', () => {
  const sustained = (columns) => judge(part(801, columns), { sustainSeconds: 16 });

  it('judges a device by the state in which it settles', () => {
    const { numbers, findings, details } = sustained({ 'frame.gpu': (frame) => (frame < 300 ? 8 : 12) });
    expect(numbers['trace.steadyAfter'].value).toBe(6);
    expect(numbers['frame.gpu.drift'].value).toBe(0.5);
    expect(numbers['frame.gpu.p50']).toMatchObject({ value: 12, samples: 401, interval: [12, 12] });
    expect([details.judgedFromFrame, findings]).toEqual([400, []]);
  });

  it('bounds nothing while times still drift', () => {
    const { numbers, findings } = sustained({ 'frame.gpu': (frame) => 8 + frame / 100 });
    expect(numbers['trace.steadyAfter'].value).toBeNull();
    expect(numbers['frame.gpu.p50'].interval).toEqual([null, null]);
    expect(findings).toMatchObject([{ rule: 'trace/unsteady' }]);
  });

  it('says when the camera has left the scene behind', () => {
    const { findings } = sustained({ 'frame.draws': (frame) => (frame < 300 ? 5000 : 3) });
    expect(findings).toMatchObject([{ rule: 'trace/work-drift', message: expect.stringMatching('5,000 to 3') }]);
  });
});

it('pools the times of all rounds and the counts of one', () => {
  const { numbers } = judge(poolTraceParts([1, 5, 9].map((ms) => part(20, { 'frame.cpu': () => ms }))));
  expect(numbers['frame.cpu.p50']).toMatchObject({ value: 5, samples: 60 });
  expect(numbers['shadow.draws.mean'].value).toBe(2);
});
