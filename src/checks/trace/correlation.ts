import { mean } from 'simple-statistics';

const MAX_LAG = 1000;

/**
 * How many frames make one independent sample: the sum of the autocorrelations, up to the first pair of lags that is
 * not positive (Geyer's rule). Subtracting the sample's own mean shrinks that sum, which the last step makes good.
 */
export function correlationFrames(runs: number[][]): number {
  const centre = mean(runs.flat());
  const count = runs.flat().length;
  const covariance = (lag: number): number => {
    let total = 0;
    for (const run of runs)
      for (let at = lag; at < run.length; at++) total += (run[at] - centre) * (run[at - lag] - centre);
    return total;
  };
  const variance = covariance(0);
  if (variance < 1e-9) return 1;
  let frames = -1;
  let lag = 0;
  for (; lag < Math.min(MAX_LAG, count); lag += 2) {
    const pair = (covariance(lag) + covariance(lag + 1)) / variance;
    if (pair <= 0) break;
    frames += 2 * pair;
  }
  return Math.max(1, frames / Math.max(0.25, 1 - (2 * lag) / count));
}
