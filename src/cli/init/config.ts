import type { AppStep } from '../../model/config/plan.ts';

// The config that `init` writes.

const GODOT = 'at the 8 bytes a texel that three takes before r188';

/** Starting points from others' published advice. We have measured none of these devices, so none has a time. */
export const DEVICE_BUDGETS = {
  'low-end-phone': {
    profile: 'compatibility',
    draws: [200, "PlayCanvas's optimization guidelines: 100 to 200 draws on a low-end phone"],
    bytes: ['32 MiB', `Godot's default sun map on phones, 2048 x 2048, ${GODOT}`],
  },
  'mid-range-phone': {
    profile: 'default',
    draws: [500, "Arm's GPU best practices: under 500 draws with OpenGL ES"],
    bytes: ['64 MiB', `Godot's default sun map and lamp atlas on phones, 2048 x 2048 each, ${GODOT}`],
  },
  laptop: {
    profile: 'default',
    draws: [1000, "React Three Fiber's guide to scaling performance: 1000 draws at the very most"],
    bytes: ['256 MiB', `Godot's default sun map and lamp atlas on desktops, 4096 x 4096 each, ${GODOT}`],
  },
} as const;
export type Device = keyof typeof DEVICE_BUDGETS;

const gate = (metric: string, [max, why]: readonly [number | string, string]): string =>
  `gated('${metric}', { max: ${typeof max === 'number' ? max : `'${max}'`}, why: ${JSON.stringify(why)} }),`;

function gatesFor(device?: Device): string[] {
  if (!device) return ["gated('shadow.bytes', { max: '256 MiB', why: 'a starting allowance; set your own' }),"];
  const { draws, bytes } = DEVICE_BUDGETS[device];
  return [
    `// A starting point for a ${device.replace(/-phone/, ' phone')}. Only the device itself can say how fast it is.`,
    gate('frame.draws.mean', draws),
    gate('shadow.draws.mean', [draws[0] / 2, 'half of those draws: as many for shadows as for the picture']),
    gate('shadow.bytes', bytes),
  ];
}

export function sceneLine(name: string, source: string, webServer?: string | null, flagged: AppStep[] = []): string {
  const server = webServer ? `, webServer: ${JSON.stringify(webServer)}` : '';
  const steps = flagged
    .flatMap(Object.entries)
    .map(([key, value]) => `{ ${key}: ${JSON.stringify(value)} }`)
    .join(', ');
  return `    ${JSON.stringify(name)}: { source: ${JSON.stringify(source)}${server}${steps && `, steps: [${steps}]`} },`;
}

export const configText = (
  sceneLines: string[],
  device?: Device,
): string => `import { authored, defineConfig, gated, measured } from 'shadowcheck';

export default defineConfig({
  target: { width: authored(640), height: authored(360) },${device ? `\n  profile: '${DEVICE_BUDGETS[device].profile}',` : ''}
  scenes: {
    // A source is a .glb or .gltf file, a scene module, or the URL of a running app.
${sceneLines.join('\n')}
  },
  // These add to the built-in gates, which \`shadowcheck list metrics\` shows.
  budgets: [
    ${gatesFor(device).join('\n    ')}
    measured('shadow.draws.mean', { tolerance: '5%', why: 'no silent growth' }),
  ],
});
`;

/** The lines to add to a config that exists. */
export const budgetLines = (device: Device): string =>
  [
    `profile: '${DEVICE_BUDGETS[device].profile}',`,
    'budgets: [',
    ...gatesFor(device).map((line) => `  ${line}`),
    '],',
  ].join('\n');
