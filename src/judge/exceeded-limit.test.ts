import { expect, test } from 'vitest';
import { withExceededLimit } from './exceeded-limit.ts';

const message = `Buffer size (536870912) exceeds the max buffer size limit (268435456).
 - While validating [BufferDescriptor ""Dawn_DynamicUploaderStaging""]
 - While [Failed to format error: "calling %s.WriteTexture(%s, (%u bytes), %s, %s)"]`;
const causes = (unmetLimits) =>
  withExceededLimit([{ kind: 'validation', message }, { kind: 'blank' }], {
    adapter: { limits: { maxBufferSize: 268435456 }, unmetLimits },
  });

test('a texture too large to upload is named, and is no fault of a scene that asked for the room', () => {
  expect(causes({})).toMatchObject([{ kind: 'limit', message: expect.stringMatching(/texture .*512 MiB.*256 MiB/) }]);
  expect(causes({ maxBufferSize: 2 ** 31 })).toMatchObject([{ kind: 'adapter-limit' }]);
});
