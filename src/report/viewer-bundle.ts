import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { Marked, Renderer } from 'marked';

export interface ViewerBundle {
  script: string;
  style: string;
}

const FAULT_PAGES = new URL('../../docs/faults/', import.meta.url);

/** The report has the user's own pictures, and none of the manual but these pages. */
const markdown = new Marked({
  renderer: {
    image: () => '',
    table(token): string {
      return `<div class="table">${Renderer.prototype.table.call(this, token)}</div>`;
    },
    link({ href, tokens }): string {
      const text = this.parser.parseInline(tokens);
      const kind = /^(\w+)\.md/.exec(href)?.[1];
      return kind
        ? `<a href="#fault=${kind}">${text}</a>`
        : `${text} (<code>${posix.join('docs/faults', href)}</code>)`;
    },
  },
});

const faultPages = (): [kind: string, html: string][] =>
  readdirSync(FAULT_PAGES).map((file) => [
    file.replace('.md', ''),
    markdown.parse(readFileSync(new URL(file, FAULT_PAGES), 'utf8'), { async: false }),
  ]);

/** Bundles the viewer. The build calls this once and ships a module that returns the result in place of this one. */
export async function viewerBundle(): Promise<ViewerBundle> {
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL('../../src/report/viewer', import.meta.url)),
    entryPoints: ['main.ts', 'styles/index.css'],
    outdir: 'unwritten',
    write: false,
    bundle: true,
    minify: true,
    define: { FAULT_PAGES: JSON.stringify(faultPages()) },
  });
  const [script, style] = outputFiles.map(({ text }) => text);
  return { script, style };
}
