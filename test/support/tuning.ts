import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const SMALL = ['--size', '320x180', '--frames', '3', '--check', 'truth,resources'];
export const tuningsIn = (folder) =>
  Object.fromEntries(
    JSON.parse(readFileSync(join(folder, 'reports/tune.json'), 'utf8')).scenes.map((each) => [each.scene, each]),
  );
