import { kindsWith, RENDERERS, type RendererKind, type TopologyKind } from '../../model/config/plan.ts';
import { runsShadowNodes } from '../../model/config/renderers.ts';
import type {
  LightFacts,
  LightHistory,
  MeshFacts,
  Moment,
  RulesEvidence,
  Shortfall,
} from '../../model/evidence/rules.ts';
import type { Finding, FindingKind } from '../../model/result/finding.ts';
import { threshold } from '../../model/thresholds.ts';

export interface Facts extends RulesEvidence {
  revision: number;
  rendererKind: RendererKind;
  topology: TopologyKind;
  /** Whether WebGPU or TSL reported an error in any check of the case. */
  hasValidationErrors: boolean;
}

/** It fails if it breaks this scene's picture. Waste, and a defect that the scene does not trigger, warn. */
export interface RuleFinding extends Omit<Finding, 'rule' | 'kind' | 'verdict'> {
  verdict: 'fail' | 'warn';
  /** Further names that a waiver may give. */
  groups?: string[];
}

export interface Rule {
  /** Without the check's prefix. Its fixture is `fixtures/rules/<id>.js`. */
  id: string;
  /** `setup` unless given. */
  kind?: FindingKind;
  description: string;
  renderers: readonly RendererKind[];
  /** The revisions of three on which it holds, both included. An absent end is open. */
  from?: number;
  until?: number;
  find(facts: Facts): RuleFinding[];
}

export const ANY_RENDERER = RENDERERS;
/** `WebGPURenderer`, on either back end. */
export const NODE_RENDERERS = ['webgpu', 'webgl-fallback'] as const;

type Judge<Subject> = (subject: Subject, facts: Facts, moment: Moment) => RuleFinding | undefined | false;

export const eachLight =
  (judge: Judge<LightFacts>): Rule['find'] =>
  (facts) =>
    facts.moments.flatMap((moment) =>
      moment.lights.flatMap((light) => {
        const fault = judge(light, facts, moment);
        return fault ? { light: light.name, view: moment.view, frame: moment.frame, ...fault } : [];
      }),
    );

export const eachMesh =
  (
    trait: MeshFacts['trait'],
    judge: (mesh: MeshFacts, lights: LightFacts[], revision: number) => RuleFinding,
  ): Rule['find'] =>
  ({ moments, revision }) =>
    moments.flatMap(({ meshes, lights, view, frame }) =>
      meshes
        .filter((mesh) => mesh.trait === trait)
        .map((mesh) => ({ object: mesh.name, groups: mesh.groups, view, frame, ...judge(mesh, lights, revision) })),
    );

export const eachHistory =
  (judge: (history: LightHistory, facts: Facts) => RuleFinding | undefined | false): Rule['find'] =>
  (facts) =>
    facts.histories.flatMap((history) => {
      const fault = judge(history, facts);
      return fault ? { light: history.name, ...fault } : [];
    });

/** shadowcheck sets these kinds up itself and works around their stock defects: advice on them is not the user's to take. */
export const isOurSetUp = ({ topology }: Facts): boolean => kindsWith('stock').includes(topology);

export const runsOurNodes = ({ rendererKind, revision }: Facts): boolean => runsShadowNodes(rendererKind, revision);

export const transmitsColour = ({ renderer }: Facts, { meshes }: Moment): boolean =>
  renderer.transmitted && meshes.some(({ trait }) => trait === 'transmits-colour');

export const shows = ({ pixels }: Shortfall, sampledPixels: number): boolean =>
  pixels >= threshold('rules.showingPixels') && pixels >= threshold('rules.showingShare') * sampledPixels;

export const figure = (value: number): string => String(Number(value.toPrecision(3)));
export const percent = (part: number, whole: number): string => `${figure((100 * part) / whole)}%`;
export const dimensions = ([width, height]: [number, number]): string => `${width}x${height}`;
export const texelMetres = ({ extentMetres, mapSize }: LightFacts['shadow']): number =>
  (extentMetres?.[0] ?? 0) / mapSize[0];
