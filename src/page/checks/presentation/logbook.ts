import type { Observation } from '../../../model/evidence/presentation.ts';
import { passEnded } from '../../renderer/passes.ts';
import type { RendererProbe } from '../../renderer/probe.ts';
import { sceneDrawsOf } from '../../renderer/read-surface.ts';
import { callEnded, purposeOf } from '../../renderer/render-calls.ts';
import { discardRecords, recordEmitted, takeRecords } from '../../runtime/records.ts';
import { logNameOf } from '../../three/scene-graph.ts';

/** Hands over the presentation records so far, and each later one as it is emitted. */
export function followRecords(listener: (record: object) => void): void {
  const offer = (record: object): void => {
    if (String(Reflect.get(Object(record), 'type')).startsWith('presentation/')) listener(record);
  };
  for (const { record } of takeRecords()) offer(record);
  discardRecords();
  recordEmitted.listen(offer);
}

/** The path of the first part that could still be changed. */
function unfrozenPart(value: unknown, path: string): string | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (!Object.isFrozen(value)) return path;
  for (const [key, part] of Object.entries(value)) {
    const found = unfrozenPart(part, `${path}.${key}`);
    if (found) return found;
  }
}

/** Writes a scene's records and what the GPU was really asked to do into one log, in the order that they happen. */
export class Logbook {
  frame: number;
  private written = 0;
  private readonly lines: string[] = [];

  constructor(probe: RendererProbe, firstFrame: number) {
    this.frame = firstFrame;
    // A record is turned to text at once, so the log has it as it was published.
    followRecords((record) => this.write(record, unfrozenPart(record, 'record')));
    passEnded.listen((pass) => {
      const { role, light } = purposeOf(pass);
      const depth = pass.attachments.find(({ isDepth }) => isDepth);
      if (role === 'shadow' && depth)
        this.observe({ type: 'observed/write', light: light && logNameOf(light), texture: depth.info.id });
    });
    callEnded.listen((call) => {
      if (call.role !== 'picture' || !call.scene.isScene || call.scene.overrideMaterial) return;
      const bound = new Set(sceneDrawsOf(call).flatMap((command) => probe.texturesBoundBy(command)));
      const textures = [...bound].filter(({ format }) => format.startsWith('depth')).map(({ id }) => id);
      this.observe({ type: 'observed/draw', cameraId: call.camera.id, textures });
    });
    probe.watchCompletions(() => {
      const lines = this.written;
      return () => this.observe({ type: 'observed/completion', lines });
    });
  }

  /** The lines since the last call, as JSON. */
  take(): string[] {
    return this.lines.splice(0);
  }

  private observe(observation: Observation): void {
    this.write(observation);
  }

  private write(line: object, unfrozen?: string): void {
    this.written++;
    this.lines.push(JSON.stringify({ ...line, seen: { frame: this.frame, unfrozen } }));
  }
}
