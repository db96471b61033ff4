import {
  type Box3,
  DirectionalLight,
  HemisphereLight,
  type Light,
  MathUtils,
  type Object3D,
  type Scene,
  Vector3,
} from 'three/webgpu';
import { authoredQuantity, derivedQuantity } from '../../../model/result/quantity.ts';
import type { SetupLog } from '../../stage/scene-module.ts';

const SUN_INTENSITY = 2.6;
const SUN_ELEVATION_DEGREES = 40;
/** From the camera's left, so that shadows fall across the picture, not behind their casters. */
const SUN_AZIMUTH_DEGREES = -55;

const isSun = (light: Light): light is DirectionalLight => 'isDirectionalLight' in light;

function deriveSun(scene: Scene, bounds: Box3, log: SetupLog): DirectionalLight {
  const sun = new DirectionalLight(0xfff1dd, SUN_INTENSITY);
  sun.name = 'sun';
  bounds.getCenter(sun.target.position);
  const polar = MathUtils.degToRad(90 - SUN_ELEVATION_DEGREES);
  sun.position
    .setFromSphericalCoords(bounds.min.distanceTo(bounds.max), polar, MathUtils.degToRad(SUN_AZIMUTH_DEGREES))
    .add(sun.target.position);
  scene.add(sun, sun.target);
  log.notes.push(`The file has no sun: added one ${SUN_ELEVATION_DEGREES}° above the horizon.`);
  log.numbers['gltf.sunElevation'] = authoredQuantity(SUN_ELEVATION_DEGREES, 'degrees', 'shadows as long as casters');
  return sun;
}

/** glTF lights are photometric, and a sun of some thousand lux would burn the picture white. */
function expose(lights: Light[], bounds: Box3, log: SetupLog): void {
  const centre = bounds.getCenter(new Vector3());
  const radius = centre.distanceTo(bounds.max);
  let illuminance = 0;
  for (const light of lights) {
    const distance = Math.max(radius / 2, light.getWorldPosition(new Vector3()).distanceTo(centre));
    illuminance += isSun(light) ? light.intensity : light.intensity / distance ** 2;
  }
  if (illuminance <= 2 * SUN_INTENSITY) return;
  const exposure = SUN_INTENSITY / illuminance;
  for (const light of lights) light.intensity *= exposure;
  log.numbers['gltf.exposure'] = derivedQuantity(exposure, 'ratio', "the file's lights", 'wanted / illuminance', {
    wanted: SUN_INTENSITY,
    illuminance,
  });
}

/** Adds a sky light, and returns the one light that casts shadows: the file's brightest sun, else a derived one. */
export function lightModel(scene: Scene, model: Object3D, bounds: Box3, log: SetupLog): DirectionalLight {
  const lights = model.getObjectsByProperty('isLight', true) as Light[];
  expose(lights, bounds, log);
  const suns = lights.filter(isSun).filter(({ intensity }) => intensity > 0);
  const sun = suns.sort((a, b) => b.intensity - a.intensity)[0] ?? deriveSun(scene, bounds, log);
  sun.castShadow = true;
  const others = lights.filter((light) => light !== sun).length;
  if (others > 0)
    log.notes.push(`Only the sun casts shadows. Other lights of the file, which shine without: ${others}.`);
  scene.add(new HemisphereLight(0xc4d8f5, 0x8a7f70, 1.1));
  return sun;
}
