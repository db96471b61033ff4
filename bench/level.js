// Whole frames of an exported level, with each shadow technique, on WebGPU and on the WebGL 2 fallback. Build first.
// node bench/level.js --adapter hardware [--size 1920x1080] [--frames 150]
import { parseArgs } from 'node:util';
import { mean, quantile, sum } from 'simple-statistics';
import { openPages } from './support/pages.js';
import { describeMachine, record } from './support/record.js';

const { values } = parseArgs({
  options: {
    adapter: { type: 'string', default: 'software' },
    size: { type: 'string', default: '1920x1080' },
    frames: { type: 'string', default: '150' },
    browser: { type: 'string' },
  },
});
const [width, height] = values.size.split('x').map(Number);
const FIRST_FRAMES = 10;
const KINDS = {
  none: 'No shadows',
  csm: '`CSMShadowNode`',
  sun: '`SunLight`',
  clipmap: '`ClipmapShadowNode`',
  atlas: '`CascadeAtlasShadowNode`',
};

const pages = await openPages(new URL('level/page.js', import.meta.url), values, 'three-r188');
const rows = [];
try {
  for (const [backend, forceWebGL] of Object.entries({ WebGPU: false, 'WebGL 2': true })) {
    const worst = {};
    for (const [kind, name] of Object.entries(KINDS)) {
      const frames = FIRST_FRAMES + Number(values.frames);
      const times = (await pages.call('frameTimes', { kind, frames, width, height, forceWebGL })).map(
        (it) => it.wallMs,
      );
      const first = times.splice(0, FIRST_FRAMES);
      worst[kind] = quantile(times, 0.99);
      const share = (worst[kind] - worst.none) / (worst.csm - worst.none);
      const added = kind === 'none' ? '' : `${share.toFixed(2)}x`;
      rows.push([backend, name, mean(times).toFixed(1), worst[kind].toFixed(1), added, sum(first).toFixed(0)]);
      console.error(rows.at(-1).join(' | '));
    }
  }
  const { description, three } = await pages.call('environment');
  const machine = { adapter: { description, type: values.adapter }, width, height, three, browser: pages.browser };
  const header = ['', 'Shadows', 'Mean, ms', '99th percentile, ms', 'Added, against CSM', 'First ten frames, ms'];
  record(describeMachine(machine), header, rows);
} finally {
  await pages.close();
}
