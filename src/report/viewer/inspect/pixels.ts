import {
  FIRST,
  type Inspection,
  NONE,
  SCREEN_PIXELS,
  SHADES,
  sizeAt,
  stepOf,
} from '../../../model/evidence/inspection.ts';
import type { Finding } from '../../../model/result/finding.ts';
import { formatNumber } from '../../../model/result/format-amount.ts';
import { el } from '../dom.ts';
import type { Box, Point } from '../pictures/zoom.ts';
import { seriesColour } from '../plots/palette.ts';
import type { Legend } from '../widgets/badges.ts';

/** Something drawn from an inspection, and what pointing at it says. */
export interface Drawing {
  canvas: HTMLCanvasElement;
  legend: Legend;
  caption: string;
  read(point: Point): string;
}

/** From blue to red by way of yellow, which stay apart under colour blindness. Each ends at so many pixels. */
const HEAT = [
  ['#313695', 1],
  ['#4f8fc4', 2],
  ['#abd9e9', 4],
  ['#fee090', 8],
  ['#f98e52', 16],
  ['#c41e27', Number.POSITIVE_INFINITY],
] as const;
const OUTSIDE = { colour: '#e040fb', meaning: 'outside the shadow camera' };
/** The side of the squares in which a fault's pixels count as one place, as a share of the picture's height. */
const PLACE = 1 / 12;

export function describeLength(metres: number): string {
  const [size, unit] = metres >= 1 ? [metres, 'm'] : metres >= 0.01 ? [metres * 100, 'cm'] : [metres * 1000, 'mm'];
  return `${formatNumber(Number(size.toPrecision(2)))} ${unit}`;
}

export function describePixel(inspection: Inspection, light: number, { x, y }: Point): string {
  const { width, height, objects, receiver, faultKinds } = inspection;
  const cell = Math.min(height - 1, Math.floor(y * height)) * width + Math.min(width - 1, Math.floor(x * width));
  if (!receiver[cell]) return 'Background.';
  const { name, maps } = inspection.lights[light];
  const { blocker, map, texelMetres, texelPixels, shade, fault } = inspection.planes[light];
  const pixels = formatNumber(Number(sizeAt(texelPixels[cell]).toPrecision(2)));
  const texel = `Texel: about ${describeLength(sizeAt(texelMetres[cell]))}, or ${pixels} px at ${SCREEN_PIXELS}p`;
  return [
    `Receiver: ${objects[receiver[cell] - FIRST]}, ${!shade[cell] ? `which reads no shadow of ${name}` : blocker[cell] ? `drawn ${SHADES[shade[cell] - 1]}` : `where no shadow of ${name} is judged`}.`,
    blocker[cell] && `Blocker: ${objects[blocker[cell] - FIRST] ?? 'none'}.`,
    map[cell] === NONE && 'It is outside the shadow camera.',
    map[cell] > NONE && `${texel}${maps.length > 1 ? `, in ${maps[map[cell] - FIRST]}` : ''}.`,
    fault[cell] && `Fault: ${faultKinds[fault[cell] - 1]}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Colours each cell that a map serves by its entry in the legend. */
function tinted(
  inspection: Inspection,
  light: number,
  legend: Legend,
  entryOf: (cell: number) => number,
): Omit<Drawing, 'caption'> {
  const { width, height, planes } = inspection;
  const entries = [...legend, OUTSIDE];
  const colours = entries.map(({ colour }) => [
    ...[1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16)),
    255,
  ]);
  const image = new ImageData(width, height);
  for (const [cell, map] of planes[light].map.entries())
    if (map) image.data.set(colours[map === NONE ? legend.length : entryOf(cell)], cell * 4);
  const canvas = el('canvas', { class: 'tint', width, height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return {
    canvas,
    legend: planes[light].map.includes(NONE) ? entries : legend,
    read: (point) => describePixel(inspection, light, point),
  };
}

export function texelHeatMap(inspection: Inspection, light: number): Drawing {
  const legend = HEAT.map(([colour, most], index) => {
    const least = HEAT[index - 1]?.[1];
    return {
      colour,
      meaning: !least ? `under ${most} px` : index === HEAT.length - 1 ? `over ${least} px` : `${least} to ${most}`,
    };
  });
  const [{ texelPixels }, ends] = [inspection.planes[light], HEAT.map(([, most]) => stepOf(most))];
  return {
    ...tinted(inspection, light, legend, (cell) => ends.findIndex((end) => texelPixels[cell] < end)),
    caption: `The width of one texel of ${inspection.lights[light].name} on a screen that is ${SCREEN_PIXELS} pixels high. Wide texels look blocky or blurred.`,
  };
}

export function servingMaps(inspection: Inspection, light: number): Drawing {
  const { name, maps } = inspection.lights[light];
  const legend = maps.map((meaning, index) => ({ colour: seriesColour(index), meaning }));
  return {
    ...tinted(inspection, light, legend, (cell) => inspection.planes[light].map[cell] - FIRST),
    caption: `The map, cascade or level of ${name} that served each pixel.`,
  };
}

/** The place that has most of a finding's pixels. */
export function placeOf(
  inspection: Inspection,
  light: number,
  { kind, object }: Finding,
): (Box & { at: Point }) | undefined {
  const { width, height, objects, receiver } = inspection;
  const { fault, blocker } = inspection.planes[light];
  const wanted = inspection.faultKinds.indexOf(kind) + 1;
  const ofKind = wanted > 0 ? [...fault.keys()].filter((cell) => fault[cell] === wanted) : [];
  const own = ofKind.filter((cell) => [blocker, receiver].some((plane) => objects[plane[cell] - FIRST] === object));
  const side = Math.ceil(height * PLACE);
  const squares = Map.groupBy(
    own.length > 0 ? own : ofKind,
    (cell) => Math.floor(cell / width / side) * width + Math.floor((cell % width) / side),
  );
  const [densest] = [...squares].sort((a, b) => b[1].length - a[1].length);
  if (!densest) return undefined;
  const joined = new Set([densest[0]]);
  for (const square of joined)
    for (const step of [1, width - 1, width, width + 1].flatMap((each) => [each, -each]))
      if ((squares.get(square + step)?.length ?? 0) > densest[1].length / 4) joined.add(square + step);
  const pointOf = (cell: number): Point => ({
    x: ((cell % width) + 0.5) / width,
    y: (Math.floor(cell / width) + 0.5) / height,
  });
  const points = [...joined].flatMap((square) => squares.get(square) ?? []).map(pointOf);
  const cornerBy = (pick: (a: number, b: number) => number): Point =>
    points.reduce((a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y) }));
  return { min: cornerBy(Math.min), max: cornerBy(Math.max), at: pointOf(densest[1][densest[1].length >> 1]) };
}
