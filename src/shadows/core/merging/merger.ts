import type { Renderer, Vector3 } from 'three/webgpu';
import type { Caster } from '../caster.ts';
import { CornerPool } from './corner-pool.ts';
import { type Group, groupCasters, suitsPool } from './grouping.ts';
import { Placement, RECORD_VECTORS, writeRecord } from './placement.ts';
import { type Draw, StandIns } from './stand-ins.ts';
import { VectorStore } from './vector-store.ts';

const LEAST_RECORDS = 4096;

/**
 * Draws many casters as the instances of few draws. Each pass is submitted before the next is recorded, so all of
 * them write their records to the start of one store.
 */
export class Merger {
  private readonly renderer: Renderer;
  private readonly records = new VectorStore();
  private readonly pool = new CornerPool();
  private readonly standIns = new StandIns(new Placement(this.records, this.pool.store));
  private floats = new Float32Array(0);

  constructor(renderer: Renderer) {
    this.renderer = renderer;
  }

  /** Call once in a pass, whose camera is at `eye`. Returns the casters that are left to draw. */
  draw(casters: readonly Caster[], eye: Vector3, draw: Draw): Caster[] {
    const { pool } = this;
    const shapes = casters.filter(suitsPool).map(({ geometry }) => geometry);
    if (pool.hold(this.renderer, shapes)) this.standIns.clear();
    const isPooled = (caster: Caster): boolean =>
      suitsPool(caster) && pool.firstCornerOf(caster.geometry) !== undefined;
    const { groups, singles } = groupCasters(casters, isPooled);
    if (groups.length > 0) this.write(groups, eye);
    let firstRecord = 0;
    for (const group of groups) {
      const entry = this.standIns.prepare(group, draw);
      // `merged` lets tools tell whom the draw shows, while the pass is recorded.
      const instances = { firstRecord, count: group.casters.length, merged: new WeakRef(group.casters) };
      if (entry) draw(Object.assign(entry.mesh, instances), entry.source, entry.override);
      else for (const caster of group.casters) singles.push(caster);
      firstRecord += group.casters.length;
    }
    return singles;
  }

  dispose(): void {
    this.standIns.clear();
    for (const store of [this.records, this.pool.store]) store.dispose();
  }

  private write(groups: Group[], eye: Vector3): void {
    const { renderer, records, pool } = this;
    const count = groups.reduce((sum, { casters }) => sum + casters.length, 0);
    const vectors = count * RECORD_VECTORS;
    if (records.reserve(Math.max(vectors, LEAST_RECORDS * RECORD_VECTORS))) this.standIns.clear();
    if (this.floats.length < 4 * vectors) this.floats = new Float32Array(4 * records.capacity);

    const { floats } = this;
    let record = 0;
    for (const { shape, casters } of groups) {
      for (const { object, geometry } of casters) {
        const firstCorner = typeof shape === 'number' ? (pool.firstCornerOf(geometry) as number) : 0;
        writeRecord(floats, record++, object.matrixWorld, eye, firstCorner);
      }
    }
    records.write(renderer, 0, floats.subarray(0, 4 * vectors));
  }
}
