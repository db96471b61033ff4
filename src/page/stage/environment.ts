import type { StageFacts } from '../../model/protocol/probe.ts';
import { clockMs } from '../runtime/clock.ts';
import { paintedShadowsOf } from '../three/painted-shadows.ts';
import { castersOf, shadowLightsOf } from '../three/scene-graph.ts';
import type { Director } from './director.ts';

const counted = ({ length }: unknown[], noun: string): string => `${length} ${noun}${length === 1 ? '' : 's'}`;

/** Makes a pass on an empty scene, or on an intro, easy to see. */
function whatIsJudged({ scene, ownsLoop, outlivesCheck }: Director['stage']): string {
  const when = ownsLoop && !outlivesCheck ? `, from ${(clockMs() / 1000).toFixed(1)} s after the app started` : '';
  return `Judged ${counted(castersOf(scene), 'caster')} and ${counted(shadowLightsOf(scene), 'shadow-casting light')}${when}.`;
}

export function describeStage({ stage, probe, plan, views }: Director): StageFacts {
  const painted = paintedShadowsOf(stage.scene);
  const hasNoMaps = painted.length > 0 && shadowLightsOf(stage.scene).length === 0;
  const reason = `The scene has ${painted.join(' and ')}, and no shadow map.`;
  return {
    skipped: hasNoMaps ? { truth: reason, shimmer: reason } : undefined,
    environment: {
      three: String(Reflect.get(globalThis, '__THREE__')),
      renderer: probe.kind,
      adapter: probe.describeAdapter(),
      width: plan.target.width,
      height: plan.target.height,
      dpr: plan.target.dpr,
    },
    notes: [
      whatIsJudged(stage),
      ...stage.log.notes,
      ...painted.map(
        (name) => `${name} is a picture on a plane, not a shadow map: only the check \`golden\` covers it.`,
      ),
    ],
    numbers: stage.log.numbers,
    views: Object.keys(views),
  };
}
