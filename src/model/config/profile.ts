/** The device limits that a product promises to fit, by their WebGPU names. They replace the adapter's own. */
export interface LimitProfile {
  name: string;
  limits: Record<string, number>;
}

const DEFAULT_LIMITS = {
  maxBindGroups: 4,
  maxBindingsPerBindGroup: 1000,
  maxSampledTexturesPerShaderStage: 16,
  maxSamplersPerShaderStage: 16,
  maxStorageBuffersInVertexStage: 8,
  maxTextureArrayLayers: 256,
  maxTextureDimension2D: 8192,
};

/** What the WebGPU specification guarantees on every device, and on one in compatibility mode. */
export const PROFILES = {
  default: DEFAULT_LIMITS,
  compatibility: { ...DEFAULT_LIMITS, maxStorageBuffersInVertexStage: 0, maxTextureDimension2D: 4096 },
};

export const PROFILE_NAMES = ['default', 'compatibility'] as const;
export const PROFILE_LIMITS = Object.keys(DEFAULT_LIMITS);
