import { intercept } from '../../runtime/intercept.ts';
import { asWebGl1 } from '../api/webgl1.ts';

/** Every revision's constructor sets it before it asks for a context. */
const EARLY_FIELD = 'autoClearStencil';

const define = (owner: object, name: string, value: unknown): void =>
  void Object.defineProperty(owner, name, { value, writable: true, enumerable: true, configurable: true });

/** Before r106 a renderer does not announce itself. It is whole by the time that anything looks for its `render`. */
function announceOnceBuilt(renderer: object): void {
  let render: unknown;
  Object.defineProperty(renderer, 'render', {
    configurable: true,
    set(value) {
      render = value;
    },
    get() {
      define(renderer, 'render', render);
      Reflect.get(globalThis, '__THREE_DEVTOOLS__')?.dispatchEvent(new CustomEvent('observe', { detail: renderer }));
      return Reflect.get(renderer, 'render');
    },
  });
}

/** Gives each renderer that asks for WebGL 1, as all did before r118, a context that the probes can follow. */
export function watchWebGl1Renderers(): void {
  let building: object | undefined;
  Object.defineProperty(Object.prototype, EARLY_FIELD, {
    configurable: true,
    set(value) {
      define(this, EARLY_FIELD, value);
      building = this;
      queueMicrotask(() => {
        building = undefined;
      });
    },
  });
  const canvases = HTMLCanvasElement.prototype as { getContext(kind: string, options?: object): unknown };
  intercept(canvases, 'getContext', (original, [kind, options], canvas) => {
    const renderer = building;
    building = undefined;
    const gl = renderer && kind.endsWith('webgl') && canvas.getContext('webgl2', options);
    if (!renderer || !gl) return original(kind, options);
    announceOnceBuilt(renderer);
    return asWebGl1(gl as WebGL2RenderingContext);
  });
}
