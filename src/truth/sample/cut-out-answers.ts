import { OPACITY_QUERY_WORDS } from '../../model/evidence/truth-sample.ts';

/** What casters' fragment shaders said about the points at which rays met them, batch by batch. */
export type CutOutAnswers = { questions: Uint32Array; opacities: Float32Array }[];

export type Ask = (questions: Uint32Array) => Promise<Float32Array>;

/** Adds all that `ask` says to `answers`. */
export const recording =
  (ask: Ask, answers: CutOutAnswers): Ask =>
  async (asked) => {
    const answer = { questions: asked.slice(), opacities: await ask(asked) };
    answers.push(answer);
    return answer.opacities;
  };

/** How finely a triangle is divided to look an answer up, the finest first. */
const GRIDS = [8192, 512, 64, 8, 1];

/** Returns what numbers the cell, in a grid over its triangle, that a question asks about. */
export function cellNumbering(): (questions: Uint32Array, index: number, grid: number) => number {
  const triangles = new Map<string, number>();
  const weights = new Float32Array(2);
  const bits = new Uint32Array(weights.buffer);
  return (questions, index, grid) => {
    const at = index * OPACITY_QUERY_WORDS;
    const key = `${questions[at + 1]} ${questions[at + 2]} ${questions[at + 3]}`;
    if (!triangles.has(key)) triangles.set(key, triangles.size);
    bits.set(questions.subarray(at + 4, at + 6));
    const cellOf = (weight: number): number => Math.max(0, Math.min(grid - 1, Math.floor(weight * grid)));
    return ((triangles.get(key) as number) * grid + cellOf(weights[0])) * grid + cellOf(weights[1]);
  };
}

/**
 * Answers in the page's place. A point that was never asked about, as when a later release casts other rays, gets the
 * answer of a near one on its triangle. A triangle that no ray met is solid.
 */
export function replaying(answers: CutOutAnswers): Ask {
  const cellOf = cellNumbering();
  const grids: Map<number, number>[] = [];
  const answersIn = (grid: number): Map<number, number> => {
    const cells = new Map<number, number>();
    for (const { questions, opacities } of answers)
      for (const [index, opacity] of opacities.entries()) cells.set(cellOf(questions, index, grid), opacity);
    return cells;
  };
  const answer = (questions: Uint32Array, index: number): number => {
    for (const [level, grid] of GRIDS.entries()) {
      grids[level] ??= answersIn(grid);
      const opacity = grids[level].get(cellOf(questions, index, grid));
      if (opacity !== undefined) return opacity;
    }
    return 1;
  };
  return async (questions) =>
    Float32Array.from({ length: questions.length / OPACITY_QUERY_WORDS }, (_, index) => answer(questions, index));
}
