// The bundler resolves these to three's file, or to an empty module on a revision that lacks it.
declare module 'shadowcheck:optional/three/addons/*' {
  export const SunLight: unknown;
  export const SunLightNode: unknown;
}
