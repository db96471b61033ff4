export interface BuildRequest {
  /** The file that the project's `vite` resolves to. */
  vite: string;
  modules: string[];
  /** Absent: that of `vite build`. */
  mode?: string;
  /** An empty folder, for any plugin that writes although it is told not to. */
  outDir: string;
}

export interface Chunk {
  code: string;
  /** JSON. Its sources are file URLs. */
  map: string;
}

/** A production build of some modules. Their imports of three and of shadowcheck are left as they are. */
export interface ViteOutput {
  /** By the file of each module that was asked for: the name of its chunk. */
  entries: Record<string, string>;
  chunks: Record<string, Chunk>;
  /** By their path under `base`. */
  assets: Record<string, string | Uint8Array>;
  /** Begins and ends with a slash. */
  base: string;
  root: string;
  /** Empty if there is none. */
  publicDir: string;
}

export interface BuildError {
  message: string;
  place?: { file: string; line: number; column: number };
}

export type BuildMessage = { read: string } | { built: ViteOutput } | { failed: BuildError[] };
