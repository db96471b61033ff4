import { DISCARDED, OPACITY_QUERY_WORDS } from '../../../model/evidence/truth-sample.ts';
import {
  type CasterVertices,
  type DrawRange,
  ditherPixelOf,
  indexedReach,
  type PlacedRange,
  placeRanges,
  plainReach,
  pointsOf,
  type Reach,
  tooLarge,
} from '../../renderer/caster-geometry.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { GL } from '../api/context.ts';
import type { GlCommand } from '../api/passes.ts';
import { activeUniformsOf } from '../api/programs.ts';
import { CELL_PREFIX, MAX_CELLS, opacityVariant, ROW_POINTS, vertexVariant } from './caster-shaders.ts';
import type { Replayer } from './replayer.ts';

const CELL_BYTES = 16;
const MAX_BUFFER_BYTES = 2 ** 28;

type Placed = PlacedRange & { command: GlCommand };

function readRanges({ gl }: Replayer, commands: GlCommand[]): (DrawRange & { command: GlCommand })[] {
  const reaches = new Map<WebGLBuffer | null, Record<string, Reach>>();
  return commands.map((command) => {
    const [, first, count, instanceCount, indexType] = command.args;
    const copies = { command, firstInstance: 0, instanceCount };
    if (!indexType) return { ...plainReach(first, count), ...copies };
    const known = reaches.get(command.elements) ?? {};
    reaches.set(command.elements, known);
    const key = `${first} ${count}`;
    if (!known[key]) {
      const indices = new (
        indexType === GL.UNSIGNED_INT ? Uint32Array : indexType === GL.UNSIGNED_SHORT ? Uint16Array : Uint8Array
      )(count);
      gl.bindBuffer(GL.COPY_READ_BUFFER, command.elements);
      gl.getBufferSubData(GL.COPY_READ_BUFFER, first, indices);
      known[key] = indexedReach(indices, 0);
    }
    return { ...known[key], ...copies };
  });
}

/** Runs each draw's vertices as points, and gives four floats of each: of the named varying, else of its position. */
function feedBack(replayer: Replayer, runs: [draw: Placed, varying?: string][]): Float32Array {
  const { gl } = replayer;
  const cells = new Float32Array(4 * pointsOf(runs.map(([draw]) => draw)));
  if (cells.length === 0) return cells;
  const buffer = replayer.scratch(gl.createBuffer(), 'deleteBuffer');
  replayer.target(1, 1, GL.RGBA8);
  gl.bindTransformFeedback(
    GL.TRANSFORM_FEEDBACK,
    replayer.scratch(gl.createTransformFeedback(), 'deleteTransformFeedback'),
  );
  gl.bindBuffer(GL.TRANSFORM_FEEDBACK_BUFFER, buffer);
  gl.bufferData(GL.TRANSFORM_FEEDBACK_BUFFER, cells.byteLength, GL.STATIC_COPY);
  let offset = 0;
  for (const [draw, varying] of runs) {
    const bytes = pointsOf([draw]) * CELL_BYTES;
    if (bytes === 0) continue;
    const { locate } = replayer.prepare(draw.command, vertexVariant);
    const [taken, { worldToClip }] = [locate(CELL_PREFIX + varying), draw.command];
    gl.uniform1i(locate('sc_isUnbent'), Number(worldToClip !== undefined));
    if (worldToClip) gl.uniformMatrix4fv(locate('sc_worldToClip'), false, worldToClip);
    gl.uniform1i(taken, 1);
    gl.enable(GL.RASTERIZER_DISCARD);
    gl.bindBufferRange(GL.TRANSFORM_FEEDBACK_BUFFER, 0, buffer, offset, bytes);
    gl.beginTransformFeedback(GL.POINTS);
    gl.drawArraysInstanced(GL.POINTS, draw.firstVertex, draw.vertexCount, draw.instanceCount);
    gl.endTransformFeedback();
    gl.uniform1i(taken, 0);
    offset += bytes;
  }
  gl.getBufferSubData(GL.TRANSFORM_FEEDBACK_BUFFER, 0, cells);
  gl.bindBufferBase(GL.TRANSFORM_FEEDBACK_BUFFER, 0, null);
  return cells;
}

/** The varyings that a caster's fragment shader reads, one after another, each for all of the draw's points. */
function readVaryings(replayer: Replayer, draw: Placed): { names: string[]; cells: Float32Array } {
  const { program } = replayer.linkAll([draw.command], opacityVariant)[0]();
  const names = activeUniformsOf(replayer.gl, program).flatMap(({ name }) =>
    name.startsWith(CELL_PREFIX) ? name.slice(CELL_PREFIX.length) : [],
  );
  if (names.length > MAX_CELLS)
    throw new PageProblem(
      'unobservable',
      `A cut-out caster has ${names.length} varyings; ${MAX_CELLS} can be followed.`,
    );
  return {
    names,
    cells: feedBack(
      replayer,
      names.map((name) => [draw, name]),
    ),
  };
}

