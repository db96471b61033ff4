import { quantile } from 'simple-statistics';
import { someOf } from '../model/collections.ts';
import type { Triple } from '../model/config/plan.ts';
import {
  COVERAGES,
  FRUSTUM_EDGES,
  type PlanFrustum,
  type PlanPoint,
  type ScenePlan,
} from '../model/evidence/inspection.ts';
import type { CasterGeometry, TruthSample } from '../model/evidence/truth-sample.ts';
import type { Surface } from '../model/geometry/surface.ts';
import { cross, dot, type Matrix, minus, moved, rotated, scaled } from '../model/geometry/vector.ts';

const [MOST_CASTERS, MOST_VERTICES, GROUND_PROBES] = [2000, 200_000, 500];

/** A point `p` is on its inner side where `dot(normal, p) + offset` is positive. */
interface Plane {
  normal: Triple;
  offset: number;
}

interface Bounds {
  object: number;
  min: Triple;
  max: Triple;
  /** The vertices that reach furthest along each axis. */
  extremes: Triple[];
}

/** Left, bottom, right, top, near and far, for points that are relative to `origin`. */
function planesOf(m: Matrix, origin: Triple): Plane[] {
  const plane = (row: number, sign: number, w: number): Plane => {
    const [x, y, z, offset] = [0, 4, 8, 12].map((column) => sign * m[column + row] + w * m[column + 3]);
    return { normal: [x, y, z], offset: offset + dot([x, y, z], origin) };
  };
  return [plane(0, 1, 1), plane(1, 1, 1), plane(0, -1, 1), plane(1, -1, 1), plane(2, 1, 0), plane(2, -1, 1)];
}

function meetingOf(a: Plane, b: Plane, c: Plane): Triple {
  const across = cross(b.normal, c.normal);
  const sum = moved(
    moved(scaled(across, a.offset), cross(c.normal, a.normal), b.offset),
    cross(a.normal, b.normal),
    c.offset,
  );
  return scaled(sum, -1 / dot(a.normal, across));
}

function boundsOf({ positions, shapes, draws }: CasterGeometry): { bounds: Bounds[]; count: number } {
  const count = draws.reduce((sum, { instanceCount }) => sum + instanceCount, 0);
  const everyNth = Math.ceil(count / MOST_CASTERS);
  const bounds: Bounds[] = [];
  const vertexAt = (at: number): Triple => [positions[at], positions[at + 1], positions[at + 2]];
  for (const { object, shape, firstVertex, instanceCount } of draws) {
    const { vertexCount } = shapes[shape];
    const stride = 3 * Math.ceil(vertexCount / (MOST_VERTICES / Math.min(count, MOST_CASTERS)));
    for (let instance = 0; instance < instanceCount; instance += everyNth) {
      const start = 3 * (firstVertex + instance * vertexCount);
      // The lowest along each axis, and then the highest. A hidden vertex is NaN, and never comes to be one.
      let furthest: number[] | undefined;
      for (let at = start; at < start + 3 * vertexCount; at += stride) {
        if (Number.isNaN(positions[at])) continue;
        furthest ??= Array(6).fill(at);
        for (let axis = 0; axis < 3; axis++) {
          if (positions[at + axis] < positions[furthest[axis] + axis]) furthest[axis] = at;
          if (positions[at + axis] > positions[furthest[axis + 3] + axis]) furthest[axis + 3] = at;
        }
      }
      if (!furthest) continue;
      const extremes = furthest.map(vertexAt);
      const cornerFrom = (first: number): Triple => [
        extremes[first][0],
        extremes[first + 1][1],
        extremes[first + 2][2],
      ];
      bounds.push({ object, extremes, min: cornerFrom(0), max: cornerFrom(3) });
    }
  }
  return { bounds: someOf(bounds, MOST_CASTERS), count };
}

/** Neither of its claims is ever false: the whole box is outside, or a real vertex is. */
function coverageOf({ min, max, extremes }: Bounds, frustums: Plane[][]): (typeof COVERAGES)[number] {
  const excludesBox = ({ normal: [x, y, z], offset }: Plane): boolean =>
    x * (x > 0 ? max : min)[0] + y * (y > 0 ? max : min)[1] + z * (z > 0 ? max : min)[2] + offset < 0;
  if (frustums.every((planes) => planes.some(excludesBox))) return 'outside';
  const isHeld = (point: Triple): boolean =>
    frustums.some((planes) => planes.every(({ normal, offset }) => dot(normal, point) + offset >= 0));
  return extremes.every(isHeld) ? 'inside' : 'partly outside';
}

/** The scene from above: its casters, and each light's shadow cameras. */
export function planOf({ geometry, lights, objects, up, surface: view }: TruthSample, surface: Surface): ScenePlan {
  const { origin } = geometry;
  const vertical = up.map(Math.abs).indexOf(Math.max(...up.map(Math.abs)));
  const onPlan = (point: Triple): PlanPoint =>
    [2, 1].map((turn) => Number(point[(vertical + turn) % 3].toPrecision(4))) as PlanPoint;
  const heights = Array.from({ length: GROUND_PROBES }, (_, probe) =>
    Math.floor(surface.pixels * ((probe * 0.618034) % 1)),
  )
    .filter((pixel) => surface.drawAt(pixel) >= 0)
    .map((pixel) => surface.positionAt(pixel)[vertical] - origin[vertical]);
  const ground = heights.length > 0 ? quantile(heights, 0.25) : 0;

  function frustumOf(planes: Plane[]): PlanFrustum {
    const corners = [4, 5].flatMap((end) =>
      [0, 1, 2, 3].map((at) => meetingOf(planes[at], planes[(at + 1) % 4], planes[end])),
    );
    const cuts = FRUSTUM_EDGES.flatMap(([from, to]) => {
      const share = (ground - corners[from][vertical]) / (corners[to][vertical] - corners[from][vertical]);
      return share >= 0 && share <= 1 ? [onPlan(moved(corners[from], minus(corners[to], corners[from]), share))] : [];
    });
    const [x, y] = [0, 1].map((axis) => cuts.reduce((sum, cut) => sum + cut[axis], 0) / cuts.length);
    const angleOf = (cut: PlanPoint): number => Math.atan2(cut[1] - y, cut[0] - x);
    return { corners: corners.map(onPlan), footprint: cuts.sort((a, b) => angleOf(a) - angleOf(b)) };
  }

  const { bounds, count } = boundsOf(geometry);
  const spread = view.projection[15] === 0 ? 1 / view.projection[0] : 0;
  return {
    sight: [-spread, spread].map((x) => onPlan(rotated(view.viewToWorld, [x, 0, -1]))),
    casters: bounds.map(({ object, min, max }) => ({ name: objects[object].name, min: onPlan(min), max: onPlan(max) })),
    casterCount: count,
    lights: lights.map(({ type, position, maps }) => {
      const frustums = maps.map(({ worldToClip }) => planesOf(worldToClip, origin));
      return {
        position: type === 'directional' ? undefined : onPlan(minus(position, origin)),
        frustums: frustums.map(frustumOf),
        coverage: bounds.map((each) => COVERAGES.indexOf(coverageOf(each, frustums))),
      };
    }),
  };
}
