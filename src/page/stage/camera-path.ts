import type { PathPlan, Triple } from '../../model/config/plan.ts';

const blend = (from: Triple, to: Triple, share: number): Triple =>
  from.map((value, axis) => value + (to[axis] - value) * share) as Triple;

/** The pose after `progress` laps at constant speed; each further lap flies back the way that the last one came. */
export function poseAlong(path: PathPlan, progress: number): PathPlan[number] {
  const distance = (from: Triple, to: Triple): number => Math.hypot(...from.map((value, axis) => to[axis] - value));
  const legs = path
    .slice(1)
    .map((to, leg) => distance(path[leg].position, to.position) || distance(path[leg].target, to.target));
  let remaining = (1 - Math.abs((progress % 2) - 1)) * legs.reduce((sum, length) => sum + length, 0);
  for (const [leg, length] of legs.entries()) {
    if (remaining < length) {
      const [from, to] = [path[leg], path[leg + 1]];
      const share = remaining / length;
      return { position: blend(from.position, to.position, share), target: blend(from.target, to.target, share) };
    }
    remaining -= length;
  }
  return path[path.length - 1];
}
