import type { CasePlan } from '../../model/config/plan.ts';
import type { Quantities } from '../../model/result/quantity.ts';

const short = (value: number): number => Number(value.toPrecision(3));

/** three.js code that gives `sun` a topology with the numbers that it was measured under. Absent for the scene's own. */
export function topologyCode({ kind, options }: CasePlan['topologyPlan'], numbers: Quantities): string | undefined {
  const number = (name: string): number => short(numbers[`topology.${name}`]?.value ?? Number.NaN);
  const mapSize = numbers['topology.mapSize']?.value;
  const size = `sun.shadow.mapSize.setScalar(${mapSize});`;
  const biases = (prefix = ''): string[] =>
    ['normalBias', 'bias'].flatMap((name) =>
      Number.isNaN(number(prefix + name)) ? [] : `sun.shadow.${name} = ${number(prefix + name)};`,
    );
  const known = (values: object): string =>
    `{ ${Object.entries(values)
      .flatMap(([name, value]) =>
        Number.isNaN(value) || value === undefined ? [] : `${name}: ${JSON.stringify(value)}`,
      )
      .join(', ')} }`;
  const frustum = (width: number): string[] => [
    '// Aim the sun at the middle of the casters, and keep them between near and far.',
    `Object.assign(sun.shadow.camera, ${known({ left: short(-width / 2), right: short(width / 2), bottom: short(-width / 2), top: short(width / 2) })});`,
  ];
  const width = numbers['topology.texel']?.inputs?.width ?? Number.NaN;
  const ownNode = (name: string, more: object): string[] => [
    `import { ${name} } from 'shadowcheck/shadows';`,
    `sun.shadow.shadowNode = new ${name}(sun, ${known({ distance: number('distance'), mapSize, ...more, ...options })});`,
  ];
  const lines: Partial<Record<typeof kind, string[]>> = {
    single: [size, ...frustum(width), ...biases()],
    tile: [
      "import { TileShadowNode } from 'three/addons/tsl/shadows/TileShadowNode.js';",
      size,
      ...frustum(width),
      ...biases(),
      `sun.shadow.shadowNode = new TileShadowNode(sun, ${known({ tilesX: number('tiles'), tilesY: number('tiles') })});`,
    ],
    csm: [
      "import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';",
      size,
      ...biases('cascade1.'),
      `sun.shadow.camera.far = ${short(3 * number('distance'))};`,
      `sun.shadow.shadowNode = new CSMShadowNode(sun, ${known({ cascades: number('cascades'), maxFar: number('distance'), lightMargin: number('distance') })});`,
    ],
    sun: [
      "// Replace the DirectionalLight with three's SunLight (r186 and later), then:",
      size,
      `sun.shadow.camera.far = ${number('distance')};`,
      ...biases(),
    ],
    clipmap: ownNode('ClipmapShadowNode', { levels: number('levels') }),
    'cascade-atlas': ownNode('CascadeAtlasShadowNode', { cascades: number('cascades') }),
  };
  return lines[kind]?.join('\n');
}
