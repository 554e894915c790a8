/** It imports only types, so that a command that runs without a host does not load the step engine. */
import type { z } from 'zod';
import type { Phone } from '@main/device/phone';
import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import type { CommandSpec } from '@shared/commands/spec';
import type { CommandTable } from './table';

export type { Caller, CommandContext } from '@main/steps/caller';

/** What the handlers of one host share. */
export interface Services extends Engine {
  table: CommandTable;
  /** Runs when the host closes, the last registered first, while the phones are still connected. */
  onClose(this: void, cleanUp: () => Promise<void> | void): void;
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

/** For a command that begins by connecting to its caller's phone. */
export function onPhone<Args extends z.ZodObject, Result>(
  spec: CommandSpec<Args, Result>,
  handle: (phone: Phone, args: z.output<Args>, context: CommandContext) => Promise<Result> | Result,
): Command {
  return implement(spec, async (args, context) => handle(await context.phone(), args, context));
}
