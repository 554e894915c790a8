import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { logged } from '@main/support/debug-log';
import { version } from '@main/support/installation';
import { replaceFile } from '@main/support/write-output';

const recordSchema = z.object({
  /** `ro.build.fingerprint`. */
  build: z.string(),
  /** Another release may have another reader. */
  tapscope: z.string(),
  /** `untried`: no dump could be had to compare with, as on a screen that never rests. */
  outcome: z.enum(['agreed', 'untried', 'failed']),
  reason: z.string().nullable(),
  /** Until when, in epoch milliseconds, an outcome other than `agreed` stands. */
  until: z.number(),
});
const fileSchema = z.object({ version: z.literal(1), builds: z.array(recordSchema) });
const MAX_BUILDS = 100;

export type LiveRecord = Pick<z.output<typeof recordSchema>, 'outcome' | 'reason' | 'until'>;

/** How the live reader fared on each build of Android. A cache: without it, each build is only tried again. */
export class LiveRecords {
  readonly #path: string;

  constructor(home: string) {
    this.#path = join(home, 'live-reader.json');
  }

  async get(build: string): Promise<LiveRecord | null> {
    return (await this.#all()).find((each) => each.build === build && each.tapscope === version) ?? null;
  }

  async haveAllAgreed(): Promise<boolean> {
    const all = await this.#all();
    return all.length > 0 && all.every(({ outcome }) => outcome === 'agreed');
  }

  async set(build: string, record: LiveRecord): Promise<void> {
    const others = (await this.#all()).filter((each) => each.build !== build);
    const builds = [{ ...record, build, tapscope: version }, ...others].slice(0, MAX_BUILDS);
    await replaceFile(this.#path, JSON.stringify({ version: 1, builds }, null, 2)).catch(
      logged('save the live reader record'),
    );
  }

  #all(): Promise<Array<z.output<typeof recordSchema>>> {
    return readFile(this.#path, 'utf8')
      .then((text) => fileSchema.parse(JSON.parse(text)).builds)
      .catch(() => []);
  }
}
