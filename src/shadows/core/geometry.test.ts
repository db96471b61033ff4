import fc from 'fast-check';
import { Box3, PerspectiveCamera, Vector3 } from 'three/webgpu';
import { describe, expect, it } from 'vitest';
import { CasterIndex } from './caster-index.ts';
import { orthographicLens } from './lens.ts';
import { LightBasis } from './light-basis.ts';
import { coalesce, contains, overlaps, scale } from './rect.ts';
import { coveringTexels, fitDepth, snap, steadySize } from './snapping.ts';
import { viewSlice } from './view-slice.ts';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 5, numRuns: 200 });
const real = (min, max) => fc.integer({ min: 0, max: 1e9 }).map((step) => min + ((max - min) * step) / 1e9);
const vector = (size) =>
  fc.tuple(real(-size, size), real(-size, size), real(-size, size)).map((xyz) => new Vector3(...xyz));
const basis = fc
  .oneof(
    vector(1).filter((direction) => direction.length() > 0.01),
    fc.constant(new Vector3(0, -1, 0)),
  )
  .map((direction) => new LightBasis(direction));
const rect = (extent, size) =>
  fc
    .tuple(real(-extent, extent), real(-extent, extent), real(0.01, size), real(0.01, size))
    .map(([x0, y0, width, height]) => ({ x0, y0, x1: x0 + width, y1: y0 + height }));

describe('light basis', () => {
  it('round-trips a point 100 km out to within a nanometre', () =>
    holds(basis, vector(1e5), (light, point) => light.toWorld(light.toLight(point)).distanceTo(point) < 1e-9));

  it('bounds every point of a box', () =>
    holds(basis, vector(100), vector(100), real(0, 1), (light, a, b, share) => {
      const { x0, y0, x1, y1, near, far } = light.boundsOf(new Box3().setFromPoints([a, b]));
      const bounds = new Box3(new Vector3(x0, y0, near), new Vector3(x1, y1, far)).expandByScalar(1e-9);
      return bounds.containsPoint(light.toLight(a.clone().lerp(b, share).setX(b.x)));
    }));

  it("aims a lens so that a box's first corner is the map's first texel", () =>
    holds(basis, rect(1000, 100), (light, box) => {
      const { worldToClip } = orthographicLens(light, { ...box, near: -5, far: 20 }, 64);
      const clip = light.toWorld(new Vector3(box.x0, box.y0, 20)).applyMatrix4(worldToClip);
      return clip.distanceTo(new Vector3(-1, 1, 1)) < 1e-6;
    }));
});

describe('snapping', () => {
  it('moves a centre by at most half a step, onto the grid, and then no further', () =>
    holds(real(-1e5, 1e5), real(0.001, 10), (value, step) => {
      const snapped = snap(value, step);
      expect(Math.abs(snapped - value)).toBeLessThanOrEqual(step / 2 + 1e-9);
      expect(snapped / step).toBeCloseTo(Math.round(snapped / step), 6);
      expect(snap(snapped, step)).toBe(snapped);
    }));

  it('never steps backwards under slow motion', () =>
    holds(
      real(-1e5, 1e5),
      real(0, 0.01),
      real(0.001, 1),
      (value, creep, step) => snap(value + creep, step) >= snap(value, step),
    ));

  it('covers a rectangle with whole blocks, and no spare one', () =>
    holds(rect(1e5, 50), fc.constantFrom(1 / 64, 0.5, 2), fc.constantFrom(1, 16), (metres, texel, block) => {
      const texels = coveringTexels(metres, texel, block);
      expect(contains(scale(texels, texel), metres)).toBe(true);
      expect(Object.values(texels).every((edge) => edge % block === 0)).toBe(true);
      expect((texels.x1 - texels.x0 - 2 * block) * texel).toBeLessThanOrEqual(metres.x1 - metres.x0);
    }));

  it('keeps one size under a projection that trembles, as under temporal anti-aliasing', () =>
    holds(fc.integer({ min: -80, max: 80 }), (rung) => {
      const [under, over] = [0.999, 1.001].map((share) => share * 2 ** (rung / 8));
      const held = steadySize(over, steadySize(under));
      return held >= over && steadySize(under, held) === held && steadySize(0.9 * under, held) < held;
    }));

  it('rounds a size up by less than a tenth', () =>
    holds(real(0.001, 1000), (size) => steadySize(size) >= size * (1 - 1e-12) && steadySize(size) < size * 1.1));

  it('always holds the needed depth, and refits only after a guard of travel', () =>
    holds(fc.array(real(-3, 3), { minLength: 50, maxLength: 50 }), (steps) => {
      let [at, fittedAt, range] = [0, 0, fitDepth(null, { near: 0, far: 5 }, 10)];
      for (const step of steps) {
        at += step;
        const next = fitDepth(range, { near: at, far: at + 5 }, 10);
        expect(next.near <= at && next.far >= at + 5).toBe(true);
        expect(next !== range).toBe(Math.abs(at - fittedAt) > 10);
        if (next !== range) [range, fittedAt] = [next, at];
      }
    }));

  it('gives back a depth range that has become far too long', () => {
    expect(fitDepth({ near: -5000, far: 20 }, { near: 0, far: 5 }, 10)).toEqual({ near: -10, far: 15 });
  });
});

