// Makes a fresh clone ready for `npm start` and `npm test`: dependencies, the build and a browser.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const cwd = new URL('..', import.meta.url);
const run = (command) => execSync(command, { cwd, stdio: 'inherit' });

// `npm ci` runs the build itself, as the package's `prepare` script.
run(existsSync(new URL('node_modules/typescript', cwd)) ? 'node scripts/build.js' : 'npm ci --include=dev');

const { findBrowsers } = await import('../dist/capture/browser/find.js');
if (findBrowsers().length === 0) run('node bin/shadowcheck.js install-browser');
