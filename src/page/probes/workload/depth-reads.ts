const DEPTH_TEXTURE = /(\w+)\s*:\s*texture_depth/g;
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

/** Multiplies every read of a depth texture in WGSL by `factor`: a call that counts the read and returns 1. */
export function countDepthReads(code: string, factor: string): string {
  const depthTextures = new Set([...code.matchAll(DEPTH_TEXTURE)].map(([, name]) => name));
  const reads = [...code.matchAll(TEXTURE_READ)].filter(([, name]) => depthTextures.has(name));
  // From the last, so that the places of earlier reads, and of those that enclose it, still hold.
  return reads.reduceRight((text, { index }) => {
    const end = endOfCall(text, index);
    return `${text.slice(0, index)}(${text.slice(index, end)} * ${factor})${text.slice(end)}`;
  }, code);
}
