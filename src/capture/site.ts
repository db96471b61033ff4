import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Page } from 'puppeteer-core';
import type { CasePlan } from '../model/config/plan.ts';
import { messageOf } from '../model/errors.ts';
import type { Problem } from '../model/evidence/case.ts';
import { assertReadable, shownPath } from '../store/input-file.ts';
import { stackLocator } from './bundle/locate.ts';
import { projectFolderOf } from './bundle/packages.ts';
import { bundleScene, type FileSource, type SceneBundle } from './bundle/scene-bundle.ts';
import type { PageDriver, PageEvents } from './driver.ts';
import { relayRequests } from './relay.ts';
import { type Site, serveScene, urlOfFile } from './server.ts';

/** Where a case's pages come from: our own server for a file, or the user's for an app. */
export interface PageSource
  extends Pick<PageDriver, 'locate' | 'locateSource' | 'parcels' | 'failsOnUncaught' | 'absentFiles' | 'close'> {
  /** Navigates a page that has the probes, and prepares it until its stage can open. */
  load(page: Page, events: PageEvents, lastBeatMs: () => number, closed: AbortSignal): Promise<void>;
  /** What it means for the case that this request failed, if anything. */
  failedRequest(url: string): Problem | null;
}

function unloadable(url: string, file: string | undefined): Problem {
  const problem = (message: string, hint: string): Problem => ({ kind: 'scene', message, hint });
  if (!file) return problem(`The scene asks for ${url}, which could not be loaded.`, 'Keep a copy beside the scene.');
  try {
    assertReadable(file);
  } catch (error) {
    return problem(`The scene asks for a file, but ${messageOf(error)}`, 'Restore the file, or correct its path.');
  }
  return problem(
    `The scene asks for ${shownPath(file)}, which is not served.`,
    'Files are served from the folder of the scene and that of its package.json, never dotfiles. Move it there.',
  );
}

/** Where the page lies, and what its URLs name. */
function layOut({ path }: FileSource, { scripts, assets, threeFolder, vite }: SceneBundle): Site {
  const folder = dirname(path);
  const project = projectFolderOf(path) ?? folder;
  const addons = join(threeFolder, 'examples/jsm');
  // A model names its textures and buffers by paths beside itself.
  const assetRoots = assets.map((asset) => (/\.(gltf|glb|obj|mtl|fbx)$/i.test(asset) ? dirname(asset) : asset));
  const base = vite?.base ?? '/';
  const emitted = Object.entries(vite?.assets ?? {}).map(([name, content]) => [base + name, content]);
  // Vite's page lies at its base, and so the scene's own folder is the last place to look.
  const mounted = vite ? [vite.publicDir, vite.root, folder].filter(Boolean) : [join(project, 'public'), project];
  return {
    built: { ...Object.fromEntries(emitted), ...scripts },
    pageBase: vite && path in vite.entries ? base : urlOfFile(join(folder, sep)),
    roots: [folder, project, addons, ...mounted, ...assetRoots],
    mounts: [['/three/examples/jsm/', addons], ...mounted.map((each): [string, string] => [base, each])],
  };
}

/** `onFile` hears of each file that is bundled or served, before it is read. */
export async function serveFile(
  plan: CasePlan,
  source: FileSource,
  onFile?: (file: string) => void,
): Promise<PageSource> {
  const bundle = await bundleScene(plan, source, onFile);
  // A module may look for a file and do without it. A model needs all that it names.
  const mayDoWithout = source.kind === 'module';
  const absentFiles = new Set<string>();
  const server = await serveScene({
    ...layOut(source, bundle),
    onAbsent(file) {
      if (mayDoWithout) absentFiles.add(file);
    },
    admit(file) {
      onFile?.(file);
      assertReadable(file);
    },
  });
  return {
    async load(page, events) {
      const isRemote = page.browser().process() === null;
      if (isRemote) await relayRequests(page, server.pageUrl, events.broke, { cookie: server.cookie });
      await page.goto(server.pageUrl, { timeout: 0 });
    },
    locate: stackLocator(bundle),
    failedRequest(url) {
      const file = server.fileOf(url);
      return mayDoWithout && file && !existsSync(file) ? null : unloadable(url, file);
    },
    absentFiles,
    parcels: server.parcels,
    failsOnUncaught: true,
    close: server.close,
  };
}
