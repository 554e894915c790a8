import { scrypt } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { replaceFile } from '@main/support/write-output';
import { z } from 'zod';
import { TapscopeError } from '@shared/errors';
import { selectorSchema } from '@shared/tree/selector';
import { readKept } from '@main/support/json';

const version = 1;

const stepSchema = z.object({
  action: z.string(),
  /** Without the targets, and without a text that is secret. */
  args: z.record(z.string(), z.unknown()),
  /** Each with the label and the switch positions that it had. */
  targets: z.record(z.string(), z.object({ selector: selectorSchema, look: z.string() })),
  /** The app and activity that were in front. Null where the step does not depend on it. */
  screen: z.string().nullable(),
  /** Where in the prompt the secret text stands. */
  secretAt: z.tuple([z.int(), z.int()]).optional(),
});

const planSchema = z.object({
  version: z.literal(version),
  steps: z.array(stepSchema),
  /** False when the steps are only the part that needs no model. */
  whole: z.boolean(),
});

export type CachedStep = z.infer<typeof stepSchema>;
export type CachedPlan = Omit<z.infer<typeof planSchema>, 'version'>;

/** One file for each prompt. The prompt itself is not stored. */
export class PlanCache {
  readonly #folder: string;

  constructor(home: string) {
    this.#folder = join(home, 'plans');
  }

  /** A slow hash, because a prompt may hold a password. */
  async keyOf(...parts: string[]): Promise<string> {
    const derive = promisify<string, string, number, Buffer>(scrypt);
    return (await derive(JSON.stringify(parts), 'tapscope-plan', 16)).toString('hex');
  }

  /** Null when there is none, or it is damaged: the model then plans afresh. */
  read(key: string): CachedPlan | null {
    const stored = readKept(this.#path(key), z.looseObject({ version: z.number() }));
    if (Number(stored?.version) > version) {
      throw new TapscopeError('newer-format', 'The cached plan was written by a newer Tapscope.', {
        cure: 'Update Tapscope, run without the cache, or empty it with `tapscope agent clear-cache`.',
        windowCure: 'Update Tapscope, or empty the cache in Settings.',
      });
    }
    return planSchema.safeParse(stored).data ?? null;
  }

  write(key: string, plan: CachedPlan): Promise<void> {
    return replaceFile(this.#path(key), JSON.stringify({ version, ...plan }, null, 2));
  }

  forget(key: string): Promise<void> {
    return rm(this.#path(key), { force: true });
  }

  clear(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }

  #path(key: string): string {
    return join(this.#folder, `${key}.json`);
  }
}
