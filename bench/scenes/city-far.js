// The city 100 km from the origin, with model-view matrices computed in float64.
import { Group } from 'three/webgpu';
import { buildCityFlight } from '../../fixtures/city-flight.js';

export default function cityFar({ renderer }) {
  renderer.highPrecision = true;
  const city = buildCityFlight();
  const world = new Group().add(...city.scene.children, city.camera);
  world.position.set(100_000, 0, 0);
  city.scene.add(world);
  return city;
}
