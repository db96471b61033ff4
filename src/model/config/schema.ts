import { z } from 'zod';
import { amountOrLabelledSchema, budgetSchema, labelledSchema, narrowingShape } from './labels.ts';
import { CHECK_IDS, FILTERS, GOLDEN_PICTURES, RENDERERS, TOPOLOGY_KINDS } from './plan.ts';
import { PROFILE_LIMITS, PROFILE_NAMES } from './profile.ts';
import { oneOf, strict } from './strict.ts';

const labelled = labelledSchema.optional();
const text = z.string().min(1, 'is empty.');
const named = <Value extends z.ZodType>(value: Value) => z.record(text, value);

const triple = z.tuple([z.number(), z.number(), z.number()], 'must be three numbers: [x, y, z].');
const poseShape = { position: triple, target: triple };
const looksSomewhere = (pose: { position: number[]; target: number[] }): boolean =>
  pose.position.some((value, axis) => value !== pose.target[axis]);
const NO_DIRECTION = 'has its target at its position, so it looks nowhere.';

const viewSchema = z.union(
  [
    strict({ ...poseShape, fov: z.number().gt(0).lt(180).optional() }).refine(looksSomewhere, NO_DIRECTION),
    strict({ camera: text }),
  ],
  "must be { position, target } or { camera: 'name' }.",
);

/** How long and how a case runs: set for the whole config, or for one scene. */
const captureShape = {
  checks: z.array(oneOf(CHECK_IDS)).min(1, 'is empty, so nothing would be measured.').optional(),
  frames: amountOrLabelledSchema.optional().describe('Measured frames of the trace.'),
  warmupFrames: amountOrLabelledSchema.optional(),
  sustainSeconds: amountOrLabelledSchema.optional().describe('Trace for this long in place of `frames`.'),
  timeoutSeconds: amountOrLabelledSchema.optional().describe('The longest that one call into the page may take.'),
  seed: z.int().optional(),
  renderers: z
    .array(oneOf(RENDERERS))
    .min(1, 'is empty. Name some, or leave it out.')
    .optional()
    .describe('What draws a model or a scene module. An app brings its own.'),
  golden: oneOf(GOLDEN_PICTURES).optional().describe('Which pictures must stay as they were approved.'),
};

const SHARE = "is a share of the window's width or height, from 0 to 1.";
const share = z.number().min(0, SHARE).max(1, SHARE);
const windowPoint = z.tuple([share, share]);

const stepSchema = z.union(
  [
    strict({ click: text }),
    strict({ press: text }),
    strict({ hold: text }),
    strict({ waitFor: text }),
    strict({ evaluate: text }),
    strict({ wait: z.number().positive().max(600, 'is in seconds, and may be at most 600.') }),
    strict({ scroll: z.number().min(-100).max(100, 'is in screens, and may be at most 100.') }),
    strict({ drag: strict({ from: windowPoint, to: windowPoint }) }),
  ],
  'must be one of { click }, { press }, { hold }, { waitFor }, { evaluate }, { wait: seconds }, { scroll: screens } and { drag: { from: [x, y], to: [x, y] } }.',
);

const appShape = {
  webServer: z
    .union(
      [text, strict({ command: text, cwd: text.optional(), reuseExistingServer: z.boolean().optional() })],
      'must be a command, or { command, cwd, reuseExistingServer }.',
    )
    .optional(),
  storageState: text.optional().describe("A file of cookies and storage, from Playwright's `context.storageState()`."),
  headers: z
    .record(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
      z
        .string('must be text. Is its environment variable set?')
        .trim()
        .regex(/^[\t -~]*$/, 'must be one line of ASCII.'),
      "must map header names to text, such as { Authorization: 'Bearer …' }.",
    )
    .optional()
    .describe("Sent with each request to the app's own origin."),
  steps: z.array(stepSchema).optional(),
  ready: text.optional().describe('A JavaScript expression that is true once the app is ready.'),
  scene: text.optional().describe("The name of the app's Scene, where it has several."),
  camera: text.optional().describe("The name of the app's camera, where it has several."),
};
export const APP_KEYS = Object.keys(appShape) as (keyof typeof appShape)[];

const sceneSchema = strict({
  source: text.describe('A .glb or .gltf file, a scene module, or an http(s) URL.'),
  viteMode: text.optional().describe("For a scene module in a Vite project: Vite's `--mode`."),
  views: named(viewSchema).optional(),
  path: z.array(strict(poseShape).refine(looksSomewhere, NO_DIRECTION)).min(1, 'is empty.').optional(),
  topologies: z.array(text).min(1, 'is empty. Name some, or leave it out.').optional(),
  ...captureShape,
  ...appShape,
});

const topologySchema = strict({
  kind: oneOf(TOPOLOGY_KINDS),
  light: text.optional().describe('The sun to change, in a scene that has several.'),
  filter: oneOf(FILTERS).optional(),
  reversedDepth: z.boolean().optional(),
  mapSize: labelled,
  cascades: labelled,
  tiles: labelled,
  levels: labelled,
  distance: labelled,
  radius: labelled,
  bias: labelled,
  normalBias: labelled,
  module: text.optional().describe('For `custom`: the module that attaches the node.'),
  options: named(z.unknown()).optional().describe('Handed to the node. Numbers among them need labels.'),
});

const waiverSchema = strict({
  rule: text.describe('A rule id of `shadowcheck list rules`.'),
  objects: z.array(text).min(1, 'is empty.').optional().describe('Names of objects or lights. Absent: all.'),
  why: z.string('is missing: a waiver needs a reason.').trim().min(1, 'is empty: a waiver needs a reason.'),
  ...narrowingShape,
});

const profileSchema = z.union(
  [
    oneOf(PROFILE_NAMES),
    strict({
      name: text,
      extends: oneOf(PROFILE_NAMES).optional(),
      limits: strict(Object.fromEntries(PROFILE_LIMITS.map((name) => [name, labelled]))),
    }),
  ],
  "must be 'default', 'compatibility' or { name, limits }.",
);

export const configSchema = strict({
  $schema: z.string().optional(),
  target: strict({ width: labelled, height: labelled, dpr: labelled, refreshHz: labelled }).optional(),
  quantities: named(labelledSchema).optional().describe('Named numbers for formulas.'),
  scenes: named(sceneSchema).refine((scenes) => Object.keys(scenes).length > 0, 'is empty. Add a scene.'),
  topologies: named(topologySchema).optional(),
  budgets: z.array(budgetSchema).optional(),
  waivers: z.array(waiverSchema).optional(),
  profile: profileSchema.optional().describe('The device limits that the product must fit.'),
  ...captureShape,
});

/** What `shadowcheck.config.ts` exports, and what `shadowcheck.config.json` holds. */
export type Config = z.infer<typeof configSchema>;
export type SceneConfig = z.infer<typeof sceneSchema>;
export type TopologyConfig = z.infer<typeof topologySchema>;

export const configJsonSchema = (): object => z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
