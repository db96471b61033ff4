import { button, type Child, el, fill } from '../dom.ts';
import { legend } from '../widgets/badges.ts';
import { choice } from '../widgets/choice.ts';
import { coverOf, type Shown } from './album.ts';
import { type Mode, modesOf, pictureName } from './modes.ts';
import { zoomControls } from './zoom.ts';

const BLINK_MS = 500;
const FLIP_MS = 160;

function layerOf(picture: Shown, name: string): HTMLElement {
  const image = el('img', { src: picture.url, alt: picture.caption });
  const layer = el('div', { class: 'layer' }, image, el('span', { class: 'tag' }, name));
  image.addEventListener('load', () =>
    layer.parentElement?.style.setProperty('--aspect', String(image.naturalWidth / image.naturalHeight)),
  );
  image.addEventListener('error', () =>
    fill(
      layer,
      el('p', { class: 'absent' }, `${picture.file} is missing. Keep index.html in its folder, unzipped whole.`),
    ),
  );
  return layer;
}

/** A handle that uncovers the upper layer from the right. */
function divider(upper: HTMLElement): HTMLElement {
  const input = el('input', { type: 'range', class: 'divider', min: 0, max: 100, value: 50, 'aria-label': 'Divider' });
  const place = (): void => upper.style.setProperty('--split', `${input.value}%`);
  input.addEventListener('input', place);
  upper.classList.add('upper');
  place();
  return input;
}

/** Shows the layers in turn until they leave the page, with controls to pause and to step. */
function player(layers: HTMLElement[]): Child {
  const position = el('input', { type: 'range', min: 0, max: layers.length - 1, value: 0, 'aria-label': 'Picture' });
  let playing = false;
  const toggle = button('', () => setPlaying(!playing), { class: 'quiet' });

  function setPlaying(wanted: boolean): void {
    playing = wanted;
    toggle.textContent = playing ? 'Pause' : 'Play';
  }
  function show(): void {
    for (const [index, layer] of layers.entries()) layer.classList.toggle('waiting', index !== position.valueAsNumber);
  }

  const timer = setInterval(
    () => {
      if (!position.isConnected) clearInterval(timer);
      if (playing) position.valueAsNumber = (position.valueAsNumber + 1) % layers.length;
      show();
    },
    layers.length === 2 ? BLINK_MS : FLIP_MS,
  );
  position.addEventListener('input', () => {
    setPlaying(false);
    show();
  });
  setPlaying(true);
  show();
  return [toggle, position];
}

const newStage = (layer?: HTMLElement): HTMLElement =>
  el('div', { class: 'stage', tabindex: 0, role: 'group', 'aria-label': 'Picture: + and - zoom, arrows pan' }, layer);

/**
 * The pictures of one album on one stage, opened at `file`, and beside it the view as it should look, if that is known.
 * Zoom and position are shared, and carry from mode to mode.
 */
export function pictureViewer(album: Shown[], file = coverOf(album).file): HTMLElement {
  const stage = newStage();
  const expected = album.find(({ role }) => role === 'expected');
  const stages = expected ? [stage, newStage(layerOf(expected, pictureName(expected, album)))] : [stage];
  const playback = el('div', { class: 'playback' });
  const caption = el('figcaption', {});

  function show({ kind, pictures }: Mode): void {
    const layers = pictures.map((picture) => layerOf(picture, pictureName(picture, album)));
    const described = pictures.find((picture) => picture.legend) ?? pictures[0];
    stage.dataset.mode = kind;
    fill(stage, layers, kind === 'slider' && divider(layers[1]));
    fill(playback, kind === 'play' && player(layers));
    fill(caption, described.legend && legend(described.legend), el('p', {}, described.caption));
  }

  const modes = modesOf(album);
  const initial = modes.findIndex(({ pictures }) => pictures.some((picture) => picture.file === file));
  const options = modes.map((mode) => ({ label: mode.name, choose: () => show(mode) }));
  const modeChoice = choice('Picture', options, Math.max(0, initial));
  const tools = el('div', { class: 'tools' }, modes.length > 1 && modeChoice, playback, zoomControls(stages));
  return el(
    'figure',
    { class: expected ? 'viewer paired' : 'viewer' },
    el('div', { class: 'stages' }, stages),
    tools,
    caption,
  );
}
