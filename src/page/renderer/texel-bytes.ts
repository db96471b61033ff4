/** WebGPU leaves the size of `depth24plus` to the driver; every known one spends four bytes on it. */
const IRREGULAR: Record<string, number> = {
  stencil8: 1,
  depth16unorm: 2,
  depth24plus: 4,
  'depth24plus-stencil8': 4,
  depth32float: 4,
  'depth32float-stencil8': 5,
  rgb9e5ufloat: 4,
  rgb10a2uint: 4,
  rgb10a2unorm: 4,
  rg11b10ufloat: 4,
};

export function bytesPerTexel(format: string): number {
  const irregular = IRREGULAR[format];
  if (irregular) return irregular;
  const plain = /^(r|rg|rgba|bgra)(\d+)/.exec(format);
  if (plain) return (plain[1].length * Number(plain[2])) / 8;
  const astc = /^astc-(\d+)x(\d+)/.exec(format);
  if (astc) return 16 / (Number(astc[1]) * Number(astc[2]));
  return /^(bc[14]|etc2-rgb8|eac-r11)/.test(format) ? 0.5 : 1;
}
