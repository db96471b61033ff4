import { adapterTypeOf } from '../../model/evidence/adapter-type.ts';
import type { StageFacts } from '../../model/protocol/probe.ts';
import { adapterOf } from '../webgpu/api/device.ts';
import type { Director } from './director.ts';

function limitsOf(limits: GPUSupportedLimits): Record<string, number> {
  const values: Record<string, number> = {};
  for (const name in limits) {
    const value = Reflect.get(limits, name);
    if (typeof value === 'number') values[name] = value;
  }
  return values;
}

/** The limits are the device's, which is what the scene runs under; the adapter may offer more. */
export function describeStage({ stage, device, plan, views }: Director): StageFacts {
  const info = adapterOf(device)?.info ?? device.adapterInfo;
  const { vendor, architecture, description } = info;
  return {
    environment: {
      three: String(Reflect.get(globalThis, '__THREE__')),
      adapter: {
        type: adapterTypeOf(info),
        vendor,
        architecture,
        description,
        features: [...device.features].sort(),
        limits: limitsOf(device.limits),
      },
      width: plan.target.width,
      height: plan.target.height,
      dpr: plan.target.dpr,
    },
    notes: stage.log.notes,
    numbers: stage.log.numbers,
    views: Object.keys(views),
  };
}
