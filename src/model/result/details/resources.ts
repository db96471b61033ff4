export interface TargetRow {
  name: string;
  light?: string;
  role: 'shadow' | 'contact';
  format: string;
  width: number;
  height: number;
  layers: number;
  bytes: number;
}

export interface LayoutRow {
  /** The first of the pipelines that have this layout. */
  pipeline: string;
  bindings: { group: number; binding: number; kind: string; stages: string[] }[];
}

export interface LimitRow {
  name: string;
  used: number;
  limit: number;
  /** `adapter`, or the profile's name. */
  source: string;
}

/** The `resources` check's tables, for reports. */
export interface ResourcesDetails {
  targets: TargetRow[];
  layouts: LayoutRow[];
  limits: LimitRow[];
}
