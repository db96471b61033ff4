import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SaveListener } from '../../capture/app/dev-server.ts';
import { BrowserSession } from '../../capture/browser/session.ts';
import { KeptPage, type Moment } from '../../capture/kept-page.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import { evidenceFolder, type PlannedCase } from '../../model/evidence/manifest.ts';
import type { RunOptions } from '../options.ts';
import { parseMaxMemory } from '../plan/flags.ts';

const START: Moment = { frame: 0 };

/** The next save does not wait for a page that is still loading the one before. */
function until<Result>(outdated: AbortSignal, page: KeptPage, work: Promise<Result>): Promise<Result> {
  const interrupt = (): void => page.interrupt();
  if (outdated.aborted) interrupt();
  outdated.addEventListener('abort', interrupt);
  return work.finally(() => outdated.removeEventListener('abort', interrupt));
}

/** A page for each app that is watched, in a browser of their own. A model's or a module's lasts for one look. */
export class KeptPages {
  readonly #browser: BrowserSession;
  readonly #maxMemoryBytes: number;
  readonly #directory: string;
  readonly #listenerOf: (scene: string) => SaveListener;
  /** By scene. */
  readonly #pages = new Map<string, KeptPage>();
  /** The scenes whose last page drew every map anew in each frame. */
  readonly #redrawing = new Set<string>();
  #isClosed = false;

  constructor(options: RunOptions, directory: string, listenerOf: (scene: string) => SaveListener) {
    this.#browser = new BrowserSession({ browser: options.browser, adapter: options.adapter ?? 'software' });
    this.#maxMemoryBytes = parseMaxMemory(options.maxMemory);
    this.#directory = directory;
    this.#listenerOf = listenerOf;
  }

  /** Brings a case's page up to date, and looks at a moment if one is given. */
  async refresh(
    planned: PlannedCase,
    moment: Moment | undefined,
    outdated: AbortSignal,
  ): Promise<CaseEvidence | undefined> {
    const isApp = planned.plan.source.kind === 'url';
    if (!isApp && !moment) return undefined;
    const kept = this.#reaching(planned, moment ?? START);
    if (kept && (await kept.update())) return moment && kept.look(moment);
    const page = await this.#open(planned);
    if (!moment) return void (await until(outdated, page, page.waitAt(START)));
    return until(outdated, page, page.look(moment)).finally(() => isApp || this.#drop(planned.plan.scene));
  }

  /** Readies an app's page for the next save. */
  async waitAt(planned: PlannedCase, moment: Moment, outdated: AbortSignal): Promise<void> {
    if (planned.plan.source.kind !== 'url' || outdated.aborted) return;
    const page = this.#reaching(planned, moment) ?? (await this.#open(planned));
    await until(outdated, page, page.waitAt(moment));
  }

  async keepOnly(scenes: string[]): Promise<void> {
    for (const scene of [...this.#pages.keys()]) if (!scenes.includes(scene)) await this.#drop(scene);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.keepOnly([]), this.#browser.close()]);
  }

  #reaching({ plan }: PlannedCase, moment: Moment): KeptPage | undefined {
    const page = this.#pages.get(plan.scene);
    return page?.canReach(moment) && isDeepStrictEqual(page.plan, plan) ? page : undefined;
  }

  /** The new page comes before the old one goes, so that a `webServer` keeps running. */
  async #open(planned: PlannedCase): Promise<KeptPage> {
    if (this.#isClosed) throw new Error('The watch has ended.');
    const { plan } = planned;
    const redrew = this.#pages.get(plan.scene)?.areMapsRedrawn;
    if (redrew !== undefined) this.#redrawing[redrew ? 'add' : 'delete'](plan.scene);
    const page = new KeptPage(plan, {
      isBlind: this.#redrawing.has(plan.scene),
      ...this.#listenerOf(plan.scene),
      browser: this.#browser,
      maxMemoryBytes: this.#maxMemoryBytes,
      directory: join(this.#directory, evidenceFolder(planned)),
    });
    const dropped = this.#drop(plan.scene);
    this.#pages.set(plan.scene, page);
    await dropped;
    return page;
  }

  async #drop(scene: string): Promise<void> {
    const page = this.#pages.get(scene);
    this.#pages.delete(scene);
    await page?.close();
  }
}
