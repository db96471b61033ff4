import { type ContactPart, type ContactPlane, contactPartSchema } from '../../model/evidence/contact.ts';
import type { Finding, FindingKind } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import type { Check, CheckContext, CheckResult } from '../check.ts';

type Sighting = Omit<ContactPart['looks'][number], 'planes'> & ContactPlane;
type Fault = Pick<Finding, 'message' | 'hint' | 'object'> & { size: number };

const TITLES: Record<ContactPlane['kind'], string> = {
  silhouette: 'contact shadow',
  'light-map': 'accumulated shadow',
};

const REDRAW: Record<ContactPlane['kind'], string> = {
  silhouette: "Draw it in every frame in which something moves (drei's ContactShadows: leave out `frames`).",
  'light-map':
    "Draw it again after the change (drei's AccumulativeShadows: call `reset()`), or give what moves ContactShadows or a shadow map.",
};

function whyAbsent({ because, gapMetres }: NonNullable<ContactPlane['absent']>): string {
  return {
    'drawn before':
      'It was drawn before that object was in the scene. Put it inside the same `Suspense` as the model, or draw it again once that has loaded.',
    'out of range': `The object is ${formatAmount(gapMetres, 'm')} over the plane, further than the shadow's camera sees. Raise \`far\`, or move the plane up.`,
    covered: 'The floor lies over its plane. Raise the plane a little above the floor.',
    unknown:
      "Check its `opacity`, that its camera faces the object, and that its plane is not above the object's foot.",
  }[because];
}

/** Each gives the fault in one sighting, if it is there. `size` is a share of the picture. */
const RULES: Record<string, { kind: FindingKind; description: string; find(seen: Sighting): Fault | undefined }> = {
  'contact/missing': {
    kind: 'missing',
    description: 'A contact shadow shows nothing, though an object stands over it.',
    find: ({ absent, kind }) =>
      absent && {
        message: `${absent.caster} has no ${TITLES[kind]}.`,
        hint: whyAbsent(absent),
        object: absent.caster,
        size: 1,
      },
  },
  'contact/stale': {
    kind: 'stale',
    description: 'A contact shadow stays where its object was.',
    find: ({ stale, kind }) =>
      stale && {
        message: `${stale.caster} has left its ${TITLES[kind]} behind, on ${formatAmount(stale.area, 'ratio')} of the picture.`,
        hint: REDRAW[kind],
        object: stale.caster,
        size: stale.area,
      },
  },
  'contact/misplaced': {
    kind: 'detachment',
    description: 'A contact shadow does not lie under its object.',
    find: ({ stray }) =>
      stray && {
        message: `A contact shadow lies under nothing, on ${formatAmount(stray.area, 'ratio')} of the picture.`,
        hint: 'Give its camera the place and size of its plane. That camera looks up from below, so the plane must show its picture mirrored.',
        size: stray.area,
      },
  },
  'contact/cut': {
    kind: 'missing',
    description: "A contact shadow ends in a straight line at its plane's edge.",
    find: ({ cut, kind }) =>
      cut && {
        message: `The ${TITLES[kind]} is cut off by the edge of its plane, which is ${formatAmount(cut.sideMetres, 'm')} across.`,
        hint: "Make the plane larger (drei's `scale`), or centre it under the object.",
        size: cut.length,
      },
  },
};

const UNCHECKED = 'contact/unchecked';
const UNJUDGED: Record<NonNullable<ContactPlane['unjudged']>, string> = {
  'out of view': 'no view shows it',
  'nothing over it': 'nothing stands over it',
  'not drawn': 'an earlier check kept it from being drawn',
  gathering: 'it was still being gathered',
  'no shadow': 'it covers all of its plane',
};

function judge({ looks }: ContactPart, { waived, evidence }: CheckContext): CheckResult {
  const sightings = looks.flatMap(({ planes, ...look }) => planes.map((plane) => ({ ...look, ...plane })));
  const findings: Finding[] = [];
  const notes: string[] = [];
  for (const name of new Set(sightings.map((seen) => seen.name))) {
    const own = sightings.filter((seen) => seen.name === name);
    const judged = own.filter(({ unjudged }) => !unjudged);
    if (judged.length === 0)
      notes.push(
        `The ${TITLES[own[0].kind]} on ${name} was not judged: ${UNJUDGED[own[0].unjudged ?? 'out of view']}.`,
      );
    for (const [rule, { kind, find }] of Object.entries(RULES)) {
      const faults = judged.flatMap((seen) => {
        const fault = find(seen);
        return fault ? { seen, ...fault } : [];
      });
      // A shadow may fade in, or its object jump out of range.
      if (faults.length === 0 || (rule === 'contact/missing' && faults.length < judged.length)) continue;
      const { seen, size, ...fault } = faults.reduce((worst, each) => (each.size > worst.size ? each : worst));
      if (waived(rule, [fault.object, name])) continue;
      const { view, frame, picture } = seen;
      findings.push({
        rule,
        kind,
        verdict: 'fail',
        ...fault,
        receiver: name,
        view,
        frame,
        picture,
        size: { value: size, unit: 'ratio' },
      });
    }
  }
  if (sightings.every(({ unjudged }) => unjudged)) {
    const [message = 'The scene has no contact shadow.'] = notes;
    if (!evidence.skipped?.truth || waived(UNCHECKED, [])) return { skipped: message, notes };
    const hint =
      'The scene has no other shadow. Add a view that shows this one, or waive this rule once you have looked.';
    return { findings: [{ rule: UNCHECKED, kind: 'setup', verdict: 'inconclusive', message, hint }] };
  }
  const legend = [{ colour: '#ff0040', meaning: 'where a contact shadow is wrong' }];
  const pictures = looks.map(({ picture: file, view, frame }) => ({
    file,
    role: 'other' as const,
    group: file,
    caption: `Contact shadows in view "${view}", frame ${frame}`,
    legend,
  }));
  return { findings, notes, pictures };
}

export const contactCheck: Check<ContactPart> = {
  id: 'contact',
  description: "Judges shadows that are pictures on a plane, such as drei's ContactShadows and AccumulativeShadows.",
  schema: contactPartSchema,
  metrics: {},
  rules: {
    ...Object.fromEntries(Object.entries(RULES).map(([id, { kind, description }]) => [id, { kind, description }])),
    [UNCHECKED]: {
      kind: 'setup',
      description: "A scene's only shadows are contact shadows, and none could be judged.",
    },
  },
  judge,
};
