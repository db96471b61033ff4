import type { CasePlan } from '../../model/config/plan.ts';
import { casePlanSchema } from '../../model/evidence/envelope.ts';
import type { Manifest } from '../../model/evidence/manifest.ts';
import { publicUrl, withPublicUrls } from '../../model/public-url.ts';
import { portablePath } from '../input-file.ts';

/** What is stored of a plan: the fields that `casePlanSchema` lists, and no other. */
export function storedPlan(plan: CasePlan): CasePlan {
  const { source, ...listed } = casePlanSchema.parse(plan);
  return source.kind === 'url'
    ? { ...listed, source: { ...source, url: publicUrl(source.url) } }
    : { ...listed, source: { ...source, path: portablePath(source.path, process.cwd()) } };
}

export const storedManifest = (manifest: Manifest): Manifest => ({
  ...manifest,
  cases: manifest.cases.map((planned) => {
    const plan = storedPlan(planned.plan);
    return plan.source.kind === 'url'
      ? { ...planned, plan, source: withPublicUrls(planned.source) }
      : // The working directory may no longer be that of the capture.
        { ...planned, plan: { ...plan, source: { ...plan.source, path: planned.source } } };
  }),
});
