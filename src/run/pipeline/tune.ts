import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { topologyCode } from '../../judge/compare/topology-code.ts';
import { judgeRun } from '../../judge/judge-run.ts';
import type { TopologyKind } from '../../model/config/plan.ts';
import type { Picture } from '../../model/evidence/image.ts';
import { evidenceFolder, type PlannedCase } from '../../model/evidence/manifest.ts';
import type { Tuning } from '../../model/result/tuning.ts';
import { portablePath } from '../../store/input-file.ts';
import { figuresOf, sunBeyondOneMap, tuningOf } from '../../tune/outcome.ts';
import { Search } from '../../tune/search.ts';
import { faultsOf } from '../../tune/trial.ts';
import { outDirectory } from '../options.ts';
import type { Tuned } from './conclude.ts';
import { adopt, type Bench, type SavedTrial, trialsOf } from './trials.ts';
import { addToModule, type TuneModule, tuneModules } from './tune-modules.ts';

const WIDER_KINDS: TopologyKind[] = ['csm', 'clipmap'];

async function tryTopologies(
  bench: Bench,
  { plan, ...rest }: PlannedCase,
  after: SavedTrial,
): Promise<Tuning['topologies']> {
  const sun = sunBeyondOneMap(after);
  const tried: Tuning['topologies'] = [];
  for (const kind of sun === undefined ? [] : WIDER_KINDS) {
    const topologyPlan = { kind, light: sun === 'DirectionalLight' ? undefined : sun };
    const render = trialsOf(bench, { ...rest, plan: { ...plan, topologyPlan } });
    const best = await new Search(render, ['topology']).repair(
      await render(
        after.changes.filter(({ subject }) => subject !== 'light'),
        'search',
      ),
    );
    const code = best.judged.verdict === 'pass' ? topologyCode(topologyPlan, best.judged.numbers) : undefined;
    tried.push({ topology: kind, verdict: best.judged.verdict, numbers: figuresOf(best), code });
  }
  return tried;
}

/** The view of the worst fault, where the proof has it too. */
function sliderOf(
  before: SavedTrial,
  after: SavedTrial,
): { pictures: Picture[]; files: [name: string, source: string][] } {
  const [fault] = faultsOf(before);
  const pairs = before.samples.flatMap((was) => {
    const is = after.samples.find(({ view, frame }) => view === was.view && frame === was.frame);
    return is?.lights[0] && was.lights[0] ? [{ ...was, files: [was.lights[0].rendered, is.lights[0].rendered] }] : [];
  });
  const pair = pairs.find(({ view, frame }) => view === fault?.view && frame === fault.frame) ?? pairs[0];
  if (!pair || after.changes.length === 0) return { pictures: [], files: [] };
  const beforeFile = join(before.folder, pair.files[0]);
  const where = `view "${pair.view}", frame ${pair.frame}`;
  const pictures: Picture[] = [
    { file: 'before.png', role: 'before', group: 'tune', caption: `Before: ${where}` },
    { file: pair.files[1], role: 'after', group: 'tune', caption: `After: ${where}` },
  ];
  return { pictures, files: [['before.png', beforeFile]] };
}

/** Leaves the evidence of the scene as it ships as its case's. A pass must rest on every check, and a failure need not. */
async function keepAsShipped(bench: Bench, planned: PlannedCase, before: SavedTrial): Promise<void> {
  adopt(bench, before);
  const done = before.planned.plan.checks;
  if (before.judged.verdict === 'pass' && done.length < planned.plan.checks.length)
    await bench.capturer.capture(bench.manifest, [planned], { captured: () => done });
}

/** Searches one case's settings, on top of those that its module holds. */
async function tuneCase(bench: Bench, planned: PlannedCase, module: TuneModule): Promise<Tuned> {
  const search = new Search(trialsOf(bench, planned, undefined, module.changes));
  const { before, after } = await search.run();
  const topologies = await tryTopologies(bench, planned, after);
  const slider = sliderOf(before, after);
  const folder = evidenceFolder(planned).replace('evidence', 'proof');
  const files = new Map(after.judged.pictures.map(({ file }) => [file, join(after.folder, file)]));
  for (const [file, source] of slider.files) files.set(file, source);
  // Adopting moves a trial's folder, so the proof takes its pictures first.
  const kept = join(bench.directory, folder);
  for (const [file, source] of files) cpSync(source, join(kept, file));
  const isUnchanged = after.changes.length + module.changes.length === 0;
  await keepAsShipped(bench, planned, isUnchanged ? after : before);

  const { exitCode } = judgeRun([after.judged], []);
  const path = portablePath(module.path, outDirectory(bench.options));
  const tuning = tuningOf(planned.plan, path, {
    before,
    after,
    topologies,
    trials: search.trials,
    tried: [...search.properties],
  });
  return {
    tuning: { ...tuning, isUnwritten: exitCode > 1 || undefined },
    proof: {
      ...after.judged,
      id: `${planned.plan.id}, with the tuned settings`,
      folder,
      pictures: [...slider.pictures, ...after.judged.pictures],
    },
    copies: new Map([...files.keys()].map((file) => [`${folder}/${file}`, join(kept, file)])),
    write: async () => (exitCode > 1 ? undefined : addToModule(module, after.changes)),
  };
}

export async function tuneCases(bench: Bench, cases: PlannedCase[]): Promise<Tuned[]> {
  const modules = await tuneModules(bench.manifest, bench.options);
  const tuned: Tuned[] = [];
  for (const [index, planned] of cases.entries()) tuned.push(await tuneCase(bench, planned, modules[index]));
  return tuned;
}
