import type { FindingKind } from '../../model/result/finding.ts';

/** The invariants of a commit log. Breaking one fails the case, with no gate in between. */
export const INVARIANTS = {
  'cache/published-before-render': {
    kind: 'cache',
    description: 'A region was committed first and drawn afterwards.',
    hint: 'Keep the desired centre apart from the committed one, and publish it only after its depth pass.',
  },
  'cache/commit-without-pass': {
    kind: 'cache',
    description: 'The log claims content that no observed GPU pass drew.',
    hint: 'Emit cache/rendered right after each pass, with the region that it drew, and commit only such regions.',
  },
  'cache/pass-without-commit': {
    kind: 'cache',
    description: "A GPU pass drew into a cache's map, and the log has no commit for it in that frame.",
    hint: 'Follow every pass with cache/rendered, and with cache/committed in the same frame.',
  },
  'cache/off-grid': {
    kind: 'cache',
    description: 'A committed centre is not on the texel grid, so shadow edges will crawl.',
    hint: 'Snap the centre to whole texels in light space, against an anchor that does not move.',
  },
  'cache/stale-sampled': {
    kind: 'stale',
    description: 'Receivers sampled content that had changed since it was drawn.',
    hint: 'Redraw the swept bounds before the frame, or withdraw the level so that a coarser one takes over.',
  },
} as const satisfies Record<string, { kind: FindingKind; description: string; hint: string }>;

export interface LogViolation {
  rule: keyof typeof INVARIANTS;
  light: string;
  /** The map, as the timeline names it. */
  map: string;
  frame: number;
  /** Goes on from the map's name. */
  what: string;
  object?: string;
  /** The evidence allows an innocent reading too. */
  isInDoubt?: boolean;
}

/** A light's name without the `#id` that tells it from a namesake. */
export const bareName = (light: string): string => light.replace(/#\d+$/, '');
