import { z } from 'zod';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { logFailure, logged } from '@main/support/debug-log';
import { version } from '@main/support/installation';
import { replaceFile } from '@main/support/write-output';
import type { RunSummary, StoredRun } from '@shared/runs/model';
import { readKept } from '@main/support/json';
import { runFiles, runIdPattern } from './run-folder';

/** Each part is read when it is first needed. */
interface Entry {
  /** The folder's time of change, which moves when the run ends, is pinned or gets a report. */
  stamp: number;
  bytes?: number;
  listed?: Listed;
}

interface Listed {
  summary: RunSummary;
  /** What a search looks through, in lower case. */
  words: string;
}

/** A second change within one tick of the file system's clock would leave the stamp as it is. */
const coarsestTickMs = 2000;
/** So many are looked at before the host may answer a Stop. */
const runsInATurn = 20;

function listedOf({ summary, events }: StoredRun): Listed {
  const parts = [summary.id, summary.title, summary.serial, summary.kind, summary.status, summary.summary];
  for (const event of events) {
    if (event.type === 'step-start') parts.push(event.caption);
    if (event.type === 'step-end') parts.push(event.result.error?.message ?? '');
    if (event.type === 'incident') parts.push(event.incident.kind, event.incident.summary);
  }
  const words = [...parts, summary.planner].join(' ').toLowerCase().split(/\s+/);
  return { summary, words: [...new Set(words)].join(' ') };
}

function folderBytes(folder: string): number {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const entries = names.map((name) => statSync(join(folder, name), { throwIfNoEntry: false }));
  return entries.reduce((sum, entry) => sum + (entry?.isFile() ? entry.size : 0), 0);
}

/**
 * The summary and size of each run, kept in `run-index.json` so that a process need not read every run. It is only a
 * cache: each entry is checked against its folder. The calls are synchronous, as a promise for each file adds up.
 */
export class RunIndex {
  readonly #root: string;
  readonly #file: string;
  #entries: Map<string, Entry> | undefined;

  constructor(home: string) {
    this.#root = join(home, 'runs');
    this.#file = join(home, 'run-index.json');
  }

  /** Oldest first. */
  ids(): string[] {
    const names = existsSync(this.#root) ? readdirSync(this.#root) : [];
    return names.filter((name) => runIdPattern.test(name)).sort();
  }

  listed(read: (id: string) => Promise<StoredRun>, signal?: AbortSignal): Promise<Map<string, Listed>> {
    return this.#collect('listed', async (id) => listedOf(await read(id)), signal);
  }

  sizes(): Promise<Map<string, number>> {
    return this.#collect('bytes', (id) => folderBytes(join(this.#root, id)));
  }

  async #collect<Part extends 'bytes' | 'listed'>(
    part: Part,
    read: (id: string) => Entry[Part] | Promise<Entry[Part]>,
    signal?: AbortSignal,
  ): Promise<Map<string, NonNullable<Entry[Part]>>> {
    const known = (this.#entries ??= this.#load());
    const kept = new Map<string, Entry>();
    const found = new Map<string, NonNullable<Entry[Part]>>();
    let learned = false;
    for (const [index, id] of this.ids().entries()) {
      if (index % runsInATurn === runsInATurn - 1) await nextTurn(undefined, { signal });
      try {
        const folder = `${this.#root}/${id}`;
        const stamp = statSync(folder).mtimeMs;
        const old = known.get(id);
        const entry: Entry = old?.stamp === stamp ? old : { stamp };
        const lasts =
          entry === old ||
          (Math.abs(Date.now() - stamp) > coarsestTickMs && !existsSync(join(folder, runFiles.writer)));
        learned ||= lasts && entry[part] === undefined;
        found.set(id, (entry[part] ??= await read(id)) as NonNullable<Entry[Part]>);
        if (lasts && entry.listed?.summary.status !== 'unreadable') kept.set(id, entry);
      } catch (error) {
        // Another process may have removed it.
        logFailure('index a run', error);
      }
    }
    this.#entries = kept;
    if (learned || kept.size !== known.size)
      await replaceFile(this.#file, JSON.stringify({ version, runs: [...kept] }), { mode: 0o600 }).catch(
        logged('save the index of runs'),
      );
    return found;
  }

  #load(): Map<string, Entry> {
    const stored = readKept(
      this.#file,
      z.object({ version: z.string(), runs: z.array(z.tuple([z.string(), z.custom<Entry>()])) }),
    );
    return new Map(stored?.version === version ? stored.runs : []);
  }
}
