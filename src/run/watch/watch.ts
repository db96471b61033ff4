import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Moment } from '../../capture/kept-page.ts';
import { evidenceFolder, type Manifest, type PlannedCase } from '../../model/evidence/manifest.ts';
import type { CaseReport, Report } from '../../model/result/report.ts';
import { writeEvidence } from '../../store/evidence.ts';
import { findConfig } from '../config/read.ts';
import { outDirectory, type RunOptions } from '../options.ts';
import { Capturer } from '../pipeline/capturer.ts';
import { conclude, type SavedRun } from '../pipeline/conclude.ts';
import { capturedRun, prepareRun } from '../pipeline/run.ts';
import { asPartial, copyCounterpart, describeLook, firstLookAt } from './first-look.ts';
import { KeptPages } from './kept-pages.ts';
import { Saves } from './saves.ts';

/** How long after a file is written a dev server may still tell its pages of that. */
const ECHO_MS = 1500;

export interface WatchListener {
  saved(): void;
  /** The report's files are in `directory`. Where it is of a first look, `partly` says what that was. */
  judged(report: Report, directory: string, partly?: string): Promise<void>;
  failed(error: unknown): void;
  idle(): void;
  /** Told once, of an app whose source may never reach its page. */
  lacksDevServer(scene: string): void;
}

/** Only a save's own cases are worth a word. */
const withChangesOf = (ids: string[], { against, ...report }: Report): Report => ({
  ...report,
  against: against && {
    ...against,
    addedCases: [],
    changes: against.changes.filter(({ to }) => ids.includes(to.case)),
  },
});

/** The evidence of a watch, kept between rounds so that only what a save affects is captured again. */
export class Watch {
  readonly #options: RunOptions;
  readonly #folders: Record<'whole' | 'look' | 'before' | 'partial', string>;
  readonly #listener: WatchListener;
  readonly #capturer: Capturer;
  readonly #pages: KeptPages;
  readonly #saves: Saves;
  readonly #fingerprint = randomUUID();
  /** By case id: the plan whose evidence is on the disk and current. */
  readonly #captured = new Map<string, PlannedCase>();
  /** By case id: the folder of the last report that judged it. */
  readonly #shownIn = new Map<string, string>();
  /** By scene: what it is made from, and where its first look goes. */
  readonly #sources = new Map<string, Set<string>>();
  readonly #moments = new Map<string, Moment>();
  #writingUntilMs = 0;
  #last?: { manifest: Manifest; report: Report };

