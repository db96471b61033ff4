import { GL } from './context.ts';

const IRREGULAR: Record<string, string> = {
  DEPTH_COMPONENT16: 'depth16unorm',
  DEPTH_COMPONENT24: 'depth24plus',
  DEPTH_COMPONENT32F: 'depth32float',
  DEPTH_STENCIL: 'depth24plus-stencil8',
  DEPTH24_STENCIL8: 'depth24plus-stencil8',
  DEPTH32F_STENCIL8: 'depth32float-stencil8',
  STENCIL_INDEX8: 'stencil8',
  SRGB8: 'rgba8unorm-srgb',
  SRGB8_ALPHA8: 'rgba8unorm-srgb',
  RGB9_E5: 'rgb9e5ufloat',
  RGB10_A2: 'rgb10a2unorm',
  R11F_G11F_B10F: 'rg11b10ufloat',
  RGBA: 'rgba8unorm',
  RGB: 'rgba8unorm',
};
const TYPES: Record<string, string> = { '': 'unorm', F: 'float', I: 'sint', UI: 'uint', _SNORM: 'snorm' };
/** The compressed formats, which belong to extensions, that spend four bits on a texel. Most others spend eight. */
const HALF_BYTE_FORMATS = [0x83f0, 0x83f1, 0x8c4c, 0x8c4d, 0x8d64, 0x8dbb, 0x9270, 0x9274, 0x9275, 0x8c00, 0x8c02];

const known = new Map<number, string>();

function lookUp(internalFormat: number): string {
  for (const name of Object.keys(GL).filter((key) => Reflect.get(GL, key) === internalFormat)) {
    if (name in IRREGULAR) return IRREGULAR[name];
    const [, channels, bits, type] = /^(R|RG|RGB|RGBA)(8|16|32)(|F|I|UI|_SNORM)$/.exec(name) ?? [];
    // Drivers pad three channels to four.
    if (channels) return `${channels === 'RGB' ? 'rgba' : channels.toLowerCase()}${bits}${TYPES[type]}`;
  }
  return `${HALF_BYTE_FORMATS.includes(internalFormat) ? 'bc1-like' : 'format'} 0x${internalFormat.toString(16)}`;
}

/** WebGPU's name for it, so that sizes and reports mean the same under every renderer. */
export function formatName(internalFormat: number): string {
  if (!known.has(internalFormat)) known.set(internalFormat, lookUp(internalFormat));
  return known.get(internalFormat) as string;
}
