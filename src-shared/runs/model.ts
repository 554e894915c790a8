import type { ErrorInfo } from '../errors';
import type { EventOf, Incident, RunEvent, RunOutcome } from '../events';
import { defineTopic } from '../topics';

/** A run whose log has no end is `running` while its writer lives, and `interrupted` after that. */
export type RunStatus = RunOutcome | 'running' | 'interrupted' | 'unreadable';

export type RunInfo = Omit<EventOf<'run-start'>, 'type'>;

export interface RunSummary extends RunInfo {
  id: string;
  status: RunStatus;
  /** It failed because the model found that the task cannot be done. */
  impossible?: boolean;
  summary: string;
  startedAt: number;
  durationMs: number;
  steps: number;
  incidents: number;
  pinned: boolean;
  imported: boolean;
}

export interface StoredRun {
  summary: RunSummary;
  events: RunEvent[];
  /** Why the events stop early, when a line could not be read. */
  damage: string | null;
}

export interface Verdict {
  outcome: RunOutcome;
  summary: string;
  error?: ErrorInfo | null;
}

export interface RunResult extends Verdict {
  error: ErrorInfo | null;
  runId: string;
  folder: string;
  incidents: Incident[];
  /** Set when the log could not be written to its end, as on a full disk. */
  logError: string | null;
}

/** A run began, ended, was pinned, imported or removed, or had a secret masked in what it held. */
export const runsChanged = defineTopic<{ runId: string | null }>('runs-changed');
