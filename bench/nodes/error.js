// Runs in the page: the ground's shadows against exact rays.
import { Box3, MathUtils, MeshLambertNodeMaterial, Plane, Ray, Vector3 } from 'three/webgpu';
import { buildCity } from './city.js';
import { turnSun } from './costs.js';
import { createRig } from './rig.js';

const HEADINGS = 6;
const FARTHEST_METRES = 300;
const CELL_METRES = 8;
/** About this many rows of pixels are traced, whatever the picture's size. */
const TRACED_ROWS = 360;
const GROUND = new Plane(new Vector3(0, 1, 0));

/** Returns a test of whether a box stands between a point on the ground and the sun. */
function shadowTest(boxes, toSun) {
  const cells = new Map();
  const cellOf = (metres) => Math.floor(metres / CELL_METRES);
  for (const { centre, size } of boxes) {
    const box = new Box3().setFromCenterAndSize(centre, size);
    const { min, max } = box
      .clone()
      .translate(toSun.clone().multiplyScalar(-size.y / toSun.y))
      .union(box);
    for (let x = cellOf(min.x); x <= cellOf(max.x); x++) {
      for (let z = cellOf(min.z); z <= cellOf(max.z); z++)
        cells.set(x + 4096 * z, [...(cells.get(x + 4096 * z) ?? []), box]);
    }
  }
  const ray = new Ray(new Vector3(), toSun);
  return (point) => {
    ray.origin.copy(point).setY(1e-6);
    return cells.get(cellOf(point.x) + 4096 * cellOf(point.z))?.some((box) => ray.intersectsBox(box)) ?? false;
  };
}

/** The mean difference between rendered and exact visibility on the ground, as the camera turns on the spot. */
export async function error({ kind, heightMetres, fov, sunDegrees, turning, width, height }) {
  const rig = await createRig({ width, height });
  const city = buildCity({ kind, isInstanced: true, fov, aspect: width / height });
  const { camera, sun, ground, scene } = city;
  // Red is the ground's visibility, and blue tells it from the boxes.
  for (const { material } of scene.children) material?.color.set(0);
  ground.material = new MeshLambertNodeMaterial({ color: 0xff0000, emissive: 0x0000ff, emissiveIntensity: 1 });
  scene.children.find((child) => child.isAmbientLight).intensity = 0;
  sun.position.setFromSphericalCoords(650, MathUtils.degToRad(90 - sunDegrees), 1);
  sun.intensity = Math.PI / Math.sin(MathUtils.degToRad(sunDegrees));
  camera.position.set(0, heightMetres, 0);

  let [sum, pixels] = [0, 0];
  const [ray, point] = [new Ray(camera.position), new Vector3()];
  const stride = Math.ceil(height / TRACED_ROWS);
  for (let heading = 0; heading < HEADINGS; heading++) {
    const angle = (2 * Math.PI * heading) / HEADINGS;
    const ahead = Math.max(60, 2 * heightMetres);
    camera.lookAt(ahead * Math.sin(angle), 0, ahead * Math.cos(angle));
    // On r185 CSM follows a camera one frame late.
    for (let frame = 0; frame < 3; frame++) {
      if (turning) turnSun(city);
      await rig.frame(city);
    }
    const rgba = await rig.read();
    const rowBytes = Math.ceil((4 * width) / 256) * 256;
    const isShadowed = shadowTest(city.boxes, sun.position.clone().normalize());
    for (let y = 0; y < height; y += stride) {
      for (let x = 0; x < width; x += stride) {
        const at = y * rowBytes + 4 * x;
        if (rgba[at + 2] < 128) continue;
        ray.direction
          .set((2 * x + 1) / width - 1, 1 - (2 * y + 1) / height, 0.5)
          .unproject(camera)
          .sub(ray.origin)
          .normalize();
        if (!(ray.intersectPlane(GROUND, point)?.distanceTo(ray.origin) < FARTHEST_METRES)) continue;
        sum += Math.abs(rgba[at] / 255 - (isShadowed(point) ? 0 : 1));
        pixels++;
      }
    }
  }
  return sum / pixels;
}
