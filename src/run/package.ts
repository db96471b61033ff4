import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A path in the installed package. `src/cli` and `dist/cli` lie at the same depth. */
export const packagePath = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const VERSION: string = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version;
