const BOUND_TEXTURE = /@binding\(\s*(\d+)\s*\)\s*@group\(\s*(\d+)\s*\)\s*var\s+(\w+)\s*:\s*texture_(depth|\w+<f32>)/g;
const DEPTH_PARAMETER = /[(,]\s*(\w+)\s*:\s*texture_depth/g;
const TEXTURE_READ = /\btexture(?:Sample\w*|Gather\w*|Load)\s*\(\s*(\w+)/g;

/** The index just after the bracket that closes the first one at or after `from`. */
function endOfCall(code: string, from: number): number {
  let depth = 0;
  for (let at = from; at < code.length; at++) {
    if (code[at] === '(') depth++;
    if (code[at] === ')' && --depth === 0) return at + 1;
  }
  return code.length;
}

export interface BoundTexture {
  name: string;
  group: number;
  binding: number;
  isDepth: boolean;
}

/** The textures of a shader that could hold a map. */
export const boundTexturesOf = (code: string): BoundTexture[] =>
  [...code.matchAll(BOUND_TEXTURE)].map(([, binding, group, name, type]) => ({
    name,
    group: Number(group),
    binding: Number(binding),
    isDepth: type === 'depth',
  }));

/**
 * Multiplies every read of a texture in WGSL by a call that counts the read and returns 1. `factorFor` is given the
 * texture's place among `boundTexturesOf`, or null for a depth texture that a function takes as a parameter.
 */
export function countReads(code: string, factorFor: (place: number | null) => string): string {
  const factors = new Map([
    ...[...code.matchAll(DEPTH_PARAMETER)].map(([, name]) => [name, factorFor(null)] as const),
    ...boundTexturesOf(code).map(({ name }, place) => [name, factorFor(place)] as const),
  ]);
  const reads = [...code.matchAll(TEXTURE_READ)].filter(([, name]) => factors.has(name));
  // From the last, so that the places of earlier reads, and of those that enclose it, still hold.
  return reads.reduceRight((text, { index, 1: name }) => {
    const end = endOfCall(text, index);
    return `${text.slice(0, index)}(${text.slice(index, end)} * ${factors.get(name)})${text.slice(end)}`;
  }, code);
}
