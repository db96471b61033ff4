import type { TopologyKind, TopologyPlan } from '../../model/config/plan.ts';
import type { RanOn } from '../../model/config/renderers.ts';
import type { Quantities } from '../../model/result/quantity.ts';

const short = (value: number): number => Number(value.toPrecision(3));

const literal = (values: object): string =>
  `{ ${Object.entries(values)
    .flatMap(([name, value]) => (Number.isNaN(value) || value === undefined ? [] : `${name}: ${JSON.stringify(value)}`))
    .join(', ')} }`;

const EACH_FRAME = '// In each frame, before rendering:';

/** three.js code that gives `sun` a topology with the numbers that it was measured under. Absent for the scene's own. */
export function topologyCode(
  { kind, options }: TopologyPlan,
  numbers: Quantities,
  ranOn: RanOn = null,
): string | undefined {
  const number = (name: string): number => short(numbers[`topology.${name}`]?.value ?? Number.NaN);
  const isClassic = ranOn?.renderer === 'webgl';
  const [mapSize, distance, cascades] = [numbers['topology.mapSize']?.value, number('distance'), number('cascades')];
  const size = `sun.shadow.mapSize.setScalar(${mapSize});`;
  const biases = (prefix = ''): string[] =>
    ['normalBias', 'bias'].flatMap((name) =>
      Number.isNaN(number(prefix + name)) ? [] : `sun.shadow.${name} = ${number(prefix + name)};`,
    );
  const half = short((numbers['topology.texel']?.inputs?.width ?? Number.NaN) / 2);
  const fixedMap = [
    size,
    '// Aim the sun at the middle of the casters, and keep them between near and far.',
    `Object.assign(sun.shadow.camera, ${literal({ left: -half, right: half, bottom: -half, top: half })});`,
    ...biases(),
  ];
  const ownNode = (name: string, more: object): string[] => [
    `import { ${name} } from 'shadowcheck/shadows';`,
    `sun.shadow.shadowNode = new ${name}(sun, ${literal({ distance, mapSize, ...more, ...options })});`,
  ];
  // The last cascade is about twice as deep as it is long, and its light stands `lightMargin` before it.
  const lightFar = short(4 * distance);
  const cascadeBiases = Array.from({ length: cascades }, (_, index) => {
    const { value, inputs } = numbers[`topology.cascade${index}.bias`] ?? {};
    const bias = short(((value ?? 0) * (inputs?.span ?? lightFar)) / lightFar);
    return `Object.assign(csm.lights[${index}].shadow, ${literal({ normalBias: number(`cascade${index}.normalBias`), bias })});`;
  });
  const csmAddon = [
    "import { CSM } from 'three/addons/csm/CSM.js';",
    `const settings = ${literal({ cascades, shadowMapSize: mapSize, maxFar: distance, lightMargin: distance, lightFar })};`,
    'const csm = new CSM({ camera, parent: scene, ...settings });',
    ...cascadeBiases,
    'sun.visible = false;',
    '// For each lit material. This replaces its onBeforeCompile, so call your own from the new one.',
    'csm.setupMaterial(material);',
    EACH_FRAME,
    'csm.lightDirection.subVectors(sun.target.position, sun.position).normalize();',
    'for (const light of csm.lights) Object.assign(light, { color: sun.color, intensity: sun.intensity });',
    'csm.update(); // and csm.updateFrustums() after a resize',
  ];
  const registration =
    ranOn?.three === '186'
      ? 'renderer.library.addLight(SunLightNode, SunLight);'
      : 'SunLight.registerNode(SunLightNode);';
  const lines: Partial<Record<TopologyKind, string[]>> = {
    single: fixedMap,
    follow: [
      "import { followShadow } from 'shadowcheck/follow';",
      size,
      ...biases(),
      EACH_FRAME,
      `followShadow(sun, camera, ${literal({ distance })});`,
    ],
    tile: [
      "import { TileShadowNode } from 'three/addons/tsl/shadows/TileShadowNode.js';",
      ...fixedMap,
      `sun.shadow.shadowNode = new TileShadowNode(sun, ${literal({ tilesX: number('tiles'), tilesY: number('tiles') })});`,
    ],
    csm: isClassic
      ? csmAddon
      : [
          "import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';",
          size,
          ...biases('cascade1.'),
          `sun.shadow.camera.far = ${lightFar};`,
          `sun.shadow.shadowNode = new CSMShadowNode(sun, ${literal({ cascades, maxFar: distance, lightMargin: distance })});`,
        ],
    sun: [
      "import { SunLight } from 'three/addons/lights/SunLight.js';",
      ...(isClassic ? [] : ["import { SunLightNode } from 'three/addons/lights/SunLightNode.js';", registration]),
      '// In place of the DirectionalLight. It has no target, and shines from its position towards the origin.',
      'const sun = new SunLight(color, intensity);',
      'sun.castShadow = true;',
      size,
      `sun.shadow.camera.far = ${short(distance / 0.9)}; // the last tenth fades out`,
      ...biases('cascade0.'),
    ],
    clipmap: ownNode('ClipmapShadowNode', { levels: number('levels') }),
    'cascade-atlas': ownNode('CascadeAtlasShadowNode', { cascades }),
  };
  return lines[kind]?.join('\n');
}