describe('view slice', () => {
  it('has one radius wherever the camera is and looks, and holds the frustum', () =>
    holds(
      basis,
      vector(1e5),
      vector(3),
      real(10, 120),
      real(-1, 1),
      real(0.5, 300),
      (light, position, turn, fov, x, depth) => {
        const camera = new PerspectiveCamera(fov, 16 / 9, 0.1, 500);
        const atRest = viewSlice(camera, light, 0, 300).radiusMetres;
        camera.position.copy(position);
        camera.rotation.setFromVector3(turn);
        camera.updateMatrixWorld();
        const { radiusMetres, centreLight } = viewSlice(camera, light, 0, 300);
        const top = depth * Math.tan((fov * Math.PI) / 360);
        const point = light.toLight(camera.localToWorld(new Vector3((x * top * 16) / 9, top, -depth)));
        expect(radiusMetres).toBeCloseTo(atRest, 6);
        expect(point.distanceTo(centreLight)).toBeLessThanOrEqual(radiusMetres + 1e-6);
      },
    ));
});

it('coalesces swept bounds into a few disjoint rectangles that lose nothing', () =>
  holds(fc.array(rect(100, 20), { maxLength: 40 }), (rects) => {
    const merged = rects.reduce((set, each) => coalesce(set, each, 4), []);
    expect(merged.length).toBeLessThanOrEqual(4);
    expect(rects.every((each) => merged.some((outer) => contains(outer, each)))).toBe(true);
    expect(merged.some((a) => merged.some((b) => a !== b && overlaps(a, b)))).toBe(false);
  }));

it('finds through the index exactly the casters that a search of everything finds, across a rebase', () => {
  const box = (extent, size) =>
    fc.tuple(vector(extent), real(0.01, size)).map(([at, side]) => new Box3(at, at.clone().addScalar(side)));
  const everywhere = fc.constant(new Box3(new Vector3().setScalar(-Infinity), new Vector3().setScalar(Infinity)));
  const place = fc.option(fc.oneof(box(60, 1), box(60, 1), box(300, 200), box(1e7, 5), everywhere));
  const edits = fc.array(fc.tuple(fc.nat(80), place), { minLength: 100, maxLength: 200 });
  holds(basis, edits, vector(50), fc.oneof(rect(60, 10), rect(200, 400)), (light, moves, offset, metres) => {
    const index = new CasterIndex();
    const items = Array.from({ length: 81 }, (_, id) => ({ id, bounds: new Box3() }));
    for (const [step, [id, bounds]] of moves.entries()) {
      items[id].bounds = bounds?.clone() ?? new Box3();
      index[bounds ? 'set' : 'delete'](items[id]);
      if (step !== 50) continue;
      for (const item of items) item.bounds.translate(offset.clone().negate());
      index.rebase(offset);
    }
    const found = index.within(light.frustumOf({ ...metres, near: -Infinity, far: Infinity }));
    const expected = items.filter(({ bounds }) => !bounds.isEmpty() && overlaps(light.boundsOf(bounds), metres));
    expect(found.map(({ id }) => id).sort()).toEqual(expected.map(({ id }) => id).sort());
  });
});