/** Draws one point for each question, with the varyings that its place on the triangle would get. */
function ask(
  replayer: Replayer,
  draw: Placed,
  { names, cells }: ReturnType<typeof readVaryings>,
  questions: Uint32Array,
): Float32Array {
  const { gl } = replayer;
  const count = questions.length / OPACITY_QUERY_WORDS;
  const weights = new Float32Array(questions.buffer, questions.byteOffset, questions.length);
  const points = pointsOf([draw]);
  const blended = new Float32Array(names.length * count * 4);
  for (let varying = 0, next = 0; varying < names.length; varying++) {
    const first = varying * points - draw.firstPoint;
    for (let at = 0; at < questions.length; at += OPACITY_QUERY_WORDS) {
      for (let lane = 0; lane < 4; lane++) {
        const a = cells[(first + questions[at + 1]) * 4 + lane];
        const b = cells[(first + questions[at + 2]) * 4 + lane];
        const c = cells[(first + questions[at + 3]) * 4 + lane];
        blended[next++] = a + (b - a) * weights[at + 4] + (c - a) * weights[at + 5];
      }
    }
  }

  const rows = Math.ceil(count / ROW_POINTS);
  replayer.target(ROW_POINTS, rows, GL.RGBA32UI);
  gl.clearBufferuiv(GL.COLOR, 0, new Uint32Array(Float32Array.of(DISCARDED, 0, 0, 0).buffer));
  const variant = replayer.prepare({ ...draw.command, attributes: [] }, opacityVariant);
  gl.viewport(0, 0, ROW_POINTS, rows);
  gl.uniform1i(variant.locate('sc_rows'), rows);
  gl.uniform1i(variant.locate('sc_blends'), Number(draw.command.pipeline.blends));
  gl.bindBuffer(GL.ARRAY_BUFFER, replayer.scratch(gl.createBuffer(), 'deleteBuffer'));
  gl.bufferData(GL.ARRAY_BUFFER, blended, GL.STREAM_DRAW);
  for (const [index, name] of names.entries()) {
    gl.uniform1i(variant.locate(CELL_PREFIX + name), index);
    gl.enableVertexAttribArray(index);
    gl.vertexAttribDivisor(index, 0);
    gl.vertexAttribPointer(index, 4, GL.FLOAT, false, 0, index * count * CELL_BYTES);
  }
  const dither = new Float32Array(count).map((_, at) => ditherPixelOf(questions, at * OPACITY_QUERY_WORDS));
  gl.bindBuffer(GL.ARRAY_BUFFER, replayer.scratch(gl.createBuffer(), 'deleteBuffer'));
  gl.bufferData(GL.ARRAY_BUFFER, dither, GL.STREAM_DRAW);
  gl.enableVertexAttribArray(MAX_CELLS);
  gl.vertexAttribDivisor(MAX_CELLS, 0);
  gl.vertexAttribPointer(MAX_CELLS, 1, GL.FLOAT, false, 0, 0);
  gl.drawArrays(GL.POINTS, 0, count);
  const texels = new Float32Array(replayer.read(new Uint32Array(ROW_POINTS * rows * 4), ROW_POINTS, rows).buffer);
  return new Float32Array(count).map((_, question) => texels[question * 4]);
}

export function readCasters(replayer: Replayer, commands: GlCommand[]): CasterVertices {
  const ranges = replayer.probe(() => {
    replayer.linkAll(commands, vertexVariant);
    return readRanges(replayer, commands);
  });
  const placed = placeRanges(ranges);
  if (pointsOf(placed) * CELL_BYTES > MAX_BUFFER_BYTES) throw tooLarge(`${pointsOf(placed)} vertices`);
  const clips = replayer.probe(() =>
    feedBack(
      replayer,
      placed.map((draw) => [draw]),
    ),
  );
  const varyings: ReturnType<typeof readVaryings>[] = [];
  const opacities = async (questions: Uint32Array): Promise<Float32Array> => {
    const answers = new Float32Array(questions.length / OPACITY_QUERY_WORDS);
    replayer.probe(() => {
      for (let [first, end] = [0, 0]; first < questions.length; first = end) {
        const index = questions[first];
        while (end < questions.length && questions[end] === index) end += OPACITY_QUERY_WORDS;
        varyings[index] ??= readVaryings(replayer, placed[index]);
        answers.set(
          ask(replayer, placed[index], varyings[index], questions.subarray(first, end)),
          first / OPACITY_QUERY_WORDS,
        );
      }
    });
    return answers;
  };
  return { placed, clips, opacities, dispose: () => void varyings.splice(0) };
}
