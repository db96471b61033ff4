import { intercept } from '../../runtime/intercept.ts';
import { takes } from '../switch.ts';
import {
  areSame,
  type Inputs,
  inputsOf,
  logCall,
  noteUnknownWrites,
  noteWrite,
  partViewed,
  type Resource,
  watchContents,
} from './contents.ts';

/** A render pass as the browser was given it. */
interface LoggedPass {
  calls: unknown[];
  targets: ReturnType<typeof partViewed>[];
  /** Its result owes nothing to what its targets held. */
  clearsAll: boolean;
  /** With no draw, it would leave its targets as they are. */
  keepsAll: boolean;
}

/** What an encoder was given, in order: a pass, the target of a copy, or null for work that may write anywhere. */
type Command = LoggedPass | Resource | null;

type Methods = Record<string, (...args: unknown[]) => unknown>;

const DRAWS = ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect', 'executeBundles'];
const COPIES = [
  'copyBufferToBuffer',
  'copyBufferToTexture',
  'copyTextureToBuffer',
  'copyTextureToTexture',
  'resolveQuerySet',
  'clearBuffer',
];

const commandsOf = new WeakMap<GPUCommandEncoder | GPUCommandBuffer, Command[]>();
const passes = new WeakMap<object, LoggedPass>();
/** For each layer and mip level of a texture, the work whose result it holds. */
const held = new WeakMap<Resource, Map<string, Inputs>>();
let isWatching = false;

const isResource = (value: unknown): value is Resource => value instanceof GPUBuffer || value instanceof GPUTexture;

function overwrite(resource: Resource): void {
  noteWrite(resource);
  held.delete(resource);
}

function record(encoder: GPUCommandEncoder, command: Command): void {
  commandsOf.set(encoder, commandsOf.get(encoder) ?? []);
  commandsOf.get(encoder)?.push(command);
}

/** A page's own timestamps, as of three's Inspector, are no reason to draw: outside the trace they mean nothing. */
function logPass(descriptor: GPURenderPassDescriptor): LoggedPass {
  const { colorAttachments, depthStencilAttachment: depth, occlusionQuerySet } = descriptor;
  const pass: LoggedPass = {
    calls: [occlusionQuerySet],
    targets: [],
    clearsAll: true,
    keepsAll: true,
  };
  for (const attachment of [...colorAttachments, depth]) {
    if (!attachment) continue;
    const { view, resolveTarget, ...settings } = attachment as GPURenderPassColorAttachment;
    const targets = (resolveTarget ? [view, resolveTarget] : [view]).map(partViewed);
    const words = JSON.stringify(settings);
    pass.targets.push(...targets);
    pass.calls.push(words, ...targets.flatMap(({ texture, part }) => [texture, part]));
    pass.clearsAll &&= !/"load"|ReadOnly":true|"depthSlice":\d/.test(words);
    pass.keepsAll &&= !resolveTarget && !/"clear"|"discard"/.test(words);
  }
  return pass;
}

/** Notes what a command buffer will write. False if that is only what its targets hold already. */
function apply(commands: Command[]): boolean {
  for (const command of commands) {
    if (command === null) noteUnknownWrites();
    else if (isResource(command)) overwrite(command);
    else if (!command.keepsAll) {
      const inputs = inputsOf(command.calls);
      const isHeld = ({ texture, part }: LoggedPass['targets'][number]): boolean => {
        const last = held.get(texture)?.get(part);
        return Boolean(inputs && last && areSame(inputs, last));
      };
      if (commands.length === 1 && command.targets.every(isHeld)) return false;
      if (!inputs) noteUnknownWrites();
      for (const { texture, part } of command.targets) {
        noteWrite(texture);
        const parts = held.get(texture) ?? new Map<string, Inputs>();
        if (inputs && command.clearsAll) held.set(texture, parts.set(part, inputs));
        else parts.delete(part);
      }
    }
  }
  return true;
}

function watchEncoders(): void {
  const encoder = GPUCommandEncoder.prototype;
  intercept(encoder, 'beginRenderPass', (original, [descriptor], self) => {
    const [begun, pass] = [original(descriptor), logPass(descriptor)];
    passes.set(begun, pass);
    record(self, pass);
    return begun;
  });
  intercept(encoder, 'beginComputePass', (original, args, self) => {
    record(self, null);
    return original(...args);
  });
  for (const name of COPIES) {
    intercept(encoder as unknown as Methods, name, (original, args, self) => {
      const named = args.flatMap((arg) => [arg, Object(arg).texture, Object(arg).buffer]).filter(isResource);
      record(self as unknown as GPUCommandEncoder, named.at(-1) ?? null);
      return original(...args);
    });
  }
  intercept(encoder, 'finish', (original, args, self) => {
    const finished = original(...args);
    commandsOf.set(finished, commandsOf.get(self) ?? []);
    return finished;
  });

  const passEncoder = GPURenderPassEncoder.prototype as unknown as Methods;
  for (const [name, { value: original }] of Object.entries(Object.getOwnPropertyDescriptors(passEncoder))) {
    if (typeof original !== 'function' || name === 'constructor') continue;
    const isDraw = DRAWS.includes(name);
    passEncoder[name] = function (this: object, ...args) {
      const pass = passes.get(this) as LoggedPass;
      pass.calls.push(name);
      logCall(pass.calls, args);
      if (isDraw) pass.keepsAll = false;
      return original.apply(this, args);
    };
  }
}

/**
 * Keeps from the GPU a pass that would draw again, from the same inputs, what its targets still hold: a map during
 * warm-up, or under a light and casters that stand still. That is most of what a check costs in software, and no
 * pixel differs. Call it before anything else wraps WebGPU, so that it sees what really reaches the browser.
 */
export function dropRepeats(): void {
  if (!takes('repeated-passes')) return;
  isWatching = true;
  watchContents(overwrite);
  watchEncoders();
  intercept(GPUQueue.prototype, 'submit', (original, [buffers]) =>
    original([...buffers].filter((buffer) => apply(commandsOf.get(buffer) ?? [null]))),
  );
}

/** Returns what runs `read`, unless the calls that it would make and all that they read are those of the first time, or the last. */
export function rememberReadings<Result>(): (calls: () => unknown[], read: () => Result) => Result {
  const known: { inputs: Inputs; result: Result }[] = [];
  return (calls, read) => {
    if (!isWatching || !takes('repeated-readings')) return read();
    const logged: unknown[] = [];
    logCall(logged, calls());
    const inputs = inputsOf(logged);
    const same = inputs && known.find((earlier) => areSame(inputs, earlier.inputs));
    if (same) return same.result;
    const result = read();
    if (inputs) known.splice(1, 1, { inputs, result });
    return result;
  };
}
