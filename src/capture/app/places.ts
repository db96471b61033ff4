const FRAME = /https?:\/\/[^/\s]+(\/[^\s?)]*?)(?:\?[^\s)]*?)?(:\d+:\d+)/g;
export const LIBRARY = /\/node_modules\/|\/three(\.\w+)*\.js$/;

/** Turns a stack into `/path:line:column` places in the app's own scripts, innermost first. */
export function placesIn(stack: string): string[] {
  const frames = [...stack.matchAll(FRAME)];
  const own = frames.filter(([, path]) => !LIBRARY.test(path));
  // The probes take such a stack where three allocates. In a bundle that holds three, its frames look like the app's.
  if (stack.startsWith('Error\n') && own.length === frames.length) return [];
  return own.map(([, path, position]) => path + position);
}
