import { join } from 'node:path';
import { z } from 'zod';
import { logged } from '@main/support/debug-log';
import { version } from '@main/support/installation';
import { readKept } from '@main/support/json';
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

  get(build: string): LiveRecord | null {
    return this.#all().find((each) => each.build === build && each.tapscope === version) ?? null;
  }

  async haveAllAgreed(): Promise<boolean> {
    const all = this.#all();
    return all.length > 0 && all.every(({ outcome }) => outcome === 'agreed');
  }

  async set(build: string, record: LiveRecord): Promise<void> {
    const others = this.#all().filter((each) => each.build !== build);
    const builds = [{ ...record, build, tapscope: version }, ...others].slice(0, MAX_BUILDS);
    await replaceFile(this.#path, JSON.stringify({ version: 1, builds }, null, 2)).catch(
      logged('save the live reader record'),
    );
  }

  #all(): Array<z.output<typeof recordSchema>> {
    return readKept(this.#path, fileSchema)?.builds ?? [];
  }
}
