/** The most that shadowcheck accepts. Each is far above real use, and is refused before a browser starts. */
export const LIMITS = {
  cases: 5000,
  frames: 100_000,
  warmupFrames: 1000,
  /** Along either side, after DPR: WebGPU's default limit on a texture. */
  pixels: 8192,
  modelBytes: 2 ** 30,
  configBytes: 2 ** 24,
  seconds: 7200,
  workers: 64,
} as const;
