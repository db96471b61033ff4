import type { Picture } from '../../../model/evidence/image.ts';
import type { CaseReport } from '../../../model/result/report.ts';
import type { PlacedFinding } from '../../wording.ts';
import { el } from '../dom.ts';
import { liveVersion } from '../live.ts';

/** A picture, the address of its file, and for one of a case its path in the report. A `name` replaces its role's. */
export type Shown = Picture & { url: string; path?: string; name?: string };

/** It starts at the report and every part is encoded, so no name can point it at a host. */
export const pictureUrl = ({ folder }: Pick<CaseReport, 'folder'>, file: string): string =>
  ['.', ...folder.split('/'), file].map(encodeURIComponent).join('/') + (liveVersion() ? `?${liveVersion()}` : '');

/** A case's pictures, in the groups that belong together. Shadow maps do not line up, so each stands alone. */
export const albumsOf = (owner: CaseReport): Shown[][] => [
  ...Map.groupBy(
    owner.pictures.map((picture) => ({
      ...picture,
      url: pictureUrl(owner, picture.file),
      path: `${owner.folder}/${picture.file}`,
    })),
    ({ group, role, file }) => (role === 'shadow-map' ? file : group),
  ).values(),
];

export const albumHolding = (albums: Shown[][], file: string | undefined): Shown[] | undefined =>
  albums.find((album) => album.some((picture) => picture.file === file));

/** The picture that says most about its album. */
export const coverOf = (album: Shown[]): Shown =>
  album.find(({ role }) => ['diff', 'truth-overlay', 'shimmer-heat'].includes(role)) ?? album[0];

export function thumbnail(url: string, alt: string): HTMLImageElement {
  const image = el('img', { loading: 'lazy', src: url, alt });
  image.addEventListener('error', () => image.replaceWith(el('span', { class: 'lost' }, 'Picture missing')));
  return image;
}

export const findingThumbnail = ({ finding, owner }: PlacedFinding): HTMLImageElement | null =>
  owner && finding.picture ? thumbnail(pictureUrl(owner, finding.picture), `Where ${finding.rule} was seen`) : null;
