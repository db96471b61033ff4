import { truthCheck } from '../../src/checks/truth/check.ts';
import { catalogOf } from '../../src/judge/catalog.ts';
import { judgeCase } from '../../src/judge/judge-case.ts';
import { NO_GATES } from '../../src/model/config/gates.ts';

/** The verdict of a case whose only evidence is these lights, in one view of so many pixels. */
export function judgeLights(lights, pixels, gates = {}) {
  const shown = lights.map((light) => ({ ...light, overlay: 'overlay.png', rendered: 'picture.png' }));
  const truth = { samples: [{ view: 'default', frame: 0, pixels, referenceMs: 0, lights: shown }] };
  const evidence = {
    plan: { checks: ['truth'], target: { refreshHz: 60 } },
    environment: null,
    notes: [],
    setup: {},
    problems: [],
    parts: { truth },
  };
  const all = { ...NO_GATES, ...gates };
  return judgeCase({ evidence, measurements: [], gates: all, capturedGates: all }, catalogOf([truthCheck]));
}
