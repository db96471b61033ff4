import { TorusKnotGeometry } from 'three';
import { expect, test } from 'vitest';
import { castOnThreads } from '../../../dist/capture/ray-threads.js';
import { castBatch } from '../../../src/truth/rays/cast-batch.ts';
import { castersOf } from '../../../src/truth/rays/casters.ts';

test('other threads find exactly the hits that this one does', async () => {
  const { attributes, index } = new TorusKnotGeometry(1, 0.3, 128, 16);
  const draws = [{ shape: 0, firstVertex: 0, instanceCount: 1, opacity: 'solid' }];
  const { tree } = castersOf({
    origin: [0, 0, 0],
    positions: attributes.position.array,
    corners: Uint32Array.from(index.array),
    shapes: [{ firstCorner: 0, cornerCount: index.count, vertexCount: attributes.position.count }],
    draws,
  });
  const rays = Float64Array.from(
    Array.from({ length: 4096 }, (_, at) => [(at % 64) / 16 - 2, at / 1024 - 2, 5, 0, 0, -1, 9]).flat(),
  );
  for (const wanted of ['nearest', 'all']) {
    const here = castBatch({ tree, rays, wanted });
    expect(here.hits.length).toBeGreaterThan(4000);
    expect(await castOnThreads({ tree, rays, wanted })).toEqual(here);
  }
});
