import type { Inspection } from '../../../model/evidence/inspection.ts';
import type { Finding } from '../../../model/result/finding.ts';
import { button, type Child, el, fill } from '../dom.ts';
import { packedInspection, unpackInspection } from '../inspect/load.ts';
import { type Drawing, describePixel, placeOf } from '../inspect/pixels.ts';
import { legend } from '../widgets/badges.ts';
import { choice } from '../widgets/choice.ts';
import { coverOf, type Shown } from './album.ts';
import { captionsOf, type Mode, modesOf, pictureName } from './modes.ts';
import { type View, WHOLE, Zoom } from './zoom.ts';

const BLINK_MS = 500;
const FLIP_MS = 160;
/** A finding is not enlarged until fewer rows of pixels than this are left. */
const LEAST_ROWS = 45;

/** How the reader left a viewer. A live report draws it again after each save. */
interface Setting {
  mode: string;
  view: View;
  light?: string;
  /** The finding that it was last zoomed on. */
  subject?: string;
}

/** By picture, the latest last. */
const settings = new Map<string, Setting>();

const renderedIn = (album: Shown[]): Shown => album.find(({ role }) => role === 'actual') ?? album[0];
const keyOf = ({ url }: Shown): string => url.split('?')[0];

/** Higher for the album that was looked at later. */
export const recencyOf = (album: Shown[]): number => [...settings.keys()].indexOf(keyOf(renderedIn(album)));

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
  el('div', { class: 'stage', tabindex: 0, role: 'group', 'aria-label': 'Picture: + and - zoom, arrows move' }, layer);

/**
 * The pictures of one album on one stage, opened at `file`, and beside it the view as it should look, if that is known.
 * Zoom and position are shared, and carry from mode to mode.
 */
export class PictureViewer {
  readonly element: HTMLElement;
  /** Whether the reader has yet to see these pictures. */
  readonly isNew: boolean;
  readonly #album: Shown[];
  readonly #stage = newStage();
  readonly #playback = el('div', { class: 'playback' });
  readonly #caption = el('figcaption', {});
  readonly #readout = el('p', { class: 'pixel', 'aria-live': 'polite' });
  readonly #lights = el('select', { 'aria-label': 'Light', hidden: '' });
  readonly #zoom: Zoom;
  readonly #loaded?: Promise<unknown>;
  #inspection?: Inspection;
  #drawing?: Drawing;
  #mode!: Mode;
  #subject?: string;
  /** That of the pictures, while a plan is shown. */
  #pictureView?: View;

