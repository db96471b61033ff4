import type { Picture } from '../../../model/evidence/image.ts';
import type { Inspection } from '../../../model/evidence/inspection.ts';
import { type Drawing, servingMaps, texelHeatMap } from '../inspect/pixels.ts';
import { scenePlan } from '../inspect/plan.ts';
import type { Shown } from './album.ts';

const ROLE_NAMES: Record<Picture['role'], string> = {
  actual: 'Actual',
  expected: 'As it should look',
  before: 'Before',
  after: 'After',
  baseline: 'Baseline',
  diff: 'Diff',
  'truth-overlay': 'Overlay',
  'shimmer-heat': 'Heat map',
  'shimmer-frame': 'Frame',
  'shadow-map': 'Map',
  'cascade-tint': 'Cascades',
  other: 'Picture',
};

/** One way to look at an album: a `still` picture, two under a `slider`, several that `play` in turn, or a `plan`. */
export interface Mode {
  name: string;
  kind: 'still' | 'slider' | 'play' | 'plan';
  pictures: Shown[];
  /** Draws over the picture. */
  draw?(inspection: Inspection, light: number): Drawing;
}

/** Its role's name, numbered if the album has several of that role. */
export function pictureName(picture: Shown, album: Shown[]): string {
  const alike = album.filter(({ role }) => role === picture.role);
  return (picture.name ?? ROLE_NAMES[picture.role]) + (alike.length > 1 ? ` ${alike.indexOf(picture) + 1}` : '');
}

/** Says which picture is where, and then what each shows. */
export function captionsOf({ kind, pictures }: Mode, album: Shown[]): string[] {
  const captions = [...new Set(pictures.map(({ caption }) => caption))];
  if (pictures.length !== 2) return captions.slice(0, 1);
  const [first, second] = captions.length > 1 ? captions : pictures.map((picture) => pictureName(picture, album));
  const lines = kind === 'slider' ? [`Left: ${first}`, `Right: ${second}`] : [`First: ${first}`, `Then: ${second}`];
  return captions.length > 1 ? lines : [...lines, ...captions];
}

export function modesOf(album: Shown[], isInspected: boolean): Mode[] {
  const [baseline, expected, actual, overlay] = ['baseline', 'expected', 'actual', 'truth-overlay'].map((wanted) =>
    album.find(({ role }) => role === wanted),
  );
  if (album[0].role === 'before')
    return [
      { name: 'Slider', kind: 'slider', pictures: album },
      { name: 'Blink', kind: 'play', pictures: album },
    ];
  const frames = album.filter(({ role }) => role === 'shimmer-frame');
  const modes = album
    .filter((picture) => !frames.includes(picture) && picture !== expected)
    .map((picture): Mode => ({ name: pictureName(picture, album), kind: 'still', pictures: [picture] }));
  const pair =
    actual && ((baseline && [baseline, actual]) ?? (expected && [actual, expected]) ?? (overlay && [actual, overlay]));
  if (pair)
    modes.push({ name: 'Slider', kind: 'slider', pictures: pair }, { name: 'Blink', kind: 'play', pictures: pair });
  if (frames.length > 0) modes.push({ name: 'Flipbook', kind: 'play', pictures: frames });
  if (isInspected && actual)
    modes.push(
      { name: 'Texel size', kind: 'still', pictures: [actual], draw: texelHeatMap },
      { name: 'Cascades', kind: 'still', pictures: [actual], draw: servingMaps },
      { name: 'Frustum', kind: 'plan', pictures: [actual], draw: scenePlan },
    );
  return modes;
}
