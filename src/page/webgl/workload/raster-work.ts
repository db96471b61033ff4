import type { RasterWork } from '../../../model/evidence/trace.ts';
import { GL } from '../api/context.ts';
import type { GlCommand, GlPass } from '../api/passes.ts';
import { openFragmentShader, plainVertexShader } from '../replay/glsl.ts';
import { type Replayer, unreadable, type Vary } from '../replay/replayer.ts';

const COUNT = 'uniform highp vec4 sc_step;\nout highp vec4 sc_count;';

const everyFragment: Vary = ({ vertexCode }) => ({
  vertexCode: plainVertexShader(vertexCode),
  fragmentCode: `#version 300 es\n${COUNT}\nvoid main() { sc_count = sc_step; }`,
});

const keptFragments: Vary = ({ vertexCode, fragmentCode }) => ({
  vertexCode: plainVertexShader(vertexCode),
  fragmentCode: `${openFragmentShader(fragmentCode)}${COUNT}\nvoid main() { sc_main(); sc_count = sc_step; }`,
});

/** Runs a depth pass's draws again with no depth test, and counts in a byte for each texel. */
export function readRasterWork(replayer: Replayer, pass: GlPass): RasterWork {
  const { gl } = replayer;
  const [x, y, width, height] = pass.glViewport.map(Math.trunc);
  const count = (command: GlCommand, vary: Vary, channels: number[]): void => {
    const { locate } = replayer.prepare(command, vary);
    gl.uniform4fv(
      locate('sc_step'),
      channels.map((step) => step / 255),
    );
    gl.viewport(0, 0, width, height);
    const [left, bottom, across, up] = command.bindings.settings.scissor;
    gl.scissor(left - x, bottom - y, across, up);
    if (command.bindings.switches.SCISSOR_TEST) gl.enable(GL.SCISSOR_TEST);
    replayer.add();
    replayer.issue(command);
  };
  const counts = replayer.probe(() => {
    replayer.target(width, height, GL.RGBA8);
    for (const command of pass.commands) {
      count(command, everyFragment, [1, Number(command.pipeline.discards), 0, 0]);
      if (command.pipeline.discards) count(command, keptFragments, [0, 0, 1, 0]);
    }
    return replayer.read(new Uint8Array(width * height * 4), width, height);
  });
  const work = { fragments: 0, coveredSamples: 0, alphaFragments: 0, discardedFragments: 0 };
  for (let at = 0; at < counts.length; at += 4) {
    if (counts[at] === 0) continue;
    if (counts[at] === 255) throw unreadable('more than 254 fragments fall on one texel of a map.');
    work.coveredSamples++;
    work.fragments += counts[at];
    work.alphaFragments += counts[at + 1];
    work.discardedFragments += counts[at + 1] - counts[at + 2];
  }
  return work;
}
