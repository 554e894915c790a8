import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import type { Engine } from '@main/steps/engine';
import { replaceFile } from '@main/support/write-output';
import { logged } from '@main/support/debug-log';
import type { FlowResult } from '@shared/commands/flows';
import { flowResultSaved, type LastResult } from '@shared/commands/flows-pane';
import { readKept } from '@main/support/json';

const storedSchema = z.object({
  version: z.literal(1),
  outcome: z.enum(['passed', 'unverified', 'failed', 'stopped']),
  summary: z.string(),
  serial: z.string(),
  runId: z.string().nullable(),
  flaky: z.boolean(),
  at: z.number(),
});

/** A file for each flow, so that two processes never write the same one for different flows. */
function fileOf(home: string, path: string): string {
  return join(home, 'flow-results', `${createHash('sha256').update(path).digest('hex').slice(0, 32)}.json`);
}

/** The result stands whether or not this note of it can be written. */
export async function keepResult({ home, bus }: Engine, path: string, result: FlowResult): Promise<void> {
  const stored = storedSchema.parse({ ...result, version: 1, at: Date.now() });
  await replaceFile(fileOf(home, path), JSON.stringify(stored)).catch(logged('save the last result'));
  bus.publish(flowResultSaved, path);
}

/** Null for a flow that has not run, and for a note that cannot be read: the run itself is the record. */
export function lastResult(home: string, path: string): LastResult | null {
  return readKept(fileOf(home, path), storedSchema);
}
