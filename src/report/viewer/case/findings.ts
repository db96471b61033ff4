import type { CaseReport } from '../../../model/result/report.ts';
import { findingsOf } from '../../wording.ts';
import { el } from '../dom.ts';
import { grouped } from '../grouped.ts';
import { albumHolding, albumsOf } from '../pictures/album.ts';
import { pictureViewer } from '../pictures/viewer.ts';
import { linkToFinding, shareable } from '../route.ts';
import { copyButton } from '../widgets/copyable.ts';
import { findingCard } from '../widgets/finding-card.ts';

/** Each picture that findings point at, once, with those findings beside it. */
export function caseFindings(owner: CaseReport): HTMLElement[] {
  const albums = albumsOf(owner);
  const byPicture = grouped(findingsOf(owner), ({ finding, index }) => finding.picture ?? index);
  return [...byPicture.values()].map((findings) => {
    const { picture } = findings[0].finding;
    const album = albumHolding(albums, picture);
    const cards = findings.map((placed) =>
      findingCard(placed, copyButton('Copy link', shareable(linkToFinding(placed)))),
    );
    return el('div', { class: 'card exhibit' }, album && pictureViewer(album, picture), el('div', {}, cards));
  });
}
