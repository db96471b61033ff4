import { el, fill } from '../dom.ts';
import { choice } from '../widgets/choice.ts';
import { coverOf, type Shown, thumbnail } from './album.ts';
import { pictureViewer, recencyOf } from './viewer.ts';

/** One viewer, and a thumbnail to put each album in it. */
export function gallery(albums: Shown[][]): HTMLElement | null {
  if (albums.length === 0) return null;
  const holder = el('div', {});
  const options = albums.map((album) => ({
    label: [thumbnail(coverOf(album).url, ''), el('span', {}, coverOf(album).caption)],
    choose: () => fill(holder, pictureViewer(album)),
  }));
  const recencies = albums.map(recencyOf);
  const initial = recencies.indexOf(Math.max(...recencies));
  return el(
    'div',
    { class: 'card gallery' },
    holder,
    el('div', { class: 'albums' }, choice('Pictures', options, initial)),
  );
}
