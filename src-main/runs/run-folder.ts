import { join } from 'node:path';
import { z } from 'zod';
import { describeError, TapscopeError } from '@shared/errors';
import type { RunEvent } from '@shared/events';
import { assetNameSchema, parseEvent } from '@shared/runs/event-schema';

export const runFormat = { format: 'tapscope-run', version: 1 } as const;

export const runFiles = {
  events: 'events.jsonl',
  assets: 'assets',
  pinned: 'pinned',
  imported: 'imported',
  /** Holds the process id while the run is being written. */
  writer: 'writer',
} as const;

export const runIdSchema = z.string().regex(/^\d{8}-\d{6}-[0-9a-f]{6}$/, 'Not a run id');

export function assetPath(folder: string, name: string): string {
  return join(folder, runFiles.assets, assetNameSchema.parse(name));
}

export function formatLog(events: RunEvent[]): string {
  return [runFormat, ...events].map((line) => `${JSON.stringify(line)}\n`).join('');
}

function checkHeader(line: string): void {
  let header;
  try {
    header = z.object({ format: z.literal(runFormat.format), version: z.int() }).parse(JSON.parse(line));
  } catch (cause) {
    throw new TapscopeError('unreadable-file', `${runFiles.events} does not begin like a Tapscope run.`, {
      cause,
    });
  }
  if (header.version > runFormat.version) {
    throw new TapscopeError(
      'newer-format',
      `The run has format version ${header.version}, and this Tapscope reads up to ${runFormat.version}.`,
      { cure: 'Update Tapscope.' },
    );
  }
}

/** Reads up to the last whole event. An event is whole when its line has ended. */
export function parseLog(text: string): { events: RunEvent[]; damage: string | null } {
  const [header = '', ...lines] = text.split('\n');
  checkHeader(header);
  const unfinished = lines.pop();
  const events: RunEvent[] = [];
  for (const line of lines) {
    try {
      events.push(parseEvent(JSON.parse(line)));
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : describeError(error);
      return {
        events,
        damage: `Line ${events.length + 2} of the log is not an event: ${cause.slice(0, 300)}`,
      };
    }
  }
  return { events, damage: unfinished ? 'The log ends in the middle of an event.' : null };
}
