import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { fixture, shadowcheck } from './cli.ts';

export const bandstand = readFileSync(fixture('bandstand.glb'));
export const FLOAT = 5126;

/** Opaque on its left half, and clear on its right. */
export function halfClearPng() {
  const png = new PNG({ width: 16, height: 1 });
  for (let x = 0; x < 16; x++) png.data.set([200, 80, 60, x < 8 ? 255 : 0], 4 * x);
  return PNG.sync.write(png);
}

/** A card that faces up, and a lower copy that is turned over, with whatever `more` adds. */
export function cards(material, more = {}) {
  const corners = [
    [0, 0],
    [0, 1],
    [1, 1],
    [0, 0],
    [1, 1],
    [1, 0],
  ];
  const floats = new Float32Array([...corners.flatMap(([u, v]) => [u, 0, v]), ...corners.flat()]);
  const uri = `data:application/octet-stream;base64,${Buffer.from(floats.buffer).toString('base64')}`;
  return {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { mesh: 0, translation: [0, 0.6, 0] },
      { mesh: 0, translation: [0, 0, 2], rotation: [1, 0, 0, 0] },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, ...material }],
    textures: [{ source: 0 }],
    images: [{ uri: 'leaf.png' }],
    accessors: [
      { bufferView: 0, componentType: FLOAT, count: 6, type: 'VEC3', min: [0, 0, 0], max: [1, 0, 1] },
      { bufferView: 0, byteOffset: 72, componentType: FLOAT, count: 6, type: 'VEC2' },
    ],
    bufferViews: [{ buffer: 0, byteLength: floats.byteLength }],
    buffers: [{ uri, byteLength: floats.byteLength }],
    ...more,
  };
}

export function withSunAndCameras() {
  const gltf = cards(
    {},
    {
      cameras: [{ type: 'perspective', perspective: { yfov: 0.7, znear: 0.1, zfar: 50 } }],
      extensionsUsed: ['KHR_lights_punctual'],
      extensions: { KHR_lights_punctual: { lights: [{ type: 'directional', intensity: 2000 }] } },
    },
  );
  const tiltedDown = [-Math.sin(0.4), 0, 0, Math.cos(0.4)];
  gltf.nodes.push(
    { name: 'noon', rotation: tiltedDown, extensions: { KHR_lights_punctual: { light: 0 } } },
    { name: 'front', camera: 0, rotation: tiltedDown, translation: [0.5, 3, 3] },
    { name: 'close', camera: 0, rotation: tiltedDown, translation: [0.5, 2, 2] },
  );
  gltf.scenes[0].nodes.push(2, 3, 4);
  return gltf;
}

export const run = (folder, files, checks) =>
  shadowcheck(folder, ['run', ...files, '--check', checks, '--size', '256x144', '--frames', '4']);
