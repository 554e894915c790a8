import { join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { replaceFile } from '@main/support/write-output';
import { logged } from '@main/support/debug-log';
import { readKept } from '@main/support/json';

const stateSchema = z.object({
  version: z.literal(1),
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }).optional(),
  maximised: z.boolean().optional(),
  /** Where each file dialog was last used, by its title. */
  folders: z.record(z.string(), z.string()).default({}),
  lastFolder: z.string().optional(),
});

type State = z.output<typeof stateSchema>;

/** What the desktop remembers between starts. It is a convenience, so a file that cannot be used is passed over. */
export class WindowState {
  readonly #path: string;
  #state: State;
  readonly #writing = pLimit(1);

  constructor(folder: string) {
    this.#path = join(folder, 'state.json');
    this.#state = readKept(this.#path, stateSchema) ?? { version: 1, folders: {} };
  }

  get value(): State {
    return this.#state;
  }

  /** Resolves when all changes so far are on disk. */
  update(changes: Partial<State> = {}): Promise<void> {
    this.#state = { ...this.#state, ...changes };
    return this.#writing(() => replaceFile(this.#path, JSON.stringify(this.#state))).catch(
      logged('save the window'),
    );
  }
}
