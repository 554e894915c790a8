import type { z } from 'zod';

/**
 * - `read`: changes nothing.
 * - `input`: touches the phone as a person would.
 * - `destructive`: loses data or spends money; guarded.
 * - `shell`: a raw shell line; always guarded.
 * - `host`: changes only this computer.
 */
export type Risk = 'read' | 'input' | 'destructive' | 'shell' | 'host';

/** The window may call every command; the others only those offered to them. `api` is MCP and HTTP. */
export type Audience = 'cli' | 'api' | 'planner';

export interface CliPresentation<Result> {
  /** The words after `tapscope`. By default the name, split at its dots. */
  name?: string;
  /** The arguments given without a flag, in order. An array takes the rest. */
  positionals?: string[];
  /** What is printed without `--json`. By default the result as YAML. */
  text?(result: Result): string;
  /** It runs until stopped, so its process becomes the host when there is none. */
  endless?: boolean;
  /** Whether this result means exit code 1. */
  failed?(result: Result): boolean;
}

export interface CommandSpec<Args extends z.ZodObject = z.ZodObject, Result = unknown> {
  name: string;
  description: string;
  args: Args;
  risk: Risk;
  offeredTo: Audience[];
  /** Example arguments, shown to planners. */
  sample?: unknown;
  cli?: CliPresentation<Result>;
  /** Carries the type alone. */
  result?: Result;
}

/** Curried, so that the result is stated while the arguments are inferred. */
export function defineCommand<Result = void>(): <Args extends z.ZodObject>(
  spec: CommandSpec<Args, Result>,
) => CommandSpec<Args, Result> {
  return (spec) => spec;
}
