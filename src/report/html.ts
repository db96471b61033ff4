import { createHash } from 'node:crypto';
import type { Report } from '../model/result/report.ts';
import type { Reporter } from './reporter.ts';
import { viewerBundle } from './viewer-bundle.ts';
import { headline } from './wording.ts';

/** The page may run its own script and show the pictures beside it. It can reach no network but a watch's own server. */
const contentPolicy = (script: string, isLive: boolean): string =>
  [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    "img-src 'self' file: data:",
    ...(isLive ? ["connect-src 'self'"] : []),
  ].join('; ');

/** Users' text enters the page only as JSON, in which no tag can open. */
const dataBlock = (id: string, data: unknown): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`;

/** One page that holds the viewer and the report. With a `liveVersion`, it asks its server for later ones. */
export async function reportPage(
  report: Report,
  _read: Parameters<Reporter['render']>[1],
  liveVersion?: number,
): Promise<string> {
  const { script, style } = await viewerBundle();
  return `<!doctype html>
<html lang="en"${liveVersion ? ` data-version="${liveVersion}"` : ''}>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy(script, liveVersion !== undefined)}">
<title>${headline(report)} · shadowcheck</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
<noscript><h1>${headline(report)}</h1><p>This page needs JavaScript. The findings are also in summary.md.</p></noscript>
${dataBlock('report', report)}
<script>${script}</script>
</html>
`;
}

export const htmlReporter: Reporter = { file: 'index.html', render: reportPage };
