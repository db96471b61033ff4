import type { ContactPart } from '../../model/evidence/contact.ts';
import { slug } from '../../model/slug.ts';
import type { CaptureContext } from '../step.ts';

/** With `skips`, a shadow that is drawn anew in every frame is rasterised only when it is looked at. */
export async function captureContact(context: CaptureContext, skips = true): Promise<ContactPart> {
  const { open, saveImage, progress, keep, isLive } = context;
  const session = await open({ replay: true, environments: true });
  const { contact } = session.page;
  const looks: ContactPart['looks'] = [];
  for (const view of session.views) {
    progress('view', session.views.indexOf(view), session.views.length);
    await contact.begin(view, skips);
    for (let look = await contact.look(); look; look = await contact.look()) {
      // The app has stopped drawing one, and kept what was skipped.
      if (skips && !isLive && look.planes.some(({ unjudged }) => unjudged === 'not drawn'))
        return captureContact(context, false);
      const picture = `${slug(view)}.contact-${look.frame}.png`;
      await saveImage(picture, look.picture);
      looks.push({ view, frame: look.frame, planes: look.planes, picture });
      // That a shadow is absent is certain only once it has been so throughout.
      keep({ looks: looks.map((each) => ({ ...each, planes: each.planes.map(({ absent: _, ...plane }) => plane) })) });
    }
  }
  return { looks };
}
