import type { ErrorInfo } from './errors';
import type { Size } from './geometry/spaces';
import type { Observation, Picture } from './observation';
import type { ResolvedTarget, StepResult } from './steps';
import { defineTopic } from './topics';

/** A stored picture, tree or text, named by its hash and extension. */
export type AssetName = string;

export type Actor = 'person' | 'flow' | 'model' | 'outside-agent';
export type RunKind = 'agent' | 'flow' | 'recording';
export type RunOutcome = 'passed' | 'unverified' | 'failed' | 'stopped';

export interface StoredObservation extends Omit<Observation, 'picture' | 'tree'> {
  picture: (Omit<Picture, 'bytes'> & { asset: AssetName }) | null;
  /** A `UiTree` as JSON. */
  tree: AssetName | null;
}

export interface TokenUsage {
  input: number;
  output: number;
}

export interface ModelCall {
  callId: string;
  role: 'plan' | 'locate' | 'assert' | 'query';
  model: string;
  family: string;
  observationId: string | null;
  /** The pictures exactly as they were sent. */
  images: Array<{ asset: AssetName; size: Size }>;
  request: AssetName;
  /** What was asked, apart from any family's wording, so that another model can be asked the same. */
  task?: unknown;
  reply: string;
  reasoning: string;
  /** Null when the endpoint reported none. */
  usage: TokenUsage | null;
  durationMs: number;
  error: ErrorInfo | null;
}

export interface Incident {
  kind: 'java-crash' | 'native-crash' | 'anr';
  package: string | null;
  pid: number | null;
  /** As the log prints it. */
  time: string | null;
  summary: string;
  stack: string[];
}

export interface Audit {
  steps: number;
  byTree: number;
  byVision: number;
  treeMisses: number;
  breaches: string[];
}

export type EventBody =
  | { type: 'run-start'; kind: RunKind; title: string; serial: string; planner: string | null }
  | { type: 'run-end'; outcome: RunOutcome; summary: string; error: ErrorInfo | null }
  | { type: 'observation'; observation: StoredObservation }
  | {
      type: 'step-start';
      stepId: string;
      actor: Actor;
      action: string;
      args: unknown;
      caption: string;
      modelCallIds: string[];
    }
  | { type: 'step-target'; stepId: string; targets: ResolvedTarget[] }
  | { type: 'step-end'; result: StepResult; before: string | null; after: string | null }
  | { type: 'model-call'; call: ModelCall }
  | { type: 'incident'; incident: Incident }
  | { type: 'logcat'; asset: AssetName; lines: number }
  | { type: 'audit'; audit: Audit }
  | { type: 'note'; level: 'info' | 'warning'; text: string };

/** `runId` is null for what happens outside any run. */
export type RunEvent = EventBody & { runId: string | null; sequence: number; at: number };

export const runEvents = defineTopic<RunEvent>('run-events');
