import type { z } from 'zod';
import type { Phone } from '@main/device/phone';
import type { CommandSpec } from '@shared/commands/spec';
import type { Actor } from '@shared/events';
import type { EventSink } from '@shared/ports';
import type { StepOptions } from '@shared/steps';

/** Who calls, and on what. A nested call inherits all of it but `step`. */
export interface Caller {
  surface: 'window' | 'cli' | 'mcp' | 'http';
  actor: Actor;
  device?: string;
  display?: number;
  /** `--yes` was given. */
  yes?: boolean;
  /** The caller's folder and environment, which differ from the host's for a forwarded call. */
  cwd: string;
  env: Record<string, string | undefined>;
  signal: AbortSignal;
  /** Where events go: a run's log, or else the log of what happens outside runs. */
  events?: EventSink;
  step?: StepOptions;
  /** Tells the caller how far the call is. The command line prints it on standard error. */
  progress?: (text: string, fraction?: number) => void;
}

export interface CommandContext extends Caller {
  events: EventSink;
  progress: (text: string, fraction?: number) => void;
  /** The caller's device and display, connected. */
  phone(): Promise<Phone>;
  /** A path as the caller meant it. */
  path(path: string): string;
  call<Args extends z.ZodObject, Result>(
    spec: CommandSpec<Args, Result>,
    args: z.input<Args>,
    changes?: Partial<Caller>,
  ): Promise<Result>;
}

export interface Command {
  spec: CommandSpec;
  handle(args: unknown, context: CommandContext): unknown;
}

export function implement<Args extends z.ZodObject, Result>(
  spec: CommandSpec<Args, Result>,
  handle: (args: z.output<Args>, context: CommandContext) => Promise<Result> | Result,
): Command {
  return { spec, handle };
}
