const FNV_OFFSET = 0xcbf29ce484222325n;
const FNV_PRIME = 0x100000001b3n;

/** Sixteen hex digits that tell texts apart (64-bit FNV-1a). It guards against accidents, not against forgery. */
export function fingerprint(text: string): string {
  let hash = FNV_OFFSET;
  for (const character of text) hash = BigInt.asUintN(64, (hash ^ BigInt(character.codePointAt(0) ?? 0)) * FNV_PRIME);
  return hash.toString(16).padStart(16, '0');
}
