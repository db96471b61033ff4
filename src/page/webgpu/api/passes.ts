import { type Attachment, type Pass, passBegun, passEnded, type Rectangle } from '../../renderer/passes.ts';
import type { ViewInfo } from '../../renderer/resources.ts';
import { clearStencil } from '../../renderer/stencil.ts';
import { intercept, Signal } from '../../runtime/intercept.ts';
import { timeline } from '../../runtime/records.ts';
import { isProbing } from './device.ts';
import { attachTally, DrawTally, keepCommands, tallyOf, watchDraws } from './draws.ts';
import { viewInfo } from './resources.ts';

/** A listener of `computeBegun` may ask for timestamps. */
export interface ComputePass {
  device?: GPUDevice;
  queries?: Pick<GPUComputePassDescriptor, 'timestampWrites'>;
}

const devices = new WeakMap<GPUCommandEncoder, GPUDevice>();

/** One backend render pass. */
export class GpuPass extends DrawTally implements Pass {
  readonly index: number;
  readonly commandEncoder: GPUCommandEncoder;
  readonly device?: GPUDevice;
  readonly attachments: Attachment[];
  readonly resolves: ViewInfo[];
  override viewport: Rectangle;
  scissor: Rectangle;
  readonly queriesOcclusion: boolean;
  /** A listener of `passBegun` may set these; they are added to the pass's descriptor. */
  queries?: Pick<GPURenderPassDescriptor, 'timestampWrites' | 'occlusionQuerySet'>;

  constructor(index: number, descriptor: GPURenderPassDescriptor, commandEncoder: GPUCommandEncoder) {
    super();
    this.index = index;
    this.queriesOcclusion = Boolean(descriptor.occlusionQuerySet);
    this.commandEncoder = commandEncoder;
    this.device = devices.get(commandEncoder);
    this.attachments = [...descriptor.colorAttachments].flatMap((colour) =>
      colour ? { ...viewInfo(colour.view), isDepth: false, cleared: colour.loadOp === 'clear' } : [],
    );
    this.resolves = [...descriptor.colorAttachments].flatMap((colour) =>
      colour?.resolveTarget ? viewInfo(colour.resolveTarget) : [],
    );
    const depth = descriptor.depthStencilAttachment;
    if (depth)
      this.attachments.push({ ...viewInfo(depth.view), isDepth: true, cleared: depth.depthLoadOp === 'clear' });
    if (depth?.stencilLoadOp) {
      this.stencilBuffer = viewInfo(depth.view).texture;
      if (depth.stencilLoadOp === 'clear') clearStencil(this.stencilBuffer, depth.stencilClearValue ?? 0);
    }
    this.viewport = this.scissor = [0, 0, this.attachments[0]?.info.width ?? 0, this.attachments[0]?.info.height ?? 0];
  }
}

/** Sent after `passEnded`, when the pass's command encoder takes copies again. */
export const passClosed = new Signal<[GpuPass]>();
export const computeBegun = new Signal<[ComputePass]>();

/** Clearing a large map is most of what a skipped pass would cost in software. A transient attachment must be cleared. */
function withoutClears(descriptor: GPURenderPassDescriptor): GPURenderPassDescriptor {
  const { colorAttachments, depthStencilAttachment: depth } = descriptor;
  return {
    ...descriptor,
    colorAttachments: [...colorAttachments].map((colour) =>
      colour?.storeOp === 'store' ? { ...colour, loadOp: 'load' } : colour,
    ),
    depthStencilAttachment: depth?.depthStoreOp === 'store' ? { ...depth, depthLoadOp: 'load' } : depth,
  };
}

export function watchPasses(forReplay: boolean): void {
  const passEncoder = GPURenderPassEncoder.prototype;
  const passOf = (encoder: GPURenderPassEncoder): GpuPass | undefined => tallyOf(encoder) as GpuPass | undefined;
  watchDraws(passEncoder);
  watchDraws(GPURenderBundleEncoder.prototype);
  keepCommands(forReplay);

  intercept(GPUDevice.prototype, 'createCommandEncoder', (original, args, device) => {
    const encoder = original(...args);
    devices.set(encoder, device);
    return encoder;
  });
  intercept(GPUCommandEncoder.prototype, 'beginComputePass', (original, [descriptor], commandEncoder) => {
    const pass: ComputePass = { device: devices.get(commandEncoder) };
    if (!isProbing()) computeBegun.send(pass);
    return original({ ...descriptor, ...pass.queries });
  });
  intercept(GPUCommandEncoder.prototype, 'beginRenderPass', (original, [descriptor], commandEncoder) => {
    if (isProbing()) return original(descriptor);
    const pass = new GpuPass(timeline.passesBegun++, descriptor, commandEncoder);
    passBegun.send(pass);
    const encoder = original({ ...(pass.skipped ? withoutClears(descriptor) : descriptor), ...pass.queries });
    attachTally(encoder, pass);
    return encoder;
  });
  intercept(passEncoder, 'setViewport', (original, args, encoder) => {
    const pass = passOf(encoder);
    if (pass) pass.viewport = args.slice(0, 4) as Rectangle;
    return original(...args);
  });
  intercept(passEncoder, 'setScissorRect', (original, args, encoder) => {
    const pass = passOf(encoder);
    if (pass) pass.scissor = args;
    return original(...args);
  });
  intercept(passEncoder, 'setStencilReference', (original, [reference], encoder) => {
    const pass = passOf(encoder);
    if (pass) pass.stencilReference = reference;
    return original(reference);
  });
  intercept(passEncoder, 'executeBundles', (original, [bundles], encoder) => {
    const pass = passOf(encoder);
    for (const bundle of bundles) pass?.addBundle(tallyOf(bundle) ?? new DrawTally());
    return original(pass?.skipped ? [] : bundles);
  });
  intercept(passEncoder, 'end', (original, _, encoder) => {
    const pass = passOf(encoder);
    if (pass) passEnded.send(pass);
    original();
    if (pass) passClosed.send(pass);
    return undefined;
  });

  intercept(GPUDevice.prototype, 'createRenderBundleEncoder', (original, args) => {
    const encoder = original(...args);
    attachTally(encoder, new DrawTally());
    return encoder;
  });
  intercept(GPURenderBundleEncoder.prototype, 'finish', (original, args, encoder) => {
    const bundle = original(...args);
    attachTally(bundle, tallyOf(encoder));
    return bundle;
  });
}
