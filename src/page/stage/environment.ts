import type { StageFacts } from '../../model/protocol/probe.ts';
import { paintedShadowsOf } from '../three/painted-shadows.ts';
import type { Director } from './director.ts';

export function describeStage({ stage, probe, plan, views }: Director): StageFacts {
  return {
    environment: {
      three: String(Reflect.get(globalThis, '__THREE__')),
      renderer: probe.kind,
      adapter: probe.describeAdapter(),
      width: plan.target.width,
      height: plan.target.height,
      dpr: plan.target.dpr,
    },
    notes: [
      ...stage.log.notes,
      ...paintedShadowsOf(stage.scene).map(
        (name) => `${name} is a picture on a plane, not a shadow map: only the check \`golden\` covers it.`,
      ),
    ],
    numbers: stage.log.numbers,
    views: Object.keys(views),
  };
}
