import type { LightResult } from '../../model/evidence/truth.ts';
import { type Change, statementOf } from '../../model/result/change.ts';
import type { Advice, Diagnosed, Values } from './cause.ts';

type Target = Pick<Change, 'target' | 'subject' | 'path' | 'descendants'>;
type Properties = Record<string, Change['from'] | undefined>;

export const round = (value: number): number => Number(value.toPrecision(2));

/** As `round`, but never towards zero, so that a bound still holds what it was fitted to. */
export function roundOutwards(value: number): number {
  const step = 10 ** (Math.floor(Math.log10(Math.abs(value))) - 1);
  return value === 0 ? 0 : round(Math.sign(value) * Math.ceil(Math.abs(value) / step - 1e-9) * step);
}

export const metres = (value: number): string => `${round(value)} m`;

const SIDES = ['FrontSide', 'BackSide', 'DoubleSide'];

export const scaleValues = (scale: number[]): Values =>
  Object.fromEntries(scale.map((value, axis) => [`scale.${'xyz'[axis]}`, value]));

export const boxProperties = (box: Partial<LightResult['box']>): Record<string, number> =>
  Object.fromEntries(Object.entries(box).map(([side, value]) => [`shadow.camera.${side}`, value]));

/** What a light's properties are now. Evidence of the first release knows only the shadow camera's. */
export function propertiesOf({ box, range, settings }: LightResult): Properties {
  return {
    ...boxProperties(box),
    distance: range,
    angle: settings?.angle,
    decay: settings?.decay,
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

function changesOn(target: Target, now: Properties, values: Values = {}, why: string): Change[] {
  return Object.entries(values).flatMap(([property, to]) => {
    const from = now[property] ?? (typeof to === 'boolean' ? !to : to === null ? 'Node' : null);
    return from === to ? [] : { ...target, property, from, to, why };
  });
}

export const onLight = (light: LightResult, values: Values | undefined, why: string): Change[] =>
  changesOn({ target: light.name, subject: 'light', path: light.settings?.path }, propertiesOf(light), values, why);

export const onRenderer = (values: Values | undefined, why: string): Change[] =>
  changesOn({ target: 'renderer', subject: 'renderer' }, { 'shadowMap.type': 'VSMShadowMap' }, values, why);

/** The advice's values as changes, without those that are set already. */
export function changesOf(advice: Advice, fault: Diagnosed, light: LightResult): Change[] {
  // It ends up as a comment in the user's code, where the alternatives that follow would mislead.
  const [why] = (advice.reason ?? '').split(/(?<=\.) /);
  const onObjects = (['objects', 'groups', 'receivers'] as const).flatMap((part) =>
    fault[part].flatMap(({ name, path, material, scale = [] }) => {
      const target: Target = { target: name, subject: part === 'groups' ? 'group' : 'object', path };
      if (part === 'groups' && !advice.groups?.clipShadows) target.descendants = true;
      const now = { ...scaleValues(scale), 'material.shadowSide': SIDES[material?.shadowSide ?? -1] };
      return changesOn(target, { ...now, 'material.alphaTest': material?.alphaTest }, advice[part], why);
    }),
  );
  return [...onRenderer(advice.renderer, why), ...onObjects, ...onLight(light, advice.light, why)];
}

/** A sentence that spells the changes out as code, each once. Nothing has rendered them, so it only suggests. */
export function spellOut(fix: Change[]): string {
  const statements = fix.map((change) => {
    const mesh = change.property === 'castShadow' ? 'caster' : 'mesh';
    return statementOf(change, change.subject === 'object' ? mesh : change.subject);
  });
  return `Try ${[...new Set(statements)].map((code) => `\`${code}\``).join(', ')}.`.replace(
    /\b\w+\.(?=shadow\.|material\.)/g,
    '',
  );
}
