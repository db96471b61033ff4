import { createHash } from 'node:crypto';
import type { Reporter } from './reporter.ts';
import { viewerBundle } from './viewer-bundle.ts';
import { headline } from './wording.ts';

/** The page may run its own script and show the pictures beside it. It can reach no network. */
const contentPolicy = (script: string): string =>
  [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    "img-src 'self' file: data:",
  ].join('; ');

/** One page that holds the viewer and the report. Users' text enters it only as JSON, in which no tag can open. */
export const htmlReporter: Reporter = {
  file: 'index.html',
  async render(report) {
    const { script, style } = await viewerBundle();
    return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy(script)}">
<title>${headline(report)} · shadowcheck</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
<noscript><h1>${headline(report)}</h1><p>This page needs JavaScript. The findings are also in summary.md.</p></noscript>
<script type="application/json" id="report">${JSON.stringify(report).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
  },
};
