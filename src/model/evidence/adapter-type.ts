import type { AdapterType } from '../config/plan.ts';

export type AdapterInfo = { architecture: string; description: string; isFallbackAdapter?: boolean };

/** A rasteriser on the CPU may pose as a driver, and is then no fallback adapter. */
export const adapterTypeOf = ({ architecture, description, isFallbackAdapter }: AdapterInfo): AdapterType =>
  isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|warp|basic render/i.test(architecture + description)
    ? 'software'
    : 'hardware';
