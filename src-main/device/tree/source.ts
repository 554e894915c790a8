import type { ParsedTree, PhoneSource } from '@shared/tree/model';

export interface SourceTree extends ParsedTree {
  /** The screen was between two windows, so another try may do better. */
  transient?: boolean;
  /** When the reading itself began, where a server had to be started first. */
  capturedAt?: number;
  /** Another client has UiAutomation. */
  held?: boolean;
  /** The source that stood in for the one that was asked. */
  source?: PhoneSource;
}

/** One way to read a device's tree. Calls never overlap. `SOURCE_ABILITIES` says what each can see. */
export interface Source {
  /** Whether it has UiAutomation between readings. */
  readonly running: boolean;
  read(displayId: number, signal: AbortSignal): Promise<SourceTree>;
  /** Leaves nothing of its own running or stored on the phone. */
  release(): Promise<void>;
}
