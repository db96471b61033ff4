import type { Renderer } from 'three/webgpu';
import { backendOf, deviceLost, submittedWorkDone } from '../core/backend.ts';

/** One device, for as long as it lasts. */
export interface DeviceLife {
  /** How many devices were lost before this one. */
  readonly generation: number;
  isLost: boolean;
  /** Settles when all that is submitted by now has run, or the device is gone. */
  queueDone(): Promise<void>;
}

/** Follows the renderer's device. */
export class DeviceWatch {
  private readonly lives = new WeakMap<object, DeviceLife>();
  private onLoss: (() => void) | undefined;
  private current: DeviceLife | undefined;

  constructor(onLoss: () => void) {
    this.onLoss = onLoss;
  }

  lifeOf(renderer: Renderer): DeviceLife {
    const device = backendOf(renderer).gl ?? backendOf(renderer).device;
    const known = this.lives.get(device);
    if (known) return known;
    // An app may bring its next renderer before word of the loss arrives; the old maps are gone either way.
    if (this.current) this.lose(this.current);
    const life: DeviceLife = {
      generation: this.current ? this.current.generation + 1 : 0,
      isLost: false,
      // A lost device settles this promise too, so it proves completion only if the device is still there after it.
      queueDone: () => submittedWorkDone(renderer).catch(() => this.lose(life)),
    };
    void deviceLost(renderer).then(() => this.lose(life));
    this.lives.set(device, life);
    this.current = life;
    return life;
  }

  /** `device.lost` keeps its listeners for the device's life, and must not keep the owner too. */
  stop(): void {
    this.onLoss = undefined;
  }

  private lose(life: DeviceLife): void {
    if (life.isLost) return;
    life.isLost = true;
    this.onLoss?.();
  }
}
