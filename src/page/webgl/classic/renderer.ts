import type { BufferGeometry, Camera, Material, Mesh, Scene, WebGPURenderer } from 'three/webgpu';
import { type DrawOwner, drawing, type OwnedCommand } from '../../renderer/passes.ts';
import type { RendererParts } from '../../renderer/probe.ts';
import { areShadowsHeld, currentCall, PICTURE, type RenderCall, runCall } from '../../renderer/render-calls.ts';
import { intercept } from '../../runtime/intercept.ts';
import { leaderOf } from '../../three/cascade-lights.ts';
import { isCatcher } from '../../three/caster-state.ts';
import { glslTraits } from '../../three/glsl-traits.ts';
import { type ShadowLight, threeRevision } from '../../three/internals.ts';
import { noteBuffers, supplyMembers, supplyToShadow } from '../../three/old-revisions.ts';
import type { Gl } from '../api/context.ts';
import type { GlCommand, PassRecorder } from '../api/passes.ts';
import { programInfo } from '../api/programs.ts';
import { claimBuffer } from '../api/resources.ts';
import type { GlState } from '../api/state.ts';
import { LIGHT_TYPES, MARKS_PER_TYPE } from '../replay/glsl.ts';
import type { MarksOf } from '../replay/surface-layers.ts';
import { noteCascades, noteFilter } from './layouts.ts';
import { drawMaps, holdingAllBut, noteTarget } from './shadow-maps.ts';

/** The parts of `WebGLRenderer` that only this probe uses. */
export interface ClassicRenderer {
  getContext(): Gl;
  getRenderTarget(): object | null;
  setRenderTarget(target: object | null): void;
  render(scene: Scene, camera: Camera, target?: object | null, clears?: boolean): void;
  renderBufferDirect(
    camera: Camera,
    scene: Scene | null,
    geometry: BufferGeometry,
    material: Material,
    object: Mesh,
    group: unknown,
  ): void;
  shadowMap: { type: number; render(...args: [...lights: ShadowLight[][], scene: Scene, camera: Camera]): void };
  capabilities: { reversedDepthBuffer?: boolean; reverseDepthBuffer?: boolean };
  properties: { get(owner: object): { needsLights?: boolean; uniforms?: object } };
}

/** A picture as the renderer stood when it turned to its maps. */
interface Setting {
  /** The lights of each type that have a place for a map, in the order of the shaders' arrays. */
  lights: ShadowLight[][];
  /** Where the scene itself goes. What the call draws elsewhere is the view behind its glass. */
  target: object | null;
}

type ClassicOwner = DrawOwner & Pick<Setting, 'lights'>;

/** Before it, `render` is told its target. */
const FIRST_REVISION_TO_KEEP_TARGETS = 102;
/** Before it, a light that casts no shadow has a place in the shaders' arrays of maps too. */
const FIRST_REVISION_TO_SORT_LIGHTS = 108;

function lightsSeenBy({ layers }: Camera, scene: Scene): ShadowLight[] {
  const lights: ShadowLight[] = [];
  scene.traverseVisible(
    (object) => 'isLight' in object && object.layers.test(layers) && lights.push(object as ShadowLight),
  );
  return lights;
}

function inShaderOrder(lights: ShadowLight[]): ShadowLight[][] {
  const hasMap = (light: ShadowLight): number => Number(Boolean(Reflect.get(light, 'map')));
  const sorted = lights.toSorted((a, b) => hasMap(b) - hasMap(a));
  return LIGHT_TYPES.map((type) =>
    sorted.filter((light) => `is${type[0].toUpperCase()}${type.slice(1)}Light` in light),
  );
}

export const classicMarksOf: MarksOf = (owner, light) => {
  const marks = (owner as ClassicOwner).lights.flatMap((ofType, type) =>
    ofType.flatMap((each, index) => (leaderOf(each) === light ? type * MARKS_PER_TYPE + index : [])),
  );
  return marks.length > 0 ? [marks[0], marks[0] + marks.length] : [0, 0];
};

