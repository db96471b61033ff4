import { kindsWith } from '../../model/config/plan.ts';
import type { Cause, Fault, LightResult } from '../../model/evidence/truth.ts';
import type { Change } from '../../model/result/change.ts';
import type { Adviser, Diagnosed } from './adviser.ts';
import { metres, round, spellOut } from './changes.ts';
import { MAP_ADVISERS } from './map-advice.ts';
import { OBJECT_ADVISERS } from './object-advice.ts';
import { amendedForWebGl } from './webgl-advice.ts';

const ADVISERS: Record<Cause, Adviser> = { ...MAP_ADVISERS, ...OBJECT_ADVISERS };

/** The nodes of `shadowcheck/shadows` take their sizes and biases as options, and ignore the light's. */
const OWN_NODES: string[] = [...kindsWith('cached'), 'cached-spot', 'cached-point'];

function forOwnNode({ cause, map, texelMetres, supportTexels }: Fault): string {
  const remedy =
    cause === 'acne/bias'
      ? "Raise the node's bias options"
      : cause.startsWith('detachment')
        ? "Lower the node's bias options"
        : 'Give the node larger maps, or a shorter distance';
  return `Texels of ${map} are ${metres(texelMetres)}, which asks for a bias of about ${metres(round(texelMetres * supportTexels))} along the normal. ${remedy}.`;
}

/** The hint is the reason, then the fix as code. */
export function advise(fault: Diagnosed, light: LightResult): { problem: string; hint: string; fix?: Change[] } {
  const advice = ADVISERS[fault.cause](fault, light);
  const {
    problem,
    reason,
    fix = [],
  } = light.settings?.renderer === 'webgl' ? amendedForWebGl(advice, fault, light) : advice;
  if (OWN_NODES.includes(light.topology) && /^(acne.bias|detachment|coarse|missing.*joint)/.test(fault.cause))
    return { problem, hint: forOwnNode(fault) };
  return fix.length > 0 ? { problem, hint: `${reason} ${spellOut(fix)}`, fix } : { problem, hint: reason };
}
