export * from './cascade-atlas/index.ts';
export { ClipmapShadowNode } from './clipmap/clipmap-shadow-node.ts';
export type { ClipmapOptions } from './clipmap/options.ts';
export type { ClipmapCommit, ClipmapStatus, ClipmapUpdate } from './clipmap/status.ts';
export type { CasterHint } from './core/caster-tracker.ts';
export type { CacheListener, CacheRecord } from './core/commit-log.ts';
export type { MapDescription, ShadowDescription } from './description.ts';
export * from './presentation/index.ts';