export function watchClassicRenderer(renderer: ClassicRenderer, gl: Gl, state: GlState, recorder: PassRecorder): void {
  const common = renderer as unknown as WebGPURenderer;
  const settings = new WeakMap<RenderCall, Setting>();
  const revision = threeRevision();

  intercept(renderer, 'render', (original, [scene, camera, given, clears]) => {
    supplyMembers(scene, camera);
    const isTold = revision < FIRST_REVISION_TO_KEEP_TARGETS;
    if (given || (isTold && !areShadowsHeld())) renderer.setRenderTarget(given ?? null);
    const target = isTold ? renderer.getRenderTarget() : given;
    runCall(PICTURE, common, scene, camera, () => original(scene, camera, target, clears));
  });
  intercept(renderer, 'setRenderTarget', (original, args) => {
    noteTarget?.(args[0]);
    original(...args);
  });
  intercept(renderer.shadowMap, 'render', (original, args) => {
    // Before r87 it is not given its lights.
    const [given, [scene, camera]] = [args.at(-3) as ShadowLight[] | undefined, args.slice(-2) as [Scene, Camera]];
    const placed = given && !(revision < FIRST_REVISION_TO_SORT_LIGHTS) ? given : lightsSeenBy(camera, scene);
    const lights = given ?? placed.filter(({ castShadow }) => castShadow);
    for (const light of lights) if (light.shadow) supplyToShadow(light);
    const call = currentCall();
    if (call) settings.set(call, { lights: inShaderOrder(placed), target: renderer.getRenderTarget() });
    drawMaps(common, recorder, lights, scene, camera, (due, watched) =>
      given ? original(due, watched, camera) : original(watched, camera),
    );
  });

  // This runs for every draw of a timed frame, and `intercept` would allocate for each.
  const draw = renderer.renderBufferDirect.bind(renderer);
  renderer.renderBufferDirect = (camera, scene, geometry, material, object, group) => {
    const call = currentCall();
    const setting = call ? settings.get(call) : undefined;
    const isOfScene = setting ? setting.target === renderer.getRenderTarget() : call?.role === 'shadow';
    if (drawing.keepsCommands && call && isOfScene) {
      const owner: ClassicOwner = {
        object,
        material,
        camera: call.camera,
        subCamera: camera,
        lights: setting?.lights ?? [],
      };
      drawing.owner = owner;
    }
    draw(camera, scene, geometry, material, object, group);
    drawing.owner = null;
    if (geometry !== object.geometry) noteBuffers(object, geometry);
    if (setting && material.defines?.USE_CSM)
      noteCascades(setting.lights[0], material, renderer.properties.get(material).uniforms);
    const program = drawing.keepsCommands && state.program && programInfo(gl, state.program);
    if (!program) return;
    if (object.isMesh) glslTraits.set(material, program.traits);
    if (setting) noteFilter(program, setting.lights);
  };
}

function claimBuffers({ attributes, index }: BufferGeometry): void {
  for (const attribute of [...Object.values(attributes), index]) if (attribute) claimBuffer(attribute.array);
}

export const classicRendererParts = (renderer: ClassicRenderer): RendererParts => ({
  isDepthReversed: Boolean(renderer.capabilities.reversedDepthBuffer ?? renderer.capabilities.reverseDepthBuffer),
  // It draws its maps at every call, and counts no frames.
  beginFrame: () => {},
  redrawMap: (light, { scene, camera, arrayCamera = camera }) =>
    holdingAllBut(light, () => renderer.render(scene, arrayCamera)),
  isLitBy({ owner, pipeline }: OwnedCommand<GlCommand>, light) {
    const isLit =
      'isShaderMaterial' in owner.material
        ? pipeline.program.samplers.some(({ name }) => name.endsWith('ShadowMap[0]'))
        : (renderer.properties.get(owner.material).needsLights ??
            ('emissive' in owner.material || isCatcher(owner.material))) === true;
    return isLit && (owner as ClassicOwner).lights.some((ofType) => ofType.includes(light));
  },
  watchObjects: (around) =>
    intercept(renderer, 'renderBufferDirect', (original, args) =>
      around(args[4], args[2], args[3], () => {
        original(...args);
        claimBuffers(args[2]);
      }),
    ),
});
