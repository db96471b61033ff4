// What a presentation boundary adds to the physics yard's frame CPU time, as a ratio within one page.
//   node bench/presentation.js [--adapter hardware] [--size 96x54] [--frames 600]
import { parseArgs } from 'node:util';
import { createJiti } from 'jiti';
import { median, quantileSorted } from 'simple-statistics';
import { record } from './support/record.js';

const MAX_SHARE = 0.05;
/** Long enough for the JIT to have optimised both sides. */
const WARMUP_FRAMES = 600;

const { values: flags } = parseArgs({
  options: {
    adapter: { type: 'string', default: 'software' },
    size: { type: 'string', default: '96x54' },
    frames: { type: 'string', default: '600' },
  },
});
const [width, height] = flags.size.split('x').map(Number);
const frames = Number(flags.frames);

const { openBrowser } = await createJiti(import.meta.url).import('../test/support/node-browser.ts');
const browser = await openBrowser(new URL('scenes/binding-cost.js', import.meta.url), flags.adapter);
const { adapter, boundMs, unboundMs } = await browser
  .call(185, 'timeFrames', { frames, warmupFrames: Math.min(frames, WARMUP_FRAMES), width, height })
  .finally(browser.close);

const shares = boundMs.map((ms, frame) => 1 - unboundMs[frame] / ms).sort((a, b) => a - b);
// The ranks that hold the true median 95% of the time.
const reach = Math.min(0.98 / Math.sqrt(frames), 0.5);
const [low, share, high] = [0.5 - reach, 0.5, 0.5 + reach].map((rank) => quantileSorted(shares, rank));
const percent = (value) => `${(100 * value).toFixed(1)}%`;
const times = [unboundMs, boundMs].map((each) => `${median(each).toFixed(2)} ms`);
record(
  `${adapter} (${flags.adapter}), ${flags.size}`,
  ['Frame CPU, unbound', 'Bound', 'Share', '95% interval', 'Target'],
  [[...times, percent(share), `${percent(low)} to ${percent(high)}`, `under ${percent(MAX_SHARE)}`]],
);
if (share >= MAX_SHARE) process.exitCode = 1;
