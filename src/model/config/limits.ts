/** The most that shadowcheck accepts. Each is far above real use, and more is refused as wrong input. */
export const LIMITS = {
  cases: 5000,
  frames: 100_000,
  warmupFrames: 1000,
  /** Along either side, after DPR: WebGPU's default limit on a texture. */
  pixels: 8192,
  modelBytes: 2 ** 30,
  configBytes: 2 ** 24,
  /** Objects and arrays within each other. */
  configDepth: 100,
  /** Of a config's top-level `await`. */
  configSeconds: 60,
  quantities: 10_000,
  /** Formulas of which each names the next. */
  formulaChain: 200,
  modelInstances: 5_000_000,
  /** Nodes of which each is the child of the last. */
  modelDepth: 1000,
  /** From the origin. Shaders square lengths, and a 32-bit float ends at 3e38. */
  modelReach: 1e15,
  /** Unless `--max-memory` says otherwise. */
  sceneMemoryGiB: 4,
  seconds: 7200,
  workers: 64,
} as const;
