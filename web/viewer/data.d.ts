// What `src/graph/viewer.rs` puts into the page.

export interface Location {
  file: string;
  line: number;
  column: number;
  end_column: number;
}

export type Severity = "error" | "warning" | "note";

export interface Finding extends Location {
  check: string;
  severity: Severity;
  message: string;
  label: string | null;
  related: (Location & { message: string })[];
  chain: { title: string; names: string[] } | null;
  notes: string[];
  help: string | null;
  applications: string[];
  fingerprint: string;
}

/** What a change did, in the page of `diff`. */
export type Mark = "added" | "removed" | "changed" | "rerouted";

export interface StoryLine {
  mark: Mark;
  text: string;
  location: Location | null;
}

export interface Story {
  since: string;
  summary: string;
  sections: [title: string, lines: StoryLine[]][];
}

export interface GraphNode {
  label: string;
  kind: string;
  keys: string[];
  implementation: string | null;
  scope: string | null;
  module: { name: string } | null;
  project: string | null;
  location: Location | null;
  built_at_start: boolean;
  unknown: string[];
  mark?: Mark;
}

export interface Edge {
  from: number;
  to: number;
  lazy: boolean;
  cycle: boolean;
  lookups: Location[];
  mark?: Mark;
}

export interface Group {
  kind: "root" | "folder" | "project" | "module" | "framework";
  name: string;
  location: Location | null;
  /** Positions among the nodes, which the groups follow. */
  layers: number[][];
}

export interface Application {
  name: string;
  nodes: GraphNode[];
  edges: Edge[];
  groups: Group[];
  /** The nodes that each of its findings stands at, by the finding's position. */
  findings: Record<number, number[]>;
}

export interface Data {
  title: string;
  applications: Application[];
  findings: Finding[];
  /** With this, the first application is the change alone, and the findings are the new ones. */
  change: Story | null;
  sources: Record<string, Record<number, string>>;
}
