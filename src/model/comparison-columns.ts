/** The columns of a comparison, in order. */
export const COMPARISON_COLUMNS = [
  { metric: 'truth.errorRatio', title: 'Truth error', side: 'quality' },
  { metric: 'shimmer.ratio', title: 'Shimmer', side: 'quality' },
  { metric: 'shadow.draws.mean', title: 'Draws', side: 'cost' },
  { metric: 'shadow.draws.max', title: 'Worst draws', side: 'cost' },
  { metric: 'frame.cpu.p50', title: 'CPU', side: 'cost' },
  { metric: 'frame.gpu.p50', title: 'GPU', side: 'cost' },
  { metric: 'frame.cpu.max', title: 'Worst CPU', side: 'cost' },
  { metric: 'shadow.bytes', title: 'Bytes', side: 'cost' },
  { metric: 'bind.sampledTextures', title: 'Textures', side: 'cost' },
] as const;
