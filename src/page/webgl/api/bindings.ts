import type { Layout } from '../../../model/evidence/resources.ts';
import type { TextureInfo } from '../../renderer/resources.ts';
import type { GlCommand, GlPipeline } from './passes.ts';
import type { Sampler } from './programs.ts';
import { textureInfo } from './resources.ts';

export function texturesOf({ uniforms, bindings }: GlCommand, { name, target }: Sampler): TextureInfo[] {
  const [units = 0] = uniforms.find((uniform) => uniform[0] === name)?.[2] ?? [];
  return ([units].flat() as number[]).flatMap((unit) => textureInfo(bindings.textures[unit * 4 + target]) ?? []);
}

export const texturesBoundBy = (command: GlCommand): TextureInfo[] =>
  command.pipeline.program.samplers.flatMap((sampler) => texturesOf(command, sampler));

/** WebGL does not say which stage reads a sampler. three reads only these in the vertex shader. */
const VERTEX_SAMPLER = /^(bone|batching\w*|morph\w*)Texture|^displacementMap/;

/** A texture unit is a texture and a sampler in one. */
export function describeLayout({ program: { label, samplers, blockNames } }: GlPipeline): Layout {
  const units = samplers.flatMap((sampler) => Array<Sampler>(sampler.count).fill(sampler));
  const bindings = units.flatMap(({ name, compares }, binding) => {
    const kinds = compares ? (['depth texture', 'comparison sampler'] as const) : (['texture', 'sampler'] as const);
    return kinds.map((kind) => ({
      group: 0,
      binding,
      kind,
      stages: [VERTEX_SAMPLER.test(name) ? 'vertex' : 'fragment'],
    }));
  });
  const blocks = blockNames.map((_, binding) => ({
    group: 0,
    binding,
    kind: 'uniform buffer' as const,
    stages: ['vertex', 'fragment'],
  }));
  return { pipeline: label, groups: 1, bindings: [...bindings, ...blocks] };
}
