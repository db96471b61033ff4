import { expect, test } from 'vitest';
import { sampleOf, slab } from '../../test/support/truth-sample.ts';
import { TruthMemory } from './truth-memory.ts';

const at = (x, parts) => sampleOf({ quads: [slab({ x })], ...parts });
/** Each is within rounding of the others. */
const [STILL, ROUNDED, ROUNDED_OTHERWISE] = [0, 1e-6, 2e-6];

function pageOf(memory) {
  const recalled = [];
  return (x, moment, parts) => {
    recalled.push(memory.recall(at(x, parts), moment, recalled.at(-1)));
    return recalled.at(-1);
  };
}
const verticesOf = ({ casters }) => [...casters.tree.positions];

test('another topology gets the trees and rays of the first, even after a sample that the first did not take', () => {
  const memory = new TruthMemory();
  const [first, second] = [pageOf(memory), pageOf(memory)];
  const [view, last] = [first(STILL, 'main 0'), first(1, 'path 59')];
  expect(second(STILL, 'main 0', { rendered: () => 1 }).traced).toBe(view.traced);
  expect(second(ROUNDED, 'path 7').casters.tree).toBe(view.casters.tree);
  expect(second(1, 'path 59').traced).toBe(last.traced);
});

test("a page's vertices are the same alone and beside a page that took other samples", () => {
  const alone = pageOf(new TruthMemory());
  alone(STILL, 'main 0');
  const expected = verticesOf(alone(ROUNDED_OTHERWISE, 'path 59'));

  const memory = new TruthMemory();
  const [page, other] = [pageOf(memory), pageOf(memory)];
  page(STILL, 'main 0');
  other(ROUNDED, 'side 0');
  const others = verticesOf(other(ROUNDED_OTHERWISE, 'path 59'));
  expect(others).not.toEqual(expected);
  expect(verticesOf(page(ROUNDED_OTHERWISE, 'path 59'))).toEqual(expected);
});

test('a sample that is taken again has the rays of the first, though it now follows no other', () => {
  const memory = new TruthMemory();
  const page = pageOf(memory);
  page(STILL, 'main 0');
  const { traced } = page(1, 'path 59');
  expect(memory.recall(at(1), 'path 59', undefined, true).traced).toBe(traced);
  expect(memory.recall(at(1), 'path 59').traced).not.toBe(traced);
});

test('after an edit, rays past solid casters are kept, and those through cut-outs are not', () => {
  const memory = new TruthMemory();
  const samples = [at(0), at(0, { draw: { opacity: 'shader' } })];
  const before = samples.map((sample) => memory.recall(sample, 'main 0').traced);
  const edited = memory.solidPart();
  expect(samples.map((sample, index) => edited.recall(sample, 'main 0').traced === before[index])).toEqual([
    true,
    false,
  ]);
});
