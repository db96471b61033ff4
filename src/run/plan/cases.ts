import { narrowedAway } from '../../model/config/gates.ts';
import { LIMITS } from '../../model/config/limits.ts';
import {
  type CasePlan,
  CHECK_IDS,
  type CheckId,
  kindsWith,
  TOPOLOGY_KINDS,
  type TopologyPlan,
} from '../../model/config/plan.ts';
import { UsageError } from '../../model/errors.ts';
import type { Manifest, PlannedCase } from '../../model/evidence/manifest.ts';
import { needsPixels } from '../../model/evidence/workload.ts';
import type { SceneSettings, Settings } from '../config/resolve.ts';
import type { RunOptions } from '../options.ts';
import { choice, parseAdapter } from './flags.ts';
import type { InstalledThree } from './revisions.ts';
import { type SelectedScene, selectScenes, sourceText, withSteps } from './scenes.ts';
import { withShortNames } from './short-names.ts';
import { assertSomeCanRun, idSuffix, variantsOf } from './variants.ts';

/** What `compare` tries where neither the flags nor the scene name several topologies. */
const COMPARED_KINDS = [...kindsWith('stock'), ...kindsWith('cached')];
const COMPARED_CHECKS: CheckId[] = ['shimmer', 'truth', 'trace', 'cache', 'resources'];

const ownTopologies = ({ topologies, source }: SceneSettings): string[] =>
  topologies ?? [source.kind === 'gltf' ? 'single' : 'as-authored'];

/** The cases that a config has, whichever of them a run selects. */
export const configuredCases = ({ scenes }: Settings): Pick<CasePlan, 'scene' | 'topology'>[] =>
  [...scenes].flatMap(([scene, own]) => ownTopologies(own).map((topology) => ({ scene, topology })));

function topologyPlanOf(name: string, { topologies }: Settings): TopologyPlan {
  const configured = topologies.get(name);
  if (configured) return configured;
  choice('--topology', name, [...topologies.keys(), ...TOPOLOGY_KINDS]);
  if (name === 'custom') {
    throw new UsageError(
      "The topology custom needs a module. Define it in the config: topologies: { mine: { kind: 'custom', module: './node.js' } }",
    );
  }
  return { kind: name as TopologyPlan['kind'] };
}

/** A scene that names its rivals gets no others, except those without which its cache could never be recommended. */
function kindsToAdd(own: TopologyPlan[]): string[] {
  if (own.length === 1) return COMPARED_KINDS;
  return own.some(({ kind }) => kindsWith('cached').includes(kind)) ? kindsWith('rival') : [];
}

type Rival = [name: string, plan: TopologyPlan, inherited?: PlannedCase['inherited']];

/** A kind that `compare` adds takes the filter and light of the scene's own topology, so that only the kind differs. */
function inheriting([name, plan]: Rival, own: TopologyPlan): Rival {
  const keys = (['filter', 'light', 'radius'] as const).filter(
    (key) => plan[key] === undefined && own[key] !== undefined,
  );
  const inherited = Object.fromEntries(keys.map((key) => [key, own[key]]));
  return [name, { ...plan, ...inherited }, inherited];
}

function topologiesOf(
  scene: SelectedScene,
  command: Manifest['command'],
  options: RunOptions,
  settings: Settings,
): Rival[] {
  const named = (names: string[]): Rival[] => [...new Set(names)].map((name) => [name, topologyPlanOf(name, settings)]);
  if (options.topology) return named(options.topology);
  const own = named(ownTopologies(scene));
  if (command === 'run') return own;
  // A model's usual topology sets its light anew in every frame, and a user's own code would not.
  if (command === 'tune') return scene.topologies ? own.slice(0, 1) : named(['as-authored']);
  const rivals =
    own.length > 1 || scene.source.kind === 'url' ? own : own.filter(([, { kind }]) => kind !== 'as-authored');
  const lacking = (wanted: string): boolean => own.every(([name, { kind }]) => name !== wanted && kind !== wanted);
  const added = named(kindsToAdd(own.map(([, plan]) => plan)).filter(lacking));
  return [...rivals, ...added.map((rival) => inheriting(rival, own[0][1]))];
}

