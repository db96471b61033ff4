import type { CaseEvidence } from '../../model/evidence/case.ts';
import type { StageFacts } from '../../model/protocol/probe.ts';
import { contactShadowsOf } from '../renderer/contact-shadows.ts';
import { clockMs } from '../runtime/clock.ts';
import { timeline } from '../runtime/records.ts';
import { castersOf, shadowLightsOf } from '../three/scene-graph.ts';
import type { Director } from './director.ts';

const counted = ({ length }: unknown[], noun: string): string => `${length} ${noun}${length === 1 ? '' : 's'}`;

/** Makes a pass on an empty scene, or on an intro, easy to see. */
function whatIsJudged({ scene, ownsLoop, outlivesCheck }: Director['stage']): string {
  const when = ownsLoop && !outlivesCheck ? `, from ${(clockMs() / 1000).toFixed(1)} s after the app started` : '';
  const contact = contactShadowsOf(scene);
  const planes = contact.length > 0 ? `, and ${counted(contact, 'contact shadow')}` : '';
  return `Judged ${counted(castersOf(scene), 'caster')} and ${counted(shadowLightsOf(scene), 'shadow-casting light')}${planes}${when}.`;
}

export function describeStage({ stage, probe, plan, views }: Director): StageFacts {
  return {
    environment: {
      three: String(Reflect.get(globalThis, '__THREE__') ?? '?'),
      renderer: probe.kind,
      adapter: probe.describeAdapter(),
      width: plan.target.width,
      height: plan.target.height,
      dpr: plan.target.dpr,
    },
    notes: [whatIsJudged(stage), ...stage.log.notes],
    numbers: stage.log.numbers,
    views: Object.keys(views),
  };
}

/** A scene module draws nothing until it is asked to, and three may draw a frame late. */
const FRAMES_TO_KNOW = 3;
const seen = { contact: false, maps: false };

/** The checks that have had nothing to judge in any frame so far, each with the reason. */
export function idleChecks({ stage: { scene } }: Director): CaseEvidence['skipped'] {
  seen.contact ||= contactShadowsOf(scene).length > 0;
  seen.maps ||= shadowLightsOf(scene).length > 0;
  if (!seen.contact)
    return timeline.serial >= FRAMES_TO_KNOW ? { contact: 'The scene has no contact shadow.' } : undefined;
  const reason = 'The scene has contact shadows, and no shadow map.';
  return seen.maps ? {} : { truth: reason, shimmer: reason };
}
