import { INSPECTION_VERSION, type Inspection, inspectionOf } from '../../../model/evidence/inspection.ts';

let known: { block: Element | null; files: Record<string, string> } = { block: null, files: {} };

/** A page on the disk may read no file, so the page itself holds them, by the path of their picture. */
export function packedInspection(path: string | undefined): string | undefined {
  const block = document.getElementById('inspections');
  if (block !== known.block) known = { block, files: JSON.parse(block?.textContent ?? '{}') };
  return path !== undefined && Object.hasOwn(known.files, path) ? known.files[path] : undefined;
}

export async function unpackInspection(base64: string): Promise<Inspection> {
  const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  const bytes = new Uint8Array(
    await new Response(packed.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer(),
  );
  const end = bytes.indexOf('\n'.charCodeAt(0)) + 1;
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  if (header.version !== INSPECTION_VERSION) throw new Error('It is from a later release.');
  return inspectionOf(header, new Uint16Array(bytes.slice(end).buffer));
}
