export * from './correctness.page.js';
export * from './hosts.page.js';
export * from './policy.page.js';
export * from './softness.page.js';
