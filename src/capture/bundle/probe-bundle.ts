import type { ProbeNeeds, ProbeOptions } from '../../model/protocol/probe.ts';
import { PROBES_SCRIPT } from '../own-bugs.ts';
import { shortcutsTaken } from '../shortcuts.ts';
import { probeCode } from './probe-code.ts';
import { topologiesLoader } from './topologies-bundle.ts';

/** The script that must run before any of a page's own. It leaves an app's inner frames alone. */
export async function probeScript(options: ProbeNeeds | ProbeOptions): Promise<string> {
  const plan = 'plan' in options ? options.plan : undefined;
  const isAppRival = plan?.source.kind === 'url' && plan.topologyPlan.kind !== 'as-authored';
  const declared = {
    probeOptions: `JSON.parse(${JSON.stringify(JSON.stringify(options))})`,
    shortcutsTaken: JSON.stringify(shortcutsTaken()),
    shadowSettings: plan?.shadowSettings,
    loadTopologies: isAppRival ? await topologiesLoader(plan.threePath) : undefined,
  };
  const declarations = Object.entries(declared).map(([name, value]) => `const ${name} = ${value};`);
  return `if (window === window.top) { ${declarations.join('\n')}\n${await probeCode()}}\n//# sourceURL=${PROBES_SCRIPT}`;
}
