import { expect, test } from 'vitest';
import { evidenceFolder } from '../../model/evidence/manifest.ts';
import { withShortNames } from './short-names.ts';

const app = (scene) => ({ plan: { scene, topology: 'own', source: { kind: 'url', url: `http://${scene}` } } });
const foldersOf = (...scenes) => withShortNames(scenes.map(app)).map(evidenceFolder);

test('an address gives a plain folder, unless two would share it', () => {
  expect(foldersOf('127.0.0.1:5173/game')).toEqual(['evidence/localhost-5173-game/own']);
  expect(new Set(foldersOf('127.0.0.1:5173', 'localhost:5173')).size).toBe(2);
});
