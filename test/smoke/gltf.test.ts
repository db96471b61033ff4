import { expect, it } from 'vitest';
import { caseOf, project } from '../support/cli.ts';
import { bandstand, cards, halfClearPng, run, withSunAndCameras } from '../support/gltf-files.ts';

it('stages models so that their shadows are true, and says what it added', async () => {
  const files = {
    'bandstand.glb': bandstand,
    'blend.gltf': cards({ alphaMode: 'BLEND' }),
    'mask.gltf': cards({ alphaMode: 'MASK' }),
    'staged.gltf': withSunAndCameras(),
  };
  const folder = project({ ...files, 'leaf.png': halfClearPng() });
  const { code, output, report } = await run(folder, Object.keys(files), 'truth');
  expect(code, output).toBe(0);
  const notesOf = (scene) => caseOf(report, scene).notes.join('\n');
  for (const added of ['no sun', 'no ground', 'no camera', '"breeze"']) expect(notesOf('bandstand')).toContain(added);
  expect(notesOf('staged')).not.toMatch(/no sun|no camera/);
  expect(caseOf(report, 'staged').numbers['gltf.exposure'].value).toBeCloseTo(2.6 / 2000);
});
