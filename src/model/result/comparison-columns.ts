/** The measurements of a comparison, in order. */
export const COMPARISON_COLUMNS = [
  { metric: 'truth.errorRatio', title: 'Truth error' },
  { metric: 'shimmer.ratio', title: 'Shimmer' },
  { metric: 'shadow.draws.mean', title: 'Draws' },
  { metric: 'shadow.draws.max', title: 'Worst draws' },
  { metric: 'frame.cpu.mean', title: 'CPU' },
  { metric: 'frame.gpu.mean', title: 'GPU' },
  { metric: 'frame.cpu.max', title: 'Worst CPU' },
  { metric: 'frame.cpu.spikeShare', title: 'Spikes' },
  { metric: 'shadow.bytes', title: 'Bytes' },
  { metric: 'bind.sampledTextures', title: 'Textures' },
];

/** What a comparison records of each rival: those, the median frame, and the contact march's work. */
export const COMPARISON_METRICS = [
  ...COMPARISON_COLUMNS.map(({ metric }) => metric),
  'frame.cpu.p50',
  'frame.gpu.p50',
  'contact.draws.mean',
  'contact.bytes',
];

/** The measurements, and then the cost that ranks the rivals. */
export const comparisonColumns = ({ costMetric }: { costMetric: string }): typeof COMPARISON_COLUMNS => [
  ...COMPARISON_COLUMNS,
  { metric: costMetric, title: 'Cost' },
];
