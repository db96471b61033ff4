import { expect, test } from 'vitest';
import { viewerBundle } from './viewer-bundle.ts';

test("the viewer holds no schema, whose library is large and tries eval, which the page's policy forbids", async () => {
  expect((await viewerBundle()).script.includes('ZodError')).toBe(false);
});
