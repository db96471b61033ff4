import type { Pipeline } from '../../renderer/passes.ts';
import { intercept } from '../../runtime/intercept.ts';
import { isProbing } from './device.ts';

export interface BindGroupLayoutInfo {
  layout: GPUBindGroupLayout;
  entries: GPUBindGroupLayoutEntry[];
}

/** A render pipeline as it was asked for. three reuses its descriptor objects, so all of this is copied. */
export interface PipelineInfo extends Pipeline {
  label: string;
  vertexCode: string;
  fragmentCode: string;
  groups: BindGroupLayoutInfo[];
  vertexBuffers: (GPUVertexBufferLayout | null)[];
  primitive: GPUPrimitiveState;
  depthStencil?: GPUDepthStencilState;
}

const codes = new WeakMap<GPUShaderModule, string>();
const groupLayouts = new WeakMap<GPUBindGroupLayout, BindGroupLayoutInfo>();
const pipelineLayouts = new WeakMap<GPUPipelineLayout, BindGroupLayoutInfo[]>();
const pipelines = new WeakMap<GPURenderPipeline, PipelineInfo>();

export type PipelineLayout = Pick<PipelineInfo, 'label' | 'groups'>;

/** Of every compute pipeline that the page has made. */
export const computeLayouts: PipelineLayout[] = [];

const groupsOf = (layout: GPUPipelineDescriptorBase['layout']): BindGroupLayoutInfo[] =>
  layout === 'auto' ? [] : (pipelineLayouts.get(layout) ?? []);

function describe({
  label,
  vertex,
  fragment,
  layout,
  primitive,
  depthStencil,
}: GPURenderPipelineDescriptor): PipelineInfo {
  const [target] = fragment?.targets ?? [];
  const [vertexCode, fragmentCode] = [vertex, fragment].map((stage) => (stage && codes.get(stage.module)) ?? '');
  const topology = primitive?.topology ?? 'triangle-list';
  return {
    label: label ?? '',
    vertexCode,
    fragmentCode,
    topology: topology === 'triangle-list' || topology === 'triangle-strip' ? topology : 'other',
    writesDepth: depthStencil?.depthWriteEnabled === true,
    testsDepth: !['always', 'never'].includes(depthStencil?.depthCompare ?? 'always'),
    discards: /\bdiscard\s*;/.test(fragmentCode),
    isClipped:
      /\(\s*clip_distances\s*\)/.test(vertexCode) ||
      (/\bdiscard\s*;/.test(fragmentCode) && /clipping|distanceToPlane/i.test(fragmentCode)),
    groups: groupsOf(layout),
    vertexBuffers: structuredClone([...(vertex.buffers ?? [])]),
    primitive: { ...primitive },
    depthStencil: structuredClone(depthStencil ?? undefined),
    blends: Boolean(target?.blend),
    writesColour: Boolean(target) && target?.writeMask !== 0,
  };
}

export function watchPipelines(): void {
  const device = GPUDevice.prototype;
  intercept(device, 'createShaderModule', (original, [descriptor]) => {
    const module = original(descriptor);
    codes.set(module, descriptor.code);
    return module;
  });
  intercept(device, 'createBindGroupLayout', (original, [descriptor]) => {
    const layout = original(descriptor);
    groupLayouts.set(layout, { layout, entries: structuredClone([...descriptor.entries]) });
    return layout;
  });
  intercept(device, 'createPipelineLayout', (original, [descriptor]) => {
    const layout = original(descriptor);
    const groups = [...descriptor.bindGroupLayouts].flatMap((group) => (group && groupLayouts.get(group)) ?? []);
    pipelineLayouts.set(layout, groups);
    return layout;
  });
  intercept(device, 'createRenderPipeline', (original, [descriptor]) => {
    const pipeline = original(descriptor);
    pipelines.set(pipeline, describe(descriptor));
    return pipeline;
  });
  for (const method of ['createComputePipeline', 'createComputePipelineAsync'] as const) {
    intercept(device, method, (original, [descriptor]) => {
      if (!isProbing()) computeLayouts.push({ label: descriptor.label ?? '', groups: groupsOf(descriptor.layout) });
      return original(descriptor);
    });
  }
  intercept(device, 'createRenderPipelineAsync', async (original, [descriptor]) => {
    const info = describe(descriptor);
    const pipeline = await original(descriptor);
    pipelines.set(pipeline, info);
    return pipeline;
  });
}

export const pipelineInfo = (pipeline: GPURenderPipeline): PipelineInfo => pipelines.get(pipeline) as PipelineInfo;
