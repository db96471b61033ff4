import {
  COVERAGES,
  FRUSTUM_EDGES,
  type Inspection,
  type PlanPoint,
  type ScenePlan,
} from '../../../model/evidence/inspection.ts';
import { formatNumber } from '../../../model/result/format-amount.ts';
import { el } from '../dom.ts';
import { seriesColour } from '../plots/palette.ts';
import { type Drawing, describeLength } from './pixels.ts';

const CANVAS_PIXELS = 1400;
const [BACKGROUND, GRID, CAMERA, LAMP] = ['#17191d', '#ffffff14', '#ffffff', '#f0e442'];
const CASTER_COLOURS = ['#aeb4bf', '#ffb3a0', '#ff4d2e'];
/** Casters that lie further off than so many times the frustum's size would leave it too small to see. */
const MOST_GROWTH = 2.5;
const [MOST_NAMES, LEAST_MARK_PIXELS] = [8, 6];

const rangeOf = (points: PlanPoint[], axis: number): number[] =>
  [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis])));

/** The middle of the plan and its half sizes: the camera, the frustums on the ground, and the casters near them. */
function frameOf({ casters, lights }: ScenePlan, light: number): { centre: number[]; half: number[] } {
  const { frustums } = lights[light];
  const footprints = frustums.flatMap(({ footprint }) => footprint);
  const all = casters.flatMap(({ min, max }) => [min, max]);
  const subject = [footprints, frustums.flatMap(({ corners }) => corners), all].find(({ length }) => length > 0) ?? [];
  const ranges = [0, 1].map((axis) => rangeOf([[0, 0], ...subject], axis));
  const room = ((MOST_GROWTH - 1) / 2) * Math.max(...ranges.map(([low, high]) => high - low));
  const grown = ranges.map(([low, high], axis) => {
    const [first, last] = rangeOf(all, axis);
    return [Math.min(low, Math.max(first, low - room)), Math.max(high, Math.min(last, high + room))];
  });
  return {
    centre: grown.map(([low, high]) => (low + high) / 2),
    half: grown.map(([low, high]) => (high - low) * 0.55 || 1),
  };
}

function describeMissed({ casters, casterCount, lights }: ScenePlan, light: number): string {
  const lines = [2, 1].flatMap((coverage) => {
    const byName = Map.groupBy(
      casters.filter((_, index) => lights[light].coverage[index] === coverage),
      ({ name }) => name,
    );
    const names = [...byName].map(([name, { length }]) => (length > 1 ? `${name} ×${length}` : name));
    const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : '';
    return names.length > 0 ? `Casters ${COVERAGES[coverage]}: ${names.slice(0, MOST_NAMES).join(', ')}${more}.` : [];
  });
  const share =
    casterCount > casters.length
      ? ` The plan has ${formatNumber(casters.length)} of ${formatNumber(casterCount)} casters.`
      : '';
  return (lines.join(' ') || 'Every caster is inside.') + share;
}

