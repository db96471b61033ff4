import type { CaseReport } from '../../../model/result/report.ts';
import { findingsOf } from '../../wording.ts';
import { el } from '../dom.ts';
import { albumHolding, albumsOf } from '../pictures/album.ts';
import { PictureViewer } from '../pictures/viewer.ts';
import { linkToFinding, shareable } from '../route.ts';
import { copyButton } from '../widgets/copyable.ts';
import { findingCard } from '../widgets/finding-card.ts';

/** Each picture that findings point at, once, with those findings beside it. */
export function caseFindings(owner: CaseReport): HTMLElement[] {
  const albums = albumsOf(owner);
  const byPicture = Map.groupBy(findingsOf(owner), ({ finding, index }) => finding.picture ?? index);
  return [...byPicture.values()].map((findings) => {
    const { picture } = findings[0].finding;
    const album = albumHolding(albums, picture);
    const viewer = album && new PictureViewer(album, picture);
    const cards = findings.map((placed) => {
      const card = findingCard(placed, copyButton('Copy link', shareable(linkToFinding(placed))));
      card.addEventListener('focusin', () => viewer?.frame(placed.finding));
      return card;
    });
    if (viewer?.isNew) void viewer.frame(findings[0].finding);
    return el('div', { class: 'card exhibit' }, viewer?.element, el('div', {}, cards));
  });
}
