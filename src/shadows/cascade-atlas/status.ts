/** What a node did in its last update. */
export interface ShadowStatus {
  /** Cascades, cube faces, or a spot light's one map. */
  maps: number;
  mapsUpdated: number;
  /** Left for a later frame by the pass budget. */
  mapsDeferred: number;
  draws: number;
  /** In the whole scene. */
  casters: number;
  filter: 'PCF' | 'PCSS';
  radiusTexels: number;
  /** The march's length, or 0 while it is off. */
  contactMetres: number;
  /** The contact depth's work, which all lights share. It is not part of `mapsUpdated` or `draws`. */
  contactPasses: number;
  contactDraws: number;
  /** CPU time spent finding changes and recording the maps' passes. It says nothing of the GPU's time. */
  cpuRecordMs: number;
}

/** `noun` is the light's word for its maps. */
export function formatStatus(noun: string, status: ShadowStatus): string {
  const { mapsDeferred, contactMetres } = status;
  return [
    `${noun} ${status.maps}`,
    `updated ${status.mapsUpdated}${mapsDeferred > 0 ? ` (${mapsDeferred} deferred)` : ''}`,
    `draws ${status.draws}`,
    `casters ${status.casters}`,
    `${status.filter} radius ${status.radiusTexels}`,
    contactMetres > 0 ? `contact ${contactMetres} m (draws ${status.contactDraws})` : 'contact off',
    `CPU recording ${status.cpuRecordMs.toFixed(2)} ms`,
  ].join(' | ');
}