  constructor(album: Shown[], file?: string) {
    this.#album = album;
    const [rendered, cover] = [renderedIn(album), coverOf(album)];
    const packed = packedInspection(rendered.path);
    const expected = album.find(({ role }) => role === 'expected');
    const stages = [this.#stage, ...(expected ? [newStage(layerOf(expected, pictureName(expected, album)))] : [])];
    // A picture that is no finding's any more goes on as the finding was left.
    const setting = settings.get(keyOf(cover)) ?? (file ? undefined : settings.get(keyOf(rendered)));
    this.#zoom = new Zoom(stages, () => this.#update());
    this.#subject = setting?.subject;
    this.isNew = !setting;

    const modes = modesOf(album, packed !== undefined);
    const initial = [
      modes.findIndex(({ name }) => name === setting?.mode),
      modes.findIndex(({ pictures }) => pictures.some((picture) => picture.file === (file ?? cover.file))),
      0,
    ].find((index) => index >= 0);
    const modeChoice = choice(
      'Picture',
      modes.map((mode) => ({ label: mode.name, choose: () => this.#show(mode) })),
      initial,
    );
    if (setting) this.#zoom.show(setting.view);
    this.element = el(
      'figure',
      { class: expected ? 'viewer paired' : 'viewer', 'data-picture': keyOf(rendered) },
      el('div', { class: 'tools' }, modes.length > 1 && modeChoice, this.#lights, this.#playback, this.#zoom.buttons),
      el('div', { class: 'stages' }, stages),
      packed && this.#readout,
      this.#caption,
    );
    if (packed)
      this.#loaded = unpackInspection(packed).then(
        (inspection) => this.#inspect(inspection, setting?.light),
        () => fill(this.#readout, 'What was stored about these pixels cannot be read.'),
      );
  }

  /** Zooms on a finding's shadow, unless the reader has gone on from there. */
  async frame(finding: Finding): Promise<void> {
    const subject = [finding.rule, finding.light, finding.object].join();
    if (subject === this.#subject) return;
    this.#subject = subject;
    await this.#loaded;
    const inspection = this.#inspection;
    const light = inspection?.lights.findIndex(({ name }) => name === finding.light) ?? -1;
    const place = inspection && light >= 0 && !this.#pictureView && placeOf(inspection, light, finding);
    if (place) this.#zoom.frame(place, inspection.height / LEAST_ROWS, place.at);
  }

  #inspect(inspection: Inspection, light?: string): void {
    const names = inspection.lights.map(({ name }) => name);
    if (names.length === 0) return;
    this.#inspection = inspection;
    fill(
      this.#lights,
      names.map((name) => el('option', {}, name)),
    );
    const overlaid = Number(/\.truth-(\d+)\.png$/.exec(coverOf(this.#album).file)?.[1] ?? 1) - 1;
    this.#lights.selectedIndex = light && names.includes(light) ? names.indexOf(light) : overlaid;
    this.#lights.hidden = names.length < 2;
    this.#lights.addEventListener('change', () => this.#show(this.#mode));
    this.#zoom.cell = { x: 1 / inspection.width, y: 1 / inspection.height };
    if (this.#mode.draw) this.#show(this.#mode);
    else this.#update();
  }

  #show(mode: Mode): void {
    const { kind, pictures, name } = mode;
    this.#mode = mode;
    const drawing = this.#inspection && mode.draw?.(this.#inspection, this.#lights.selectedIndex);
    this.#drawing = drawing;
    const layers = pictures.map((picture) => layerOf(picture, drawing ? name : pictureName(picture, this.#album)));
    if (drawing) layers[0].firstChild?.after(drawing.canvas);
    const keys = drawing?.legend ?? pictures.find((picture) => picture.legend)?.legend;
    this.#stage.dataset.mode = kind;
    fill(this.#stage, layers, kind === 'slider' && divider(layers[1]));
    fill(this.#playback, kind === 'play' && player(layers));
    const lines = drawing ? [drawing.caption] : captionsOf(mode, this.#album);
    fill(
      this.#caption,
      keys && legend(keys),
      lines.map((line) => el('p', {}, line)),
    );

    // A plan does not line up with the pictures.
    const left = this.#pictureView;
    this.#pictureView = kind === 'plan' ? (left ?? this.#zoom.view) : undefined;
    if ((kind === 'plan') !== (left !== undefined)) this.#zoom.show({ cursor: undefined, ...(left ?? WHOLE) });
    else this.#update();
  }

  #update(): void {
    const [{ view }, inspection] = [this.#zoom, this.#inspection];
    const { cursor } = view;
    const text =
      inspection &&
      cursor &&
      (this.#drawing?.read(cursor) ?? describePixel(inspection, this.#lights.selectedIndex, cursor));
    if (text !== this.#readout.textContent)
      fill(this.#readout, text ?? 'Point at the picture, tap it, or use the arrow keys in it.');
    const setting = { mode: this.#mode.name, view, light: this.#lights.value, subject: this.#subject };
    for (const key of [coverOf(this.#album), renderedIn(this.#album)].map(keyOf)) {
      settings.delete(key);
      settings.set(key, setting);
    }
  }
}

export const pictureViewer = (album: Shown[]): HTMLElement => new PictureViewer(album).element;
