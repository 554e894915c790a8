import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { describeError, TapscopeError } from '@shared/errors';
import type { RunEvent } from '@shared/events';
import { assetNameSchema, parseEvent } from '@shared/runs/event-schema';
import { parseJson } from '@shared/text';

export const runFormat = { format: 'tapscope-run', version: 1 } as const;

export const runFiles = {
  events: 'events.jsonl',
  assets: 'assets',
  /** The phone's own video, which stays on this computer. */
  video: 'video.bin',
  pinned: 'pinned',
  imported: 'imported',
  /** Holds the process id while the run is being written. */
  writer: 'writer',
} as const;

export const runIdPattern = /^\d{8}-\d{6}-[0-9a-f]{6}$/;

/** The UTC time, unless that would sort before the newest run: ids keep their order whatever the clock does. */
export function runIdAfter(newest = ''): string {
  const format = (day: string, time: number, tail: number): string =>
    `${day}-${String(time).padStart(6, '0')}-${tail.toString(16).padStart(6, '0')}`;
  const now = new Date().toISOString().replace(/\D/g, '');
  const id = format(
    now.slice(0, 8),
    Number(now.slice(8, 14)),
    Number(now.slice(14)) * 4096 + randomInt(4096),
  );
  if (id > newest) return id;
  // By a random step, since another process may be counting from the same run.
  const tail = parseInt(newest.slice(16), 16) + randomInt(1, 4096);
  return format(newest.slice(0, 8), Number(newest.slice(9, 15)) + (tail >> 24), tail & 0xffffff);
}

export function assetPath(folder: string, name: string): string {
  return join(folder, runFiles.assets, assetNameSchema.parse(name));
}

export function formatLog(events: RunEvent[]): string {
  return [runFormat, ...events].map((line) => `${JSON.stringify(line)}\n`).join('');
}

const headerSchema = z.object({ format: z.literal(runFormat.format), version: z.int() });

function checkHeader(line: string): void {
  const header = headerSchema.safeParse(parseJson(line)).data;
  if (!header)
    throw new TapscopeError('unreadable-file', `${runFiles.events} does not begin like a Tapscope run.`);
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
