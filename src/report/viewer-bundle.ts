import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export interface ViewerBundle {
  script: string;
  style: string;
}

/** Bundles the viewer. The build calls this once and ships a module that returns the result in place of this one. */
export async function viewerBundle(): Promise<ViewerBundle> {
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL('../../src/report/viewer', import.meta.url)),
    entryPoints: ['main.ts', 'styles/index.css'],
    outdir: 'unwritten',
    write: false,
    bundle: true,
    minify: true,
  });
  const [script, style] = outputFiles.map(({ text }) => text);
  return { script, style };
}
