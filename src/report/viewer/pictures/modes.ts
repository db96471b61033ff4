import type { Picture } from '../../../model/evidence/image.ts';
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

/** One way to look at an album: a `still` picture, two under a `slider`, or several that `play` in turn. */
export interface Mode {
  name: string;
  kind: 'still' | 'slider' | 'play';
  pictures: Shown[];
}

/** Its role's name, numbered if the album has several of that role. */
export function pictureName(picture: Shown, album: Shown[]): string {
  const alike = album.filter(({ role }) => role === picture.role);
  return ROLE_NAMES[picture.role] + (alike.length > 1 ? ` ${alike.indexOf(picture) + 1}` : '');
}

export function modesOf(album: Shown[]): Mode[] {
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
  return modes;
}