  constructor(options: RunOptions, scratch: string, listener: WatchListener) {
    const [whole, look, before, partial] = ['whole', 'look', 'before', 'partial'].map((name) => join(scratch, name));
    this.#folders = { whole, look, before, partial };
    this.#options = options;
    this.#listener = listener;
    this.#saves = new Saves(listener.failed);
    this.#capturer = new Capturer(options, whole);
    const told = new Set<string>();
    this.#pages = new KeptPages(options, look, (scene) => ({
      onFile: (file) => this.#watch(scene, file),
      onSave: () => this.#saves.add(scene),
      onNoDevServer: () => {
        if (!told.has(scene)) listener.lacksDevServer(scene);
        told.add(scene);
      },
      isWriting: () => performance.now() < this.#writingUntilMs,
    }));
  }

  /** Ends only by throwing: on a signal, or when the first round cannot even be planned. */
  async run(): Promise<never> {
    const { signal, config } = this.#options;
    const closePages = (): Promise<void> => this.#pages.close();
    signal?.addEventListener('abort', closePages);
    try {
      const configFile = findConfig(config);
      if (configFile) this.#saves.watch(configFile);
      for (let isFirst = true; ; isFirst = false) {
        const { next } = this.#saves;
        await this.#round(next).catch((error) => {
          if (signal?.aborted || (isFirst && error !== next.reason)) throw signal?.reason ?? error;
          if (error !== next.reason) this.#listener.failed(error);
        });
        if (!next.aborted) {
          this.#listener.idle();
          await once(next, 'abort', { signal });
        }
        this.#listener.saved();
        const changed = await this.#saves.take(signal);
        for (const [id, { plan }] of this.#captured)
          if (changed.some((each) => each === plan.scene || this.#sources.get(plan.scene)?.has(each)))
            this.#captured.delete(id);
      }
    } finally {
      await Promise.all([this.#saves.close(), this.#capturer.close(), closePages()]);
    }
  }

  #watch(scene: string, file: string): void {
    this.#sources.set(scene, (this.#sources.get(scene) ?? new Set<string>()).add(file));
    this.#saves.watch(file);
  }

  #lastOf({ plan }: PlannedCase): CaseReport | undefined {
    return this.#last?.report.cases.find(({ id }) => id === plan.id);
  }

  /** One case of each scene: the first that had failed. */
  #looksAt(cases: PlannedCase[]): [PlannedCase, Moment | undefined][] {
    const hasFailed = (planned: PlannedCase): number => Number(this.#lastOf(planned)?.verdict === 'fail');
    return cases
      .toSorted((a, b) => hasFailed(b) - hasFailed(a))
      .filter(({ plan }, index, all) => all.findIndex((other) => other.plan.scene === plan.scene) === index)
      .map((planned) => {
        const { scene, checks } = planned.plan;
        this.#moments.set(scene, firstLookAt(this.#lastOf(planned), this.#moments.get(scene)));
        return [planned, checks.includes('truth') ? this.#moments.get(scene) : undefined];
      });
  }

  async #round(outdated: AbortSignal): Promise<void> {
    const manifest = { ...(await prepareRun('run', this.#options)), fingerprint: this.#fingerprint };
    await this.#pages.keepOnly(manifest.cases.map(({ plan }) => plan.scene));
    const affected = manifest.cases.filter(
      ({ plan }) => JSON.stringify(this.#captured.get(plan.id)?.plan) !== JSON.stringify(plan),
    );
    // From here on their evidence is that of this round, which may be cut short.
    for (const { plan } of affected) this.#captured.delete(plan.id);
    const sceneOf = new Map(affected.map(({ plan }) => [plan.id, plan.scene]));

    const looks = new Map<PlannedCase, Moment>();
    for (const [planned, moment] of this.#looksAt(affected)) {
      const evidence = await this.#pages.refresh(planned, moment, outdated);
      outdated.throwIfAborted();
      if (!evidence || !moment) continue;
      writeEvidence(join(this.#folders.look, evidenceFolder(planned)), this.#fingerprint, evidence);
      looks.set(planned, moment);
    }
    if (looks.size > 0) await this.#showLooks(manifest, affected, looks);

    const onFile = (id: string, file: string): void => this.#watch(sceneOf.get(id) ?? id, file);
    await this.#capturer.capture(manifest, affected, { outdated, onFile });
    outdated.throwIfAborted();
    for (const planned of affected) this.#captured.set(planned.plan.id, planned);
    const out = outDirectory(this.#options);
    const earlier = this.#last && [capturedRun(this.#last.manifest, out)];
    this.#writingUntilMs = Number.POSITIVE_INFINITY;
    const report = await conclude({ ...capturedRun(manifest, this.#folders.whole), earlier }, this.#options).finally(
      () => {
        this.#writingUntilMs = performance.now() + ECHO_MS;
      },
    );
    this.#last = { manifest, report };
    for (const { id } of report.cases) this.#shownIn.set(id, out);
    await this.#listener.judged(withChangesOf([...sceneOf.keys()], report), out);

    for (const [planned, moment] of this.#looksAt(affected))
      if (moment) await this.#pages.waitAt(planned, moment, outdated);
  }

  /** The output folder keeps the last whole verdict. */
  async #showLooks(manifest: Manifest, affected: PlannedCase[], looks: Map<PlannedCase, Moment>): Promise<void> {
    const { whole, look: directory, before, partial } = this.#folders;
    const described = new Map<string, string | undefined>(affected.map(({ plan }) => [plan.id, undefined]));
    const earlier: SavedRun['cases'] = [];
    const cases = manifest.cases.map((planned) => {
      const [look, from] = [looks.get(planned), this.#shownIn.get(planned.plan.id)];
      if (!look) return { planned, directory: affected.includes(planned) ? null : whole };
      described.set(planned.plan.id, describeLook(look, planned.plan));
      if (from && copyCounterpart(planned, this.#fingerprint, { look: directory, from, to: before }))
        earlier.push({ planned, directory: before });
      this.#shownIn.set(planned.plan.id, partial);
      return { planned, directory };
    });
    const run = { ...capturedRun(manifest, whole), cases };
    const was = { ...run, manifest: this.#last?.manifest ?? manifest, cases: earlier };
    const report = await conclude(
      { ...run, earlier: earlier.length > 0 ? [was] : [] },
      { ...this.#options, out: partial },
    );
    const partly = [...new Set(described.values())].filter(Boolean).join('; ');
    await this.#listener.judged(asPartial(withChangesOf([...described.keys()], report), described), partial, partly);
  }
}
