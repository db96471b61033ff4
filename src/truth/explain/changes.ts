import type { LightResult, NamedObject } from '../../model/evidence/truth.ts';
import { type Change, statementOf } from '../../model/result/change.ts';

export const round = (value: number): number => Number(value.toPrecision(2));

/** As `round`, but never towards zero, so that a bound still holds what it was fitted to. */
export function roundOutwards(value: number): number {
  const step = 10 ** (Math.floor(Math.log10(Math.abs(value))) - 1);
  return value === 0 ? 0 : round(Math.sign(value) * Math.ceil(Math.abs(value) / step - 1e-9) * step);
}

export const metres = (value: number): string => `${round(value)} m`;

const SIDES = ['FrontSide', 'BackSide', 'DoubleSide'];

/** What a light's properties are now. Evidence of the first release knows only the shadow camera's. */
export function propertiesOf({ box, range, settings }: LightResult): Record<string, Change['from'] | undefined> {
  return {
    ...Object.fromEntries(Object.entries(box).map(([side, value]) => [`shadow.camera.${side}`, value])),
    distance: range,
    angle: settings?.angle,
    'shadow.focus': settings?.focus,
    'shadow.bias': settings?.bias,
    'shadow.normalBias': settings?.normalBias,
    'shadow.autoUpdate': settings?.autoUpdate,
    'shadow.radius': settings?.radius,
    'shadow.mapSize.width': settings?.mapSize[0],
    'shadow.mapSize.height': settings?.mapSize[1],
    'shadow.shadowNode.mode': settings?.splitMode,
    'shadow.shadowNode.customSplitsCallback': settings?.splits?.map(round).join(', '),
    'shadow.camera.layers.mask': settings?.layersMask,
  };
}

export function onLight(light: LightResult, values: Record<string, Change['to']>, why: string): Change[] {
  const now = propertiesOf(light);
  return Object.entries(values)
    .map(([property, to]): Change => {
      const from = now[property] ?? (typeof to === 'boolean' ? !to : null);
      return { target: light.name, subject: 'light', path: light.settings?.path, property, from, to, why };
    })
    .filter(({ from, to }) => from !== to);
}

export function onObjects(objects: NamedObject[], property: string, to: Change['to'], why: string): Change[] {
  return objects.map(({ name, path, material }) => {
    const known: Record<string, Change['from'] | undefined> = {
      'material.shadowSide': SIDES[material?.shadowSide ?? -1] ?? null,
      'material.alphaTest': material?.alphaTest,
    };
    const from = typeof to === 'boolean' ? !to : to === null ? 'Node' : (known[property] ?? null);
    return { target: name, subject: 'object', path, property, from, to, why };
  });
}

export const onRenderer = (property: string, from: Change['from'], to: Change['to'], why: string): Change[] => [
  { target: 'renderer', subject: 'renderer', property, from, to, why },
];

const VARIABLES = { light: 'light', object: 'mesh', group: 'group', renderer: 'renderer', topology: 'topology' };

/** A sentence that spells the changes out as code, each once. */
export function spellOut(fix: Change[]): string {
  const statements = fix.map((change) =>
    statementOf(
      change,
      change.subject === 'object' && change.property === 'castShadow' ? 'caster' : VARIABLES[change.subject],
    ).replace(/\b\w+\.(?=shadow\.|material\.)/g, ''),
  );
  return `Set ${[...new Set(statements)].map((statement) => `\`${statement}\``).join(', ')}.`;
}
