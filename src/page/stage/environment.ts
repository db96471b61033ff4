import type { StageFacts } from '../../model/protocol/probe.ts';
import type { Director } from './director.ts';

export function describeStage({ stage, probe, plan, views }: Director): StageFacts {
  return {
    environment: {
      three: String(Reflect.get(globalThis, '__THREE__')),
      adapter: probe.describeAdapter(),
      width: plan.target.width,
      height: plan.target.height,
      dpr: plan.target.dpr,
    },
    notes: stage.log.notes,
    numbers: stage.log.numbers,
    views: Object.keys(views),
  };
}
