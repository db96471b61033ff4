import type { LimitProfile } from '../../model/config/profile.ts';
import type { Layout, ResourcesPart } from '../../model/evidence/resources.ts';
import type { LimitRow } from '../../model/result/details/resources.ts';

type Kind = Layout['bindings'][number]['kind'];

/** The most that a scene uses of something, and the pipeline or texture that uses it. */
interface Use {
  value: number;
  name: string;
}

interface Limit {
  /** WebGPU's name. */
  name: string;
  metric: string;
  noun: string;
  remedy: string;
  use(part: ResourcesPart): Use;
}

const worstLayout =
  (count: (layout: Layout) => number) =>
  ({ layouts }: ResourcesPart): Use =>
    layouts.reduce(
      (worst, layout) => (count(layout) > worst.value ? { value: count(layout), name: layout.pipeline } : worst),
      { value: 0, name: '' },
    );

/** `slots` is what a binding of each kind takes; WebGPU counts each shader stage apart. */
export const perStage = (
  slots: Partial<Record<Kind, number>>,
  within = ['vertex', 'fragment', 'compute'],
): Limit['use'] =>
  worstLayout(({ bindings }) =>
    Math.max(
      ...within.map((stage) =>
        bindings.reduce((total, { kind, stages }) => total + (stages.includes(stage) ? (slots[kind] ?? 0) : 0), 0),
      ),
    ),
  );

export const FEWER_MAPS = 'Use fewer cascades or shadow-casting lights.';

export const DEVICE_LIMITS: Limit[] = [
  {
    name: 'maxSampledTexturesPerShaderStage',
    metric: 'bind.sampledTextures',
    noun: 'sampled textures in one shader stage',
    remedy: FEWER_MAPS,
    use: perStage({ texture: 1, 'depth texture': 1, 'external texture': 4 }),
  },
  {
    name: 'maxSamplersPerShaderStage',
    metric: 'bind.samplers',
    noun: 'samplers in one shader stage',
    remedy: FEWER_MAPS,
    use: perStage({ sampler: 1, 'comparison sampler': 1, 'external texture': 1 }),
  },
  {
    name: 'maxStorageBuffersInVertexStage',
    metric: 'bind.vertexStorageBuffers',
    noun: 'storage buffers in a vertex shader',
    remedy: 'Read the data as a vertex attribute, with `toAttribute()`, or from a texture.',
    use: perStage({ 'storage buffer': 1 }, ['vertex']),
  },
  {
    name: 'maxBindingsPerBindGroup',
    metric: 'bind.bindingsPerGroup',
    noun: 'binding numbers in one bind group',
    remedy: FEWER_MAPS,
    use: worstLayout(({ bindings }) => Math.max(0, ...bindings.map(({ binding }) => binding + 1))),
  },
  {
    name: 'maxBindGroups',
    metric: 'bind.groups',
    noun: 'bind groups',
    remedy: "Move custom uniforms into three's render or object group.",
    use: worstLayout(({ groups }) => groups),
  },
  {
    name: 'maxTextureArrayLayers',
    metric: 'bind.arrayLayers',
    noun: 'array layers',
    remedy: 'Use fewer tiles or levels.',
    use: ({ mostLayers }) => mostLayers,
  },
  {
    name: 'maxTextureDimension2D',
    metric: 'bind.textureSize',
    noun: 'texels along a side',
    remedy: 'Make that texture smaller; for a shadow map, fit it more tightly or split it into cascades.',
    use: ({ longestSide }) => longestSide,
  },
];

export type LimitUse = LimitRow & Omit<Limit, 'use'> & { user: string };

/** Each limit is the device's or the profile's, whichever is smaller. One that neither names is left out. */
export function limitUses(
  part: ResourcesPart,
  device: Record<string, number>,
  profile: LimitProfile | null,
): LimitUse[] {
  return DEVICE_LIMITS.flatMap(({ use, ...about }) => {
    const promised = profile?.limits[about.name] ?? Number.POSITIVE_INFINITY;
    const limit = Math.min(promised, device[about.name] ?? Number.POSITIVE_INFINITY);
    const source = profile && promised === limit ? profile.name : 'adapter';
    const { value: used, name: user } = use(part);
    return Number.isFinite(limit) ? { ...about, used, user, limit, source } : [];
  });
}
