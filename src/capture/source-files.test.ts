import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sourceFiles } from './source-files.ts';

test("a model's own buffers and textures are among its sources", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'shadowcheck-'));
  const path = join(folder, 'quay.gltf');
  const images = [{ uri: 'maps/old%20stone.png' }, { uri: 'data:image/png;base64,' }, { bufferView: 0 }];
  writeFileSync(path, JSON.stringify({ buffers: [{ uri: 'quay.bin' }], images }));
  const files = await sourceFiles({ source: { kind: 'gltf', path }, topologyPlan: {} });
  expect(files.filter((file) => file.startsWith(folder))).toEqual(
    ['quay.gltf', 'quay.bin', 'maps/old stone.png'].map((file) => join(folder, file)),
  );
});
