import { orPackMaps } from '../../model/config/renderers.ts';
import type { Picture } from '../../model/evidence/image.ts';
import { type ResourcesPart, resourcesPartSchema } from '../../model/evidence/resources.ts';
import type { ResourcesDetails } from '../../model/result/details/resources.ts';
import type { Diagnosis, Finding } from '../../model/result/finding.ts';
import { derivedQuantity, measuredQuantity, type Quantities, type Quantity } from '../../model/result/quantity.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Check, CheckContext, CheckResult, MetricInfo } from '../check.ts';
import { byteNumbers, diagnoseBytes } from './bytes.ts';
import { DEVICE_LIMITS, FEWER_MAPS, type LimitUse, limitUses, perStage } from './limits.ts';

const LAYOUTS =
  'the layouts of the pipelines that drew or computed, and the textures alive, over every view and the path';
/** One more shadow-casting light, or one more map on a material, takes one of each of these. */
const GROWING = ['bind.sampledTextures', 'bind.samplers'];
const MIN_SPARE_SLOTS = threshold('resources.spareSlots');

const ownerOf = ({ source }: LimitUse): string => (source === 'adapter' ? 'the device' : `the profile "${source}"`);

/** No share of a limit of 0 is finite, so each binding that exceeds one counts as a whole over it. */
const shareOf = ({ used, limit }: LimitUse): number => (limit > 0 ? used / limit : used + Math.min(used, 1));

function usageOf(use: LimitUse): Quantity {
  const { used, limit, name } = use;
  const formula = limit > 0 ? 'used / limit' : 'used + min(used, 1)';
  return derivedQuantity(shareOf(use), 'ratio', `${name} of ${ownerOf(use)}`, formula, { used, limit });
}

function diagnose(use: LimitUse, rule: string): Diagnosis {
  const message = `"${use.user}" needs ${use.used} ${use.noun}, and ${ownerOf(use)} allows ${use.limit} (${use.name}).`;
  return { rule, kind: 'budget', message, hint: use.remedy, object: use.user };
}

function picturesOf({ previews }: ResourcesPart): Picture[] {
  return previews.map(({ file, name, light }) => ({
    file,
    role: 'shadow-map',
    group: `shadow maps of ${light ?? 'the scene'}`,
    caption: `${name} at frame 0: dark is near the light, white is empty`,
  }));
}

function judge(part: ResourcesPart, { evidence, profile, waived }: CheckContext): CheckResult {
  const uses = limitUses(part, evidence.environment?.adapter.limits ?? {}, profile).map((use) =>
    use.remedy === FEWER_MAPS ? { ...use, remedy: FEWER_MAPS + orPackMaps(evidence.environment) } : use,
  );
  const numbers: Quantities = {
    ...byteNumbers(part.targets),
    'frame.bytes': measuredQuantity(
      part.allBytes,
      'bytes',
      'every texture and buffer created and not destroyed; the largest total of any frame',
    ),
    'bind.depthTextures': measuredQuantity(perStage({ 'depth texture': 1 })(part).value, 'count', LAYOUTS),
  };
  const diagnoses: Record<string, Diagnosis[]> = { 'shadow.bytes': diagnoseBytes(part.targets) };
  for (const use of uses) {
    numbers[use.metric] = measuredQuantity(use.used, 'count', LAYOUTS);
    numbers[`${use.metric}.usage`] = usageOf(use);
    diagnoses[`${use.metric}.usage`] = [diagnose(use, 'resources/limit')];
  }
  const fullest = uses.toSorted((a, b) => shareOf(b) - shareOf(a));
  if (fullest.length > 0) numbers['bind.usage'] = usageOf(fullest[0]);
  diagnoses['bind.usage'] = fullest
    .filter((use, rank) => rank === 0 || use.used > use.limit)
    .map((use) => diagnose(use, 'resources/limit'));
  const findings = uses
    .filter(({ metric, used, limit }) => GROWING.includes(metric) && used <= limit && limit - used < MIN_SPARE_SLOTS)
    .filter(({ user }) => !waived('resources/headroom', [user]))
    .map((use): Finding => ({ ...diagnose(use, 'resources/headroom'), verdict: 'warn' }));
  const details: ResourcesDetails = {
    targets: part.targets.map(({ texelBytes: _, ...target }) => target),
    layouts: part.layouts.map(({ pipeline, bindings }) => ({ pipeline, bindings })),
    limits: uses.map(({ name, used, limit, source }) => ({ name, used, limit, source })),
  };
  return { numbers, findings, diagnoses, pictures: picturesOf(part), details };
}

const limitMetrics = DEVICE_LIMITS.flatMap(({ metric, noun, name }): [string, MetricInfo][] => [
  [metric, { unit: 'count', description: `The most ${noun}.` }],
  [`${metric}.usage`, { unit: 'ratio', description: `That figure as a share of ${name}.` }],
]);

export const resourcesCheck: Check<ResourcesPart> = {
  id: 'resources',
  description: "Lists shadow targets and bind layouts, and compares them with the device's or the product's limits.",
  schema: resourcesPartSchema,
  metrics: {
    'shadow.bytes': { unit: 'bytes', description: 'All shadow targets, colour and depth, at their peak.' },
    'shadow.depthBytes': { unit: 'bytes', description: 'The depth targets among them.' },
    'shadow.colourBytes': { unit: 'bytes', description: "The colour targets among them, VSM's included." },
    'shadow.nominalBytes': { unit: 'bytes', description: 'What their sizes and formats alone come to.' },
    'shadow.targets': { unit: 'count', description: 'How many textures they are.' },
    'contact.bytes': {
      unit: 'bytes',
      description:
        "The targets of contact shadows, and the contact march's view depth. They are no part of shadow.bytes.",
    },
    'frame.bytes': { unit: 'bytes', description: 'Every texture and buffer of the page, at their peak.' },
    'bind.depthTextures': { unit: 'count', description: 'The most depth textures that one shader stage samples.' },
    ...Object.fromEntries(limitMetrics),
    'bind.usage': {
      unit: 'ratio',
      description: 'The largest share of any limit that the scene uses.',
      gate: { max: 1, why: 'a device refuses a pipeline or texture beyond its limits' },
    },
  },
  rules: {
    'resources/limit': { kind: 'budget', description: 'The scene needs more of a limit than its budget allows.' },
    'resources/headroom': { kind: 'budget', description: 'A shader has fewer than two textures or samplers to spare.' },
    'resources/bytes': { kind: 'budget', description: 'Shadow targets take more memory than their budget.' },
  },
  judge,
};
