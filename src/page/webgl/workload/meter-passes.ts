import { passBegun, passEnded } from '../../renderer/passes.ts';
import type { PassTiming, RendererProbe } from '../../renderer/probe.ts';
import { finish, GL, type Gl, pollUntil } from '../api/context.ts';
import type { GlPass, PassRecorder } from '../api/passes.ts';

export interface TimerExtension {
  TIME_ELAPSED_EXT: number;
  GPU_DISJOINT_EXT: number;
}

/** A query gives a duration and no start, and only one runs at a time, so the spans are laid end to end. */
async function readSpans(gl: Gl, timer: TimerExtension, queries: Map<PassTiming, WebGLQuery>): Promise<void> {
  await pollUntil(gl, () =>
    [...queries.values()].every((query) => gl.getQueryParameter(query, GL.QUERY_RESULT_AVAILABLE)),
  );
  const isSound = gl.getParameter(timer.GPU_DISJOINT_EXT) === false;
  let atMs = 0;
  for (const [timing, query] of queries) {
    const endMs = atMs + gl.getQueryParameter(query, GL.QUERY_RESULT) / 1e6;
    if (isSound) timing.span = [atMs, endMs];
    atMs = endMs;
    gl.deleteQuery(query);
  }
}

export const passMeter =
  (gl: Gl, recorder: PassRecorder, timer: TimerExtension | null): RendererProbe['meterPasses'] =>
  (begin) => {
    const queries = new Map<PassTiming, WebGLQuery>();
    let timed: object | null = null;
    recorder.end();
    const stops = [
      passBegun.listen((pass) => {
        if ((pass as GlPass).gl !== gl) return;
        const timing = begin(pass);
        // A page that times its own frames, as stats-gl does, holds the only query.
        if (!timer || gl.getQuery(timer.TIME_ELAPSED_EXT, GL.CURRENT_QUERY)) return;
        const query = gl.createQuery();
        gl.beginQuery(timer.TIME_ELAPSED_EXT, query);
        queries.set(timing, query);
        timed = pass;
      }),
      passEnded.listen((pass) => timer && pass === timed && gl.endQuery(timer.TIME_ELAPSED_EXT)),
    ];
    return async () => {
      recorder.end();
      for (const stop of stops) stop();
      await finish(gl);
      if (timer) await readSpans(gl, timer, queries);
    };
  };
