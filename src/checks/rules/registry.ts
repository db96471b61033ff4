import { csmBiasNode } from './csm-bias-node.ts';
import { csmDepthRange } from './csm-depth-range.ts';
import { csmDispose } from './csm-dispose.ts';
import { csmIgnoredUpdate } from './csm-ignored-update.ts';
import { csmLateFrame } from './csm-late-frame.ts';
import { csmLostFilter } from './csm-lost-filter.ts';
import { csmLostMapType } from './csm-lost-map-type.ts';
import { csmStaleFrustums } from './csm-stale-frustums.ts';
import { defaultNodeValue } from './default-node-value.ts';
import { detachedTarget } from './detached-target.ts';
import { disposedLight } from './disposed-light.ts';
import { firstFrame } from './first-frame.ts';
import { frozenMaps } from './frozen-maps.ts';
import { ignoredSetting } from './ignored-setting.ts';
import { ignoredShadowNode } from './ignored-shadow-node.ts';
import { lateAttach } from './late-attach.ts';
import { liveMapSize } from './live-map-size.ts';
import { localReceiverPosition } from './local-receiver-position.ts';
import { noDepthMaterial } from './no-depth-material.ts';
import { nodeDirection } from './node-direction.ts';
import { nonSquarePcf } from './non-square-pcf.ts';
import { outsideCsm } from './outside-csm.ts';
import { overlayLight } from './overlay-light.ts';
import { pcfSoftRemoved } from './pcf-soft-removed.ts';
import { readback } from './readback.ts';
import { redraw } from './redraw.ts';
import { reversedFar } from './reversed-far.ts';
import type { Rule } from './rule.ts';
import { shadowsDisabled } from './shadows-disabled.ts';
import { sharedBias } from './shared-bias.ts';
import { sharedFit } from './shared-fit.ts';
import { staleProjection } from './stale-projection.ts';
import { sunUnregistered } from './sun-unregistered.ts';
import { sunVsm } from './sun-vsm.ts';
import { tileGutter } from './tile-gutter.ts';
import { tileLayers } from './tile-layers.ts';
import { tileReplaced } from './tile-replaced.ts';
import { tileResolution } from './tile-resolution.ts';
import { tileReversedDepth } from './tile-reversed-depth.ts';
import { tileTransmitted } from './tile-transmitted.ts';
import { tileVsm } from './tile-vsm.ts';
import { tooManySamplers } from './too-many-samplers.ts';
import { unresizedMap } from './unresized-map.ts';
import { unsharedCutOut } from './unshared-cut-out.ts';
import { wideMapType } from './wide-map-type.ts';

export const RULES: Rule[] = [
  lateAttach,
  defaultNodeValue,
  disposedLight,
  shadowsDisabled,
  liveMapSize,
  staleProjection,
  detachedTarget,
  pcfSoftRemoved,
  nonSquarePcf,
  wideMapType,
  reversedFar,
  firstFrame,
  overlayLight,
  sharedFit,
  localReceiverPosition,
  unsharedCutOut,
  redraw,
  readback,
  nodeDirection,
  ignoredSetting,
  sharedBias,
  csmStaleFrustums,
  csmDepthRange,
  csmLostFilter,
  csmLostMapType,
  csmBiasNode,
  csmIgnoredUpdate,
  csmLateFrame,
  csmDispose,
  tileVsm,
  tileReversedDepth,
  tileTransmitted,
  tileResolution,
  tileLayers,
  tileGutter,
  tileReplaced,
  sunUnregistered,
  sunVsm,
  noDepthMaterial,
  frozenMaps,
  unresizedMap,
  outsideCsm,
  ignoredShadowNode,
  tooManySamplers,
];
