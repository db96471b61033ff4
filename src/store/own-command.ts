import { type Agent, getUserAgent, resolveCommand } from 'package-manager-detector';

/**
 * How to type a command of shadowcheck's under a package manager, by default the one that started this process.
 * It runs the project's own copy or fails: `npx` and `bun x` would install whatever the registry has under our name.
 */
export function ownCommand(words: string, agent: Agent = getUserAgent() ?? 'npm'): string {
  const local = resolveCommand(agent, /^(bun|yarn)/.test(agent) ? 'run' : 'execute-local', ['shadowcheck']);
  return [local?.command, ...(local?.args ?? []), words].join(' ');
}
