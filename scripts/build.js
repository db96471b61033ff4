// Compiles the two entry points into dist/. Page code ships as source: it is bundled with each scene at run time.
import { execSync } from 'node:child_process';

const cwd = new URL('..', import.meta.url);
for (const project of ['tsconfig.node.json', 'tsconfig.shadows.json']) {
  execSync(`npx tsc -p ${project}`, { cwd, stdio: 'inherit' });
}
