// A curved world is bent on its way to the screen, ground and casters alike. Its shadows are drawn in the flat world and
// bent with it, so they are judged there.
import type { Surface, SurfaceData } from '../../../model/geometry/surface.ts';
import type { OwnedCommand } from '../../renderer/passes.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { glslTraits } from '../../three/glsl-traits.ts';

const isBent = ({ owner }: OwnedCommand): boolean => glslTraits.get(owner.material)?.bendsView === true;

/** The bent draws, if they are most of what receives shadows. A caster that is bent alone has left its shadow behind. */
export function curvedDrawsOf(surface: Surface, draws: OwnedCommand[]): Set<OwnedCommand> {
  const bent = new Set(draws.filter(isBent));
  const votes = draws.map((command) => (command.owner.object.receiveShadow ? (bent.has(command) ? 1 : -1) : 0));
  let lead = 0;
  for (let pixel = 0; bent.size > 0 && pixel < surface.pixels; pixel++) lead += votes[surface.drawAt(pixel)] ?? 0;
  return lead > 0 ? bent : new Set();
}

export function unbent(commands: OwnedCommand[], { camera }: RenderCall, view: SurfaceData): OwnedCommand[] {
  const matrixOf = (elements: ArrayLike<number>) => camera.matrixWorld.clone().fromArray(elements);
  const worldToClip = matrixOf(view.projection).multiply(matrixOf(view.viewToWorld).invert()).toArray();
  return commands.map((command) => (isBent(command) ? { ...command, worldToClip } : command));
}
