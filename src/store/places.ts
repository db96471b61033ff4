import { mayReplace, type Owner } from '../model/evidence/owner.ts';
import { fingerprint } from '../model/fingerprint.ts';

/** Records of one kind, by a name that has no extension. */
export interface Shelf {
  holds(name: string): boolean;
  /** Undefined for a record that names no owner, or is damaged. */
  ownerAt(name: string): Owner | undefined;
}

const nameBeside = (name: string, { config, source }: Owner): string => `${name}.${config?.id ?? fingerprint(source)}`;

/** Where an owner's record may lie, its own place first. The first to write gets the plain name. */
export const placesToRead = (name: string, owner: Owner): string[] => [nameBeside(name, owner), name];

/** Never the place of another's record. */
export function placeToWrite(name: string, owner: Owner, { holds, ownerAt }: Shelf): string {
  const beside = nameBeside(name, owner);
  return holds(beside) || (holds(name) && !mayReplace(owner, ownerAt(name))) ? beside : name;
}
