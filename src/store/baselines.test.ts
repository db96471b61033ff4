import { expect, test } from 'vitest';
import { deviceFolder } from './baselines.ts';

const folderOf = (description) => deviceFolder({ adapter: { type: 'software', architecture: '', description } });

test("another rasteriser's baselines are kept apart from SwiftShader's", () => {
  expect(folderOf('ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero)), SwiftShader driver)')).toBe('');
  expect(folderOf('ANGLE (Microsoft, Microsoft Basic Render Driver Direct3D11 vs_5_0 ps_5_0, D3D11)')).toBe(
    'software-warp',
  );
  expect(folderOf('llvmpipe (LLVM 15.0.7, 256 bits)')).toBe('software-llvmpipe');
});
