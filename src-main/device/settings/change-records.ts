import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { replaceFile } from '@main/support/write-output';
import { describeError, TapscopeError } from '@shared/errors';
import { readKept } from '@main/support/json';

const words = z.array(z.string());
const recordSchema = z.object({
  version: z.literal(1),
  serial: z.string(),
  /** Tells the phone again when its address has changed, and another phone at the same address. */
  androidId: z.string().nullable(),
  /** The process that will put the setting back. */
  pid: z.int().positive(),
  at: z.number(),
  id: z.string(),
  label: z.string(),
  before: z.string(),
  value: z.string(),
  undo: z.array(words),
  read: words.optional(),
  keep: z.boolean(),
});

export type ChangeRecord = z.output<typeof recordSchema>;

/** `changed-settings/` in the data folder. Each change is a file, so that processes never overwrite each other's. */
export class ChangeRecords {
  readonly #folder: string;

  constructor(home: string) {
    this.#folder = join(home, 'changed-settings');
  }

  /** Oldest first. A file that is damaged, or of a later version, is left as it is. */
  all(): ChangeRecord[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return names
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => readKept(join(this.#folder, name), recordSchema) ?? [])
      .sort((a, b) => a.at - b.at);
  }

  async write(record: ChangeRecord): Promise<void> {
    try {
      await replaceFile(this.#pathOf(record), `${JSON.stringify(record, null, 2)}\n`, { mode: 0o600 });
    } catch (cause) {
      throw new TapscopeError(
        'write-failed',
        `${record.label} was not changed, since its old value could not be recorded: ${describeError(cause)}.`,
        { cure: 'Free some disk space, or set TAPSCOPE_HOME to a folder that can be written.', cause },
      );
    }
  }

  remove(record: ChangeRecord): Promise<void> {
    return rm(this.#pathOf(record), { force: true });
  }

  #pathOf({ serial, androidId, id }: ChangeRecord): string {
    const name = createHash('sha256').update(`${serial} ${androidId} ${id}`).digest('hex').slice(0, 24);
    return join(this.#folder, `${name}.json`);
  }
}
