// What `src/graph/viewer.rs` puts into the page.

export interface Location {
  file: string;
  line: number;
}

export type Severity = "error" | "warning" | "note";

export interface Finding extends Location {
  check: string;
  severity: Severity;
  message: string;
  help: string | null;
}

export interface GraphNode {
  label: string;
  kind: string;
  keys: string[];
  scope: string | null;
  module: { name: string } | null;
  project: string | null;
  location: Location | null;
  built_at_start: boolean;
  findings: Finding[];
  unknown: string[];
}

export interface Edge {
  from: number;
  to: number;
  lazy: boolean;
  cycle: boolean;
  lookups: Location[];
}

export interface Group extends Partial<Location> {
  kind: "root" | "folder" | "project" | "module";
  name: string;
  rows: number[][];
  skeleton: [number, number][];
}

export interface Application {
  name: string;
  nodes: GraphNode[];
  edges: Edge[];
  groups: Group[];
}

export interface Data {
  title: string;
  applications: Application[];
  sources: Record<string, Record<number, string>>;
}
