// Compiles the two entry points into dist/. Page code ships as source: it is bundled with each scene at run time.
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const cwd = new URL('..', import.meta.url);
for (const project of ['tsconfig.node.json', 'tsconfig.shadows.json']) {
  execSync(`npx tsc -p ${project}`, { cwd, stdio: 'inherit' });
}

// The report's viewer is bundled here, once, so that writing a report never waits for a bundler.
const bundler = new URL('dist/report/viewer-bundle.js', cwd);
const viewer = await (await import(bundler)).viewerBundle();
writeFileSync(bundler, `export const viewerBundle = async () => (${JSON.stringify(viewer)});\n`);

const { configJsonSchema } = await import(new URL('dist/model/config/schema.js', cwd));
writeFileSync(new URL('dist/config.schema.json', cwd), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