function checksOf(scene: SelectedScene, command: Manifest['command'], options: RunOptions): CheckId[] {
  const usual = scene.checks ?? CHECK_IDS.filter((id) => scene.inConfig || id !== 'golden');
  const wanted =
    options.check?.map((name) => choice('--check', name, CHECK_IDS)) ??
    (command === 'compare' ? COMPARED_CHECKS : usual);
  // Other settings are meant to differ from the approved pictures.
  return CHECK_IDS.filter((id) =>
    command === 'tune' ? id === 'truth' || (id !== 'golden' && wanted.includes(id)) : wanted.includes(id),
  );
}

/**
 * Rasterising every frame in software is most of a run, and gives times that say nothing of a GPU. It is done where
 * something reads them: a budget, a sustained run, a comparison of revisions or renderers, or a user who asks for the trace by name.
 */
function readsEveryGpuTime(
  plan: CasePlan,
  { check, three = [], renderer = [] }: RunOptions,
  { gates }: Settings,
): boolean {
  const isGated = gates.budgets.some((budget) => needsPixels(budget.metric) && !narrowedAway(budget, plan));
  const isAsked = Boolean(plan.sustainSeconds || check?.includes('trace')) || three.length > 1 || renderer.length > 1;
  return plan.adapter === 'hardware' || isGated || isAsked;
}

function assertDistinct(cases: PlannedCase[]): void {
  if (cases.length > LIMITS.cases)
    throw new UsageError(`The run has ${cases.length} cases; the limit is ${LIMITS.cases}.`);
  const ids = new Set<string>();
  const repeated = cases.find(({ plan }) => ids.size === ids.add(plan.id).size);
  if (repeated) throw new UsageError(`Two cases have the id "${repeated.plan.id}". Rename a scene or a topology.`);
}

/** Every scene under each of its topologies, on each revision and renderer. The order decides which shard gets a case. */
export function planCases(
  command: Manifest['command'],
  options: RunOptions,
  settings: Settings,
  revisions: InstalledThree[],
): PlannedCase[] {
  const adapter = parseAdapter(options.adapter);
  const { distance } = options;
  if (distance !== undefined && !(distance > 0 && Number.isFinite(distance)))
    throw new UsageError('--distance takes a positive number of metres, such as --distance 80.');
  const cases = withSteps(selectScenes(options.scenes ?? [], settings), options.click, options.hold).flatMap(
    (scene) => {
      const { name, inConfig, topologies: _, renderers: __, ...capture } = scene;
      const variants = variantsOf(scene, command, options, revisions);
      return topologiesOf(scene, command, options, settings).flatMap(([topology, topologyPlan, inherited]) => {
        if (scene.source.kind === 'url' && topologyPlan.kind === 'custom')
          throw new UsageError(
            `${name} is a running app, so it cannot take the custom topology ${topology}. Attach that node in the app.`,
          );
        if (!inherited) assertSomeCanRun(topologyPlan.kind, variants);
        return variants.map((variant): PlannedCase => {
          const plan: CasePlan = {
            id: `${name}/${topology}${idSuffix(variant)}`,
            scene: name,
            topology,
            ...capture,
            topologyPlan: distance ? { ...topologyPlan, distance } : topologyPlan,
            target: settings.target,
            waivedNames: settings.gates.waivers.flatMap(({ objects }) => objects ?? []),
            checks: checksOf(scene, command, options),
            adapter,
            renderer: variant.renderer,
            threePath: variant.threePath,
          };
          return {
            plan: { ...plan, samplesGpuTime: !readsEveryGpuTime(plan, options, settings) },
            source: sourceText(scene.source),
            ...variant.names,
            configured: inConfig || (options.config ?? options.configObject) !== undefined,
            inherited,
          };
        });
      });
    },
  );
  assertDistinct(cases);
  if (command === 'tune' && new Set(cases.map(({ plan }) => plan.scene)).size < cases.length)
    throw new UsageError('tune writes one module for each scene. Give it one topology, one revision and one renderer.');
  return withShortNames(cases);
}
