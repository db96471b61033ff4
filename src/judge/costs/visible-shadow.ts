import type { TruthPart } from '../../model/evidence/truth.ts';

type Light = TruthPart['samples'][number]['lights'][number];

/** The largest share of any judged picture that some shadows cover. Null where rays could not tell. */
export type VisibleShadow = number | null;

function largestShare(samples: TruthPart['samples'], pixelsIn: (light: Light) => number | null): VisibleShadow {
  let largest: VisibleShadow = null;
  for (const { lights, pixels } of samples) {
    const counts = lights.map(pixelsIn);
    if (counts.includes(null)) return null;
    largest = Math.max(largest ?? 0, counts.reduce((total: number, count) => total + (count ?? 0), 0) / pixels);
  }
  return largest;
}

/** A pixel that could not be checked may lie in shadow. */
export function shadowOfLight({ samples }: TruthPart, name: string): VisibleShadow {
  const judged = samples.filter(({ lights }) => lights.some((light) => light.name === name));
  return largestShare(judged, (light) => (light.name === name ? light.shadowed + light.unchecked : 0));
}

/** Returns what gives the shadow of some casters, under all lights together. */
export function casterShadows({ samples }: TruthPart): (casters: { name: string; path?: number[] }[]) => VisibleShadow {
  const counts = new Map<Light, Map<string, number>>();
  for (const light of samples.flatMap(({ lights }) => lights)) {
    const own = new Map<string, number>();
    for (const { name, path, pixels } of light.shadowCasters ?? [])
      for (const key of [`name ${name}`, `path ${path}`]) own.set(key, (own.get(key) ?? 0) + pixels);
    if (light.shadowCasters) counts.set(light, own);
  }
  // Two pages may give an object that moves another name, and one that is added late another place.
  return (casters) =>
    largestShare(samples, (light) => {
      const own = counts.get(light);
      if (!own || casters.some(({ path }) => !path)) return null;
      const total = (keys: string[]): number => [...new Set(keys)].reduce((sum, key) => sum + (own.get(key) ?? 0), 0);
      return Math.max(
        total(casters.map(({ name }) => `name ${name}`)),
        total(casters.map(({ path }) => `path ${path}`)),
      );
    });
}
