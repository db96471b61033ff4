import { type DirectionalLight, Vector3 } from 'three/webgpu';
import type { LightingTransportSnapshot, PhysicsPresentationCandidate } from './inputs.ts';

/** Names the signal that drives the sun, and the gates that it must pass. */
export interface LightSource {
  providerId: string;
  signalId: string;
  maxStalenessSeconds: number;
  /** For the provider's error and the node's `lightTolerance` together. */
  maxAngularErrorRadians: number;
  /** The broadest source that one direction may stand for. Default: 0.01, twice the sun's radius. */
  maxSupportRadians?: number;
}

const MAX_SUPPORT_RADIANS = 0.01;

/** The start of every visibility factor id of one light. */
export const factorPrefixOf = (shadowOwner: string): string => `shadow-visibility/${shadowOwner}/`;

/** A sun whose direction comes from a lighting provider. */
export class SourcedLight {
  private readonly light: DirectionalLight;
  private readonly source: LightSource;
  private readonly shadowOwner: string;
  private readonly cacheErrorRadians: number;
  private last: LightingTransportSnapshot | undefined;

  constructor(light: DirectionalLight, source: LightSource, shadowOwner: string, cacheErrorRadians: number) {
    this.light = light;
    this.source = source;
    this.shadowOwner = shadowOwner;
    this.cacheErrorRadians = cacheErrorRadians;
  }

  /** Turns the light to the snapshot's direction, or leaves it and returns why the snapshot is refused. */
  follow(lighting: LightingTransportSnapshot | undefined, candidate: PhysicsPresentationCandidate): string | undefined {
    if (!lighting) return 'the light has a physical source, and the frame has no lighting snapshot';
    const problem =
      this.ofIdentity(lighting, candidate) ?? this.ofTime(lighting, candidate) ?? this.ofDirection(lighting);
    if (problem) return `the lighting snapshot ${lighting.lightingSnapshotId} ${problem}`;
    this.last = lighting;
    const { light } = this;
    const target = light.target.getWorldPosition(new Vector3());
    const distance = light.getWorldPosition(new Vector3()).distanceTo(target) || 1;
    light.position
      .copy(target)
      .addScaledVector(new Vector3().copy(lighting.sourceDirection.currentPresented), distance);
    light.parent?.worldToLocal(light.position);
  }

  private ofIdentity(lighting: LightingTransportSnapshot, { contextId }: PhysicsPresentationCandidate) {
    const { providerId, signalId } = this.source;
    const expected = { contextId, providerId, signalId, basis: 'physics', validity: 'valid' };
    for (const [field, value] of Object.entries(expected)) {
      const given: unknown = Reflect.get(lighting, field);
      if (given !== value) return `has the ${field} "${given}", not "${value}"`;
    }
    for (const field of ['stateGeneration', 'resourceGeneration'] as const) {
      if (!(lighting[field] >= (this.last?.[field] ?? 0))) return `goes back to ${field} ${lighting[field]}`;
    }
    if (lighting.attenuationFactorIds.some((id) => id.startsWith(factorPrefixOf(this.shadowOwner))))
      return 'is attenuated by this shadow already';
  }

  private ofTime(lighting: LightingTransportSnapshot, { requestedInstant: now }: PhysicsPresentationCandidate) {
    const { requestedInstant: asked, actualPhysicsTime: actual, clockMapping: mapping } = lighting;
    if (asked.clockId !== now.clockId || asked.seconds !== now.seconds)
      return `answers for ${asked.seconds} s of "${asked.clockId}", not ${now.seconds} s of "${now.clockId}"`;
    const isMapped = mapping?.fromClockId === actual.clockId && mapping.toClockId === now.clockId;
    if (actual.clockId !== now.clockId && !isMapped)
      return `has no clock mapping from "${actual.clockId}" to "${now.clockId}"`;
    const stalenessSeconds = Math.abs(now.seconds - actual.seconds - (isMapped ? mapping.offsetSeconds : 0));
    if (!(stalenessSeconds <= this.source.maxStalenessSeconds))
      return `is ${stalenessSeconds} s stale, over the ${this.source.maxStalenessSeconds} s allowed`;
    if (!(lighting.leasedUntilSeconds >= now.seconds)) return `was leased only until ${lighting.leasedUntilSeconds} s`;
  }

  private ofDirection({ sourceDirection, supportRadians, angularErrorRadians }: LightingTransportSnapshot) {
    const { maxAngularErrorRadians, maxSupportRadians = MAX_SUPPORT_RADIANS } = this.source;
    const { x, y, z } = sourceDirection.currentPresented;
    if (!(Math.abs(Math.hypot(x, y, z) - 1) < 1e-4)) return 'has a direction that is not a unit vector';
    if (!(supportRadians <= maxSupportRadians))
      return `is too broad for one direction: ${supportRadians} rad in radius, over the ${maxSupportRadians} allowed`;
    const errorRadians = angularErrorRadians + this.cacheErrorRadians;
    if (!(errorRadians <= maxAngularErrorRadians))
      return `has an angular error of ${errorRadians} rad with the cache's, over the ${maxAngularErrorRadians} allowed`;
  }
}