/** A light's shadow cameras over the scene, seen from above. */
export function scenePlan({ width, height, plan, lights }: Inspection, light: number): Drawing {
  const scale = CANVAS_PIXELS / Math.max(width, height);
  const size = [width, height].map((cells) => Math.round(cells * scale));
  const canvas = el('canvas', { width: size[0], height: size[1] });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = BACKGROUND;
  context.fillRect(0, 0, size[0], size[1]);
  if (!plan) {
    const caption =
      "This run has no plan, because CI keeps none of a scene's geometry. Run the check on your own machine.";
    return { canvas, legend: [], caption, read: () => '' };
  }
  const { centre, half } = frameOf(plan, light);
  const perMetre = Math.min(...size.map((pixels, axis) => pixels / 2 / half[axis]));
  const place = (point: number[]): PlanPoint =>
    point.map((at, axis) => (at - centre[axis]) * perMetre + size[axis] / 2) as PlanPoint;
  function draw(points: PlanPoint[], stroke: string, lineWidth: number, fill = '#0000'): void {
    Object.assign(context, { strokeStyle: stroke, fillStyle: fill, lineWidth });
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    context.closePath();
    context.fill();
    context.stroke();
  }
  const boxOf = ([left, top]: number[], [right, bottom]: number[]): PlanPoint[] => [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  const markAt = ([x, y]: PlanPoint, colour: string): void =>
    draw(boxOf([x - 8, y - 8], [x + 8, y + 8]), BACKGROUND, 3, colour);

  const gridMetres = 10 ** Math.floor(Math.log10(CANVAS_PIXELS / 3 / perMetre));
  const [eye, step] = [place([0, 0]), gridMetres * perMetre];
  for (let x = eye[0] % step; x < size[0]; x += step)
    draw(
      [
        [x, 0],
        [x, size[1]],
      ],
      GRID,
      1.5,
    );
  for (let y = eye[1] % step; y < size[1]; y += step)
    draw(
      [
        [0, y],
        [size[0], y],
      ],
      GRID,
      1.5,
    );

  const { frustums, coverage, position } = plan.lights[light];
  for (const [index, { corners, footprint }] of [...frustums.entries()].reverse()) {
    for (const ends of FRUSTUM_EDGES)
      draw(
        ends.map((end) => place(corners[end])),
        `${seriesColour(index)}50`,
        1.5,
      );
    draw(footprint.map(place), seriesColour(index), 4, `${seriesColour(index)}30`);
  }
  const marks = plan.casters.map(({ name, min, max }, index) => {
    const [from, to] = [place(min), place(max)];
    const pads = [0, 1].map((axis) => Math.max(0, LEAST_MARK_PIXELS - (to[axis] - from[axis])) / 2);
    return {
      name,
      state: coverage[index],
      from: from.map((at, axis) => at - pads[axis]),
      to: to.map((at, axis) => at + pads[axis]),
    };
  });
  // Colour never carries it alone: what is wholly outside is filled.
  for (const { from, to, state } of marks)
    draw(boxOf(from, to), CASTER_COLOURS[state], 2, state === 2 ? `${CASTER_COLOURS[2]}90` : undefined);
  const reach = CANVAS_PIXELS / 14 / (Math.hypot(...plan.sight[0]) || 1);
  draw(
    [eye, ...plan.sight.map(([x, y]): PlanPoint => [eye[0] + x * reach, eye[1] + y * reach])],
    CAMERA,
    2,
    `${CAMERA}30`,
  );
  markAt(eye, CAMERA);
  if (position) markAt(place(position), LAMP);

  const areaOf = ({ from, to }: (typeof marks)[number]): number => (to[0] - from[0]) * (to[1] - from[1]);
  const { name, maps } = lights[light];
  return {
    canvas,
    legend: [
      ...maps.map((meaning, index) => ({
        colour: seriesColour(index),
        meaning: maps.length > 1 ? meaning : 'shadow camera',
      })),
      ...COVERAGES.map((state, index) => ({ colour: CASTER_COLOURS[index], meaning: `caster ${state}` })),
      { colour: CAMERA, meaning: 'your camera' },
      ...(position ? [{ colour: LAMP, meaning: 'light' }] : []),
    ],
    caption: `The shadow camera of ${name} from above, filled where it meets the ground. A square of the grid is ${describeLength(gridMetres)}. ${describeMissed(plan, light)}`,
    read({ x, y }) {
      const holds = ({ from, to }: (typeof marks)[number]): boolean =>
        [x * size[0], y * size[1]].every(
          (at, axis) => at >= from[axis] - LEAST_MARK_PIXELS && at <= to[axis] + LEAST_MARK_PIXELS,
        );
      const [smallest] = marks.filter(holds).sort((a, b) => areaOf(a) - areaOf(b));
      return smallest ? `${smallest.name} is ${COVERAGES[smallest.state]} the shadow camera.` : 'No caster.';
    },
  };
}
