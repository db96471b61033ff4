import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { splitAtWrap } from '../core/map-plan.ts';
import { area, coalesce, contains, intersection } from '../core/rect.ts';
import { followWindow } from './layout.ts';
import { schedule } from './scheduler.ts';

const SIZE = 16;
const PAGE = 2;
const grid = { size: SIZE, pageTexels: PAGE };
const cost = (_level, region) => area(region);

function* texels({ x0, y0, x1, y1 }) {
  for (let y = y0; y < y1; y++) for (let x = x0; x < x1; x++) yield [x, y];
}

/** Three levels with real wrap-around storage. A texel holds its own address and the version that it was drawn at. */
class Model {
  centre = [0, 0];
  levels = [0, 1, 2].map(() => ({
    window: null,
    resident: null,
    dirty: [],
    age: 0,
    stored: new Map(),
    versions: new Map(),
  }));

  constructor(budget) {
    this.budget = budget;
  }

  truth = (level, x, y) => `${x},${y}@${level.versions.get(`${x},${y}`) ?? 0}`;
  slot = (x, y) => `${x & (SIZE - 1)},${y & (SIZE - 1)}`;

  edit(index, [dx, dy, size]) {
    const level = this.levels[index];
    if (!level.window) return;
    const [x0, y0] = [level.window.x0 + dx, level.window.y0 + dy];
    const rect = { x0, y0, x1: x0 + size, y1: y0 + size };
    for (const [x, y] of texels(rect)) level.versions.set(`${x},${y}`, (level.versions.get(`${x},${y}`) ?? 0) + 1);
    const touched = intersection(rect, level.resident);
    if (touched) level.dirty = coalesce(level.dirty, touched, 3);
  }

  update() {
    for (const [index, level] of this.levels.entries()) {
      level.window = followWindow(
        level.window,
        this.centre.map((value) => value / 2 ** index),
        grid,
      );
      const { x0, y0, x1, y1 } = level.window;
      level.needed = { x0: x0 + PAGE, y0: y0 + 2 * PAGE, x1: x1 - 2 * PAGE, y1: y1 - PAGE };
    }
    const plans = schedule(this.levels, cost, this.budget, PAGE);
    for (const [index, level] of this.levels.entries()) {
      const plan = plans[index];
      for (const { region } of plan?.jobs ?? []) {
        for (const { piece, tile } of splitAtWrap(region, { x0: 0, y0: 0, x1: SIZE, y1: SIZE })) {
          for (const [x, y] of texels(piece))
            level.stored.set(`${x - tile.x0},${y - tile.y0}`, this.truth(level, x, y));
        }
      }
      if (plan) Object.assign(level, { resident: plan.resident, dirty: [] });
      level.age = plan && (plan.jobs.length > 0 || contains(level.resident, level.window)) ? 0 : level.age + 1;
    }
    return plans;
  }

  wrongTexels() {
    return this.levels
      .filter(({ resident, dirty }) => resident && dirty.length === 0)
      .flatMap((level) =>
        [...texels(level.resident)].filter(([x, y]) => level.stored.get(this.slot(x, y)) !== this.truth(level, x, y)),
      );
  }
}

const budgets = fc.record({ correctionDraws: fc.nat(300), prefetchDraws: fc.nat(80), maxAge: fc.nat(5) });
const stride = fc.oneof({ weight: 6, arbitrary: fc.integer({ min: -5, max: 5 }) }, fc.integer({ min: -90, max: 90 }));
const spot = fc.integer({ min: -3, max: SIZE });
const edit = fc.tuple(fc.nat(2), fc.tuple(spot, spot, fc.integer({ min: 1, max: 6 })));
const histories = fc.array(fc.tuple(stride, stride, fc.array(edit, { maxLength: 3 })), {
  minLength: 15,
  maxLength: 40,
});

/** Plays random histories, calling `each` after every update and `atEnd` after the last. */
function always(each, atEnd = () => {}) {
  const property = fc.property(budgets, histories, (budget, history) => {
    const model = new Model(budget);
    for (const [dx, dy, edits] of history) {
      model.centre = [model.centre[0] + dx, model.centre[1] + dy];
      for (const [level, where] of edits) model.edit(level, where);
      const ages = model.levels.map(({ age }) => age);
      each(model, model.update(), ages);
    }
    atEnd(model);
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
}

describe('the scheduler', () => {
  it('never leaves a wrong or overwritten texel in a valid level', () =>
    always((model) => expect(model.wrongTexels()).toEqual([])));

  it('gives every planned level all that it needs, and always plans the coarsest', () =>
    always(({ levels }, plans) => {
      expect(plans[2]).not.toBeNull();
      for (const [index, plan] of plans.entries())
        if (plan) expect(contains(plan.resident, levels[index].needed)).toBe(true);
    }));

  it('keeps corrections of the finer levels within budget, unless a level is overdue', () =>
    always(({ budget }, plans, ages) => {
      const jobs = plans.slice(0, 2).flatMap((plan, index) => (ages[index] < budget.maxAge && plan?.jobs) || []);
      const spent = jobs.filter(({ kind }) => kind !== 'prefetch').reduce((sum, { region }) => sum + area(region), 0);
      // A rebuild may take in the rest of its window, which the prefetch budget pays for.
      const rebuilds = jobs.some(({ kind }) => kind === 'rebuild');
      expect(spent).toBeLessThanOrEqual(budget.correctionDraws + (rebuilds ? budget.prefetchDraws : 0));
    }));

  it('starves no level', () =>
    always(({ levels, budget }) =>
      expect(Math.max(...levels.map(({ age }) => age))).toBeLessThanOrEqual(budget.maxAge),
    ));

  it('pays off all debt once things are still, and then draws nothing', () =>
    always(
      () => {},
      (model) => {
        for (let update = 0; update < 8 * (model.budget.maxAge + 1); update++) model.update();
        expect(model.levels.every(({ resident, window }) => contains(resident, window))).toBe(true);
        expect(model.update().flatMap(({ jobs }) => jobs)).toEqual([]);
      },
    ));

  it('draws one strip for one step of the window', () => {
    const model = new Model({ correctionDraws: 1000, prefetchDraws: 1000, maxAge: 8 });
    model.update();
    model.centre = [PAGE, 0];
    const regions = model.update().map(({ jobs }) => jobs.map(({ region }) => region));
    expect(regions).toEqual([[{ x0: 8, y0: -8, x1: 10, y1: 8 }], [], []]);
  });
});
