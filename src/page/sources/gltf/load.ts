import {
  type Camera,
  Color,
  type Material,
  type Mesh,
  Scene,
  type SkinnedMesh,
  type Texture,
  Vector3,
} from 'three/webgpu';
import { PageProblem } from '../../runtime/page-problem.ts';
import type { BuiltScene, SceneContext, SetupLog } from '../../stage/scene-module.ts';
import { threeRevision } from '../../three/internals.ts';
import { biasMap } from '../../topologies/bias.ts';
import { boundedFit, depthSpan } from '../../topologies/bounded-fit.ts';
import { playAnimations } from './animation.ts';
import { prepareCasters } from './casters.ts';
import { lightModel } from './lighting.ts';
import { fileName, parseGltf } from './parse.ts';
import { refuseUnusableBounds } from './refusals.ts';
import { deriveCamera, deriveGround } from './stage.ts';

/** The map of the topology `as-authored`, for which a glTF file has nothing to say. */
const OWN_MAP_SIZE = 2048;
const FIRST_REVISION_WITH_SHADOW_MASKS = 183;
/** Physical light units and sRGB output. */
const FIRST_REVISION_WITH_GLTF_DEFAULTS = 155;
const SRGB_ENCODING = 3001;

function disposeMeshes(scene: Scene): void {
  scene.traverse((object) => {
    const { geometry, material } = object as Partial<Mesh<Mesh['geometry'], Material>>;
    if (!geometry || !material) return;
    geometry.dispose();
    for (const value of Object.values(material)) if ((value as Texture | null)?.isTexture) value.dispose();
    material.dispose();
    (object as Partial<SkinnedMesh>).skeleton?.dispose();
  });
}

/** The file's further cameras by name. Names are optional in glTF, and need not be unique. */
function nameCameras(cameras: Camera[]): Record<string, Camera> {
  const named = new Map<string, Camera>();
  for (const [index, camera] of cameras.entries()) {
    const isFree = camera.name !== '' && camera.name !== 'default' && !named.has(camera.name);
    named.set(isFree ? camera.name : `camera-${index + 2}`, camera);
  }
  return Object.fromEntries(named);
}

/** Makes a scene of a glTF file. Whatever it lacks of a sun, a ground and a view is derived, and noted in `log`. */
export async function loadGltf(url: string, { renderer }: SceneContext, log: SetupLog): Promise<BuiltScene> {
  const gltf = await parseGltf(url, renderer);
  const model = gltf.scene;
  if (!model?.getObjectByProperty('isMesh', true)) {
    throw new PageProblem('scene', 'The glTF file has no mesh in its default scene.');
  }
  const { bounds, seek } = playAnimations(gltf, log);
  refuseUnusableBounds(bounds, fileName(url));
  prepareCasters(model, renderer.isWebGPURenderer && threeRevision() >= FIRST_REVISION_WITH_SHADOW_MASKS, log);
  if (threeRevision() < FIRST_REVISION_WITH_GLTF_DEFAULTS)
    Object.assign(renderer, { useLegacyLights: false, outputEncoding: SRGB_ENCODING });

  const scene = new Scene();
  scene.background = new Color(0xa9bfd6);
  scene.add(model);
  const ground = deriveGround(model, bounds, log);
  if (ground) scene.add(ground);
  const sun = lightModel(scene, model, bounds, log);

  const [ownCamera, ...further] = model.getObjectsByProperty('isCamera', true) as Camera[];
  const { width, height } = renderer.domElement;
  const toSun = sun.getWorldPosition(new Vector3()).sub(sun.target.getWorldPosition(new Vector3())).normalize();
  const camera = ownCamera ?? deriveCamera(model, bounds, toSun, width / height, log);

  const ownShadow = sun.shadow;
  ownShadow.mapSize.setScalar(OWN_MAP_SIZE);
  const refit = boundedFit(scene, sun);
  return {
    scene,
    camera,
    cameras: nameCameras(further),
    orbit: ownCamera
      ? undefined
      : { target: bounds.getCenter(new Vector3()), minAzimuthAngle: -Infinity, maxAzimuthAngle: Infinity },
    update({ time }) {
      seek(time);
      // A topology replaces the sun's shadow, and then fits it itself.
      if (sun.shadow !== ownShadow || !sun.visible) return;
      biasMap(ownShadow, refit().width / ownShadow.mapSize.width, depthSpan(ownShadow.camera), { filter: 'pcf' });
    },
    dispose() {
      disposeMeshes(scene);
      sun.dispose();
    },
  };
}
