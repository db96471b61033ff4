import type { AppliedTopology } from './topology.ts';

/** The scene's own shadows. The filter and the depth convention are all that a plan can change. */
export function applyAsAuthored(): AppliedTopology {
  return {};
}
