import { dirname, join } from 'node:path';
import type { Page } from 'puppeteer-core';
import type { CasePlan } from '../model/config/plan.ts';
import { messageOf } from '../model/errors.ts';
import type { Problem } from '../model/evidence/case.ts';
import { assertReadable, shownPath } from '../store/input-file.ts';
import { stackLocator } from './bundle/locate.ts';
import { projectFolderOf } from './bundle/packages.ts';
import { bundleScene, type FileSource } from './bundle/scene-bundle.ts';
import type { PageDriver, PageEvents } from './driver.ts';
import { relayRequests } from './relay.ts';
import { serveScene } from './server.ts';

/** Where a case's pages come from: our own server for a file, or the user's for an app. */
export interface PageSource extends Pick<PageDriver, 'locate' | 'failsOnUncaught' | 'close'> {
  /** Navigates a page that has the probes, and prepares it until its stage can open. */
  load(page: Page, events: PageEvents): Promise<void>;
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

/** `onFile` hears of each file that is bundled or served, before it is read. */
export async function serveFile(
  plan: CasePlan,
  source: FileSource,
  onFile?: (file: string) => void,
): Promise<PageSource> {
  const bundle = await bundleScene(plan, source, onFile);
  const pageFolder = dirname(source.path);
  const project = projectFolderOf(source.path) ?? pageFolder;
  const addons = join(bundle.threeFolder, 'examples/jsm');
  // A model names its textures and buffers by paths beside itself.
  const assetRoots = bundle.assets.map((asset) => (/\.(gltf|glb|obj|mtl|fbx)$/i.test(asset) ? dirname(asset) : asset));
  const server = await serveScene({
    scripts: bundle.scripts,
    pageFolder,
    roots: [pageFolder, project, addons, ...assetRoots],
    mounts: [
      ['/three/examples/jsm/', addons],
      ['/', join(project, 'public')],
      ['/', project],
    ],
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
    failedRequest: (url) => unloadable(url, server.fileOf(url)),
    failsOnUncaught: true,
    close: server.close,
  };
}
