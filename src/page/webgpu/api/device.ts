import { adapterTypeOf } from '../../../model/evidence/adapter-type.ts';
import type { Environment } from '../../../model/evidence/case.ts';
import { validationErrors } from '../../renderer/probe.ts';
import { intercept } from '../../runtime/intercept.ts';
import { PageProblem } from '../../runtime/page-problem.ts';

const adapters = new WeakMap<GPUDevice, GPUAdapter>();
const unmetLimits = new WeakMap<GPUDevice, Record<string, number>>();
const losses = new WeakMap<GPUDevice, GPUDeviceLostInfo>();
const popErrorScope = globalThis.GPUDevice?.prototype.popErrorScope;
let probing = false;

export function watchDevices(): void {
  intercept(GPUAdapter.prototype, 'requestDevice', async (original, [descriptor], adapter) => {
    const timestamps: GPUFeatureName[] = adapter.features.has('timestamp-query') ? ['timestamp-query'] : [];
    const requiredFeatures = [...new Set([...(descriptor?.requiredFeatures ?? []), ...timestamps])];
    // An app asks for what its users' cards have. It gets what there is, and may well need no more.
    const [requiredLimits, offered] = [{ ...descriptor?.requiredLimits }, limitsOf(adapter.limits)];
    const unmet: Record<string, number> = {};
    for (const [name, asked = Number.NaN] of Object.entries(requiredLimits)) {
      if (!(name.startsWith('min') ? asked < offered[name] : asked > offered[name])) continue;
      [unmet[name], requiredLimits[name]] = [asked, offered[name]];
    }
    const device = await original({ ...descriptor, requiredFeatures, requiredLimits });
    unmetLimits.set(device, unmet);
    adapters.set(device, adapter);
    device.addEventListener('uncapturederror', (event) => validationErrors.add(event.error.message));
    void device.lost.then((info) => losses.set(device, info));
    return device;
  });
  // three creates pipelines inside error scopes and carries on without those that fail.
  intercept(GPUDevice.prototype, 'popErrorScope', async (original) => {
    const error = await original();
    if (error) validationErrors.add(error.message);
    return error;
  });
}

function limitsOf(limits: GPUSupportedLimits): Record<string, number> {
  const values: Record<string, number> = {};
  for (const name in limits) {
    const value = Reflect.get(limits, name);
    if (typeof value === 'number') values[name] = value;
  }
  return values;
}

/** The limits are the device's, which is what the scene runs under; the adapter may offer more. */
export function describeAdapter(device: GPUDevice): Environment['adapter'] {
  const info = adapters.get(device)?.info ?? device.adapterInfo;
  const { vendor, architecture, description } = info;
  const [features, limits] = [[...device.features].sort(), limitsOf(device.limits)];
  return {
    type: adapterTypeOf(info),
    vendor,
    architecture,
    description,
    features,
    limits,
    unmetLimits: unmetLimits.get(device),
  };
}

export function assertAlive(device: GPUDevice): void {
  const loss = losses.get(device);
  if (loss) throw new PageProblem('device-lost', `The GPU device was lost (${loss.reason}): ${loss.message}`);
}

/** Whether the WebGPU call in progress is a probe's own, and so no part of the scene's workload. */
export const isProbing = (): boolean => probing;

/** Runs a probe's own WebGPU calls unobserved. An error in them is ours, so it must never fail the scene. */
export async function probe<Result>(device: GPUDevice, work: () => Result): Promise<Awaited<Result>> {
  const wasProbing = probing;
  let result: Result;
  let scope: Promise<GPUError | null>;
  probing = true;
  device.pushErrorScope('validation');
  try {
    result = work();
  } finally {
    probing = wasProbing;
    scope = popErrorScope.call(device);
  }
  const [error, value] = await Promise.all([scope, result]);
  if (error) throw new PageProblem('unobservable', `A probe could not read this scene: ${error.message}`);
  return value;
}

/** A value made once for each device, since a scene may lose its device and start on another. */
export function perDevice<Value>(make: (device: GPUDevice) => Value): (device: GPUDevice) => Value {
  const values = new WeakMap<GPUDevice, Value>();
  return (device) => {
    if (!values.has(device)) values.set(device, make(device));
    return values.get(device) as Value;
  };
}
