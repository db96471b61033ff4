/** The measurements of a comparison, in order. */
export const COMPARISON_COLUMNS = [
  { metric: 'truth.errorRatio', title: 'Truth error' },
  { metric: 'shimmer.ratio', title: 'Shimmer' },
  { metric: 'shadow.draws.mean', title: 'Draws' },
  { metric: 'shadow.draws.max', title: 'Worst draws' },
  { metric: 'frame.cpu.p50', title: 'CPU' },
  { metric: 'frame.gpu.p50', title: 'GPU' },
  { metric: 'frame.cpu.max', title: 'Worst CPU' },
  { metric: 'shadow.bytes', title: 'Bytes' },
  { metric: 'bind.sampledTextures', title: 'Textures' },
];

/** Those, and then the cost that ranks the rivals. */
export const comparisonColumns = ({ costMetric }: { costMetric: string }): typeof COMPARISON_COLUMNS => [
  ...COMPARISON_COLUMNS,
  { metric: costMetric, title: 'Cost' },
];
