import type { Material, Mesh, Scene } from 'three/webgpu';
import type { AppPlan } from '../../../model/config/plan.ts';
import type { LivePage } from '../../../model/protocol/app.ts';
import type { ProbeOptions } from '../../../model/protocol/probe.ts';
import { probeOf } from '../../renderer/probe.ts';
import { clockMs, holdClock, isRealTime, realAnimationFrame, realNow, runInRealTime } from '../../runtime/clock.ts';
import { awaitGpu } from '../../runtime/heartbeat.ts';
import { beginUndoable, forThisCheck } from '../../runtime/intercept.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { discardRecords, timeline } from '../../runtime/records.ts';
import type { Director } from '../../stage/director.ts';
import type { ProbeHost, Stage } from '../../stage/stage.ts';
import { materialsOf } from '../../three/caster-state.ts';
import { AppWatch, CALM_FRAMES, contentsOf, isProblem } from './app-watch.ts';
import { STEPS_HINT, unfitness } from './obstacles.ts';
import { resumeTimers } from './timers.ts';

/** How long a page may show nothing to check, and load nothing, before that is taken as its answer. */
const PATIENCE_MS = 5000;
/** An app that keeps changing for this many frames is taken as it is. */
const SETTLING_FRAMES = 20;
/** How often the answer to a request that was under way may still change the scene. */
const SETTLING_ROUNDS = 3;

const STATE_HINT = 'Bring the app to the state to check, and wait for that, before the matcher.';

/** Shaders that were built with a material's `receivedShadowNode` are cached, so it is taken off the material itself. */
function removeShadowTints(scene: Scene): () => void {
  const tints = new Map<Material, unknown>();
  const setTint = (material: Material, receivedShadowNode: unknown): void =>
    void Object.assign(material, { receivedShadowNode, needsUpdate: true });
  scene.traverse((object) => {
    for (const material of materialsOf(object as Mesh)) {
      const tint = material && Reflect.get(material, 'receivedShadowNode');
      if (!tint) continue;
      tints.set(material, tint);
      setTint(material, null);
    }
  });
  return () => {
    for (const [material, tint] of tints) if (!Reflect.get(material, 'receivedShadowNode')) setTint(material, tint);
  };
}

/** An app that runs in real time under somebody else's test, and is lent to the checks now and then. */
export class LiveApp implements LivePage {
  /** Of the check under way. */
  director?: Director;
  isTiming = false;
  private readonly host: ProbeHost;
  private readonly watch: AppWatch;
  private readonly drawOffscreen: () => void;
  private readonly undos: (() => void)[] = [];
  private isBorrowed = false;
  private hasDrawn = false;
  private leadMs = 0;

  constructor(host: ProbeHost, drawOffscreen: () => void) {
    this.host = host;
    this.drawOffscreen = drawOffscreen;
    this.watch = new AppWatch(host);
    runInRealTime(0);
    discardRecords();
    const countFrame = (): void => {
      if (isRealTime()) timeline.serial++;
      realAnimationFrame(countFrame);
    };
    countFrame();
    // Apps compare these with `performance.now()`, which a check sets apart from the browser's own clock.
    this.shiftGetter(Event.prototype, 'timeStamp', 1);
    this.shiftGetter(Performance.prototype, 'timeOrigin', -1);
  }

  async borrow(options: ProbeOptions): Promise<void> {
    this.host.options.plan = options.plan;
    if (!this.isBorrowed) await this.holdAtRest();
    this.host.openStage = () => this.openStage(options);
  }

  async endCheck(): Promise<void> {
    const { director } = this;
    try {
      director?.probe.keepCommands(true);
      director?.release();
      // The controls, and lights that follow the camera, come back with the next frame.
      await director?.stage.draw(director.tick(0), () => {}, director.camera);
    } finally {
      for (const undo of this.undos.splice(0)) undo();
      this.director = undefined;
      this.isTiming = false;
      timeline.serial++;
    }
  }

  async giveBack(): Promise<void> {
    this.isBorrowed = false;
    try {
      if (!this.hasDrawn) return;
      // An app that draws on demand would go on showing the last picture of the check.
      const stage = await this.openStage({ present: true, plan: this.host.options.plan });
      await stage.draw({ time: 0, frame: 0 }, () => {}, stage.camera);
    } finally {
      this.hasDrawn = false;
      await this.endCheck();
      this.resume();
    }
  }

  private get app(): AppPlan {
    return this.host.options.plan.source as AppPlan;
  }

  private async openStage({ present, plainShadows }: ProbeOptions): Promise<Stage> {
    const { stackTraceLimit } = Error as { stackTraceLimit?: number };
    this.undos.push(beginUndoable(), () => Object.assign(Error, { stackTraceLimit }));
    this.isTiming = present === true;
    if (!present && navigator.gpu) forThisCheck(this.drawOffscreen);
    const stage = await this.watch.openStage(this.app).catch((error) => {
      if (!(error instanceof PageProblem)) throw error;
      throw new PageProblem(error.kind, error.message, error.hint?.replace(STEPS_HINT, STATE_HINT));
    });
    this.hasDrawn = true;
    if (plainShadows) this.undos.push(removeShadowTints(stage.scene));
    return Object.assign(stage, { outlivesCheck: true, keyboard: undefined, scrolling: undefined });
  }

  private async holdAtRest(): Promise<void> {
    this.isBorrowed = true;
    for (let round = 1; ; round++) {
      await this.comeToRest();
      if (!this.isBorrowed) return;
      holdClock();
      // With no new frame to ask for more, what is under way comes to an end.
      if (!(await this.watch.work.finish()) || round === SETTLING_ROUNDS) return;
      this.resume();
    }
  }

  /** A click shows only some frames later, or when the model that it asked for has arrived. */
  private async comeToRest(): Promise<void> {
    const { watch } = this;
    let [contents, calmFrames, shownFrames, busyAtMs] = ['', 0, 0, realNow()];
    while (this.isBorrowed) {
      await new Promise(realAnimationFrame);
      watch.sightings.forgetHidden();
      const choice = watch.choose(this.app);
      calmFrames = contentsOf(choice) === contents ? calmFrames + 1 : 0;
      contents = contentsOf(choice);
      if (!isProblem(choice)) {
        await awaitGpu(probeOf(choice.renderer).finish());
        if (calmFrames >= CALM_FRAMES || ++shownFrames >= SETTLING_FRAMES) return;
      } else if (choice.message === unfitness(watch.census)?.message) return;
      else if (choice.kind === 'timeout' || calmFrames === 0) busyAtMs = realNow();
      else if (realNow() - busyAtMs > PATIENCE_MS) return;
    }
  }

  /** The clock goes on from where the checks left it: a game would take their real duration for one long frame. */
  private resume(): void {
    if (isRealTime()) return;
    this.leadMs = clockMs() - realNow();
    runInRealTime(this.leadMs);
    resumeTimers();
  }

  private shiftGetter(prototype: object, name: string, sign: number): void {
    const real = Object.getOwnPropertyDescriptor(prototype, name)?.get as () => number;
    const shiftMs = (): number => sign * this.leadMs;
    Object.defineProperty(prototype, name, {
      get() {
        return real.call(this) + shiftMs();
      },
    });
  }
}
