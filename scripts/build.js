// Compiles the two entry points into dist/. The harness ships as source: it is bundled with each scene at run time.
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const cwd = new URL('..', import.meta.url);
for (const project of ['tsconfig.node.json', 'tsconfig.shadows.json']) {
  execSync(`npx tsc -p ${project}`, { cwd, stdio: 'inherit' });
}

// These are the same for every run, so each is bundled here, once, and replaces the module that makes it.
const BUNDLERS = { viewerBundle: 'dist/report/viewer-bundle.js', probeCode: 'dist/capture/bundle/probe-code.js' };
for (const [name, path] of Object.entries(BUNDLERS)) {
  const bundler = new URL(path, cwd);
  const bundle = await (await import(bundler))[name]();
  writeFileSync(bundler, `export const ${name} = async () => (${JSON.stringify(bundle)});\n`);
}

const { configJsonSchema } = await import(new URL('dist/model/config/schema.js', cwd));
writeFileSync(new URL('dist/config.schema.json', cwd), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
