import { existsSync, rmSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { logged } from '@main/support/debug-log';
import { describeError, TapscopeError } from '@shared/errors';
import { runEvents, type AssetName, type RunEvent } from '@shared/events';
import type { Observation } from '@shared/observation';
import { runsChanged, type RunInfo, type RunSummary, type StoredRun } from '@shared/runs/model';
import { runsSettings } from '@shared/settings/runs';
import type { Settings } from '@shared/settings/section';
import type { Bus } from '@shared/topics';
import { EventLog, type LogNeeds } from './event-log';
import { MemoryStorage } from './memory-storage';
import { Run } from './run';
import { assetPath, runFiles, runIdAfter, runIdPattern } from './run-folder';
import { RunIndex } from './run-index';
import { hasOtherWriter, readObservation, readRun } from './run-reader';

const sumOf = (sizes: Map<string, number>): number =>
  [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);

/** The runs in the data folder, and the log of what happens outside them. A null run id means that log. */
export class RunStore {
  readonly outside: EventLog;
  readonly root: string;
  readonly #bus: Bus;
  readonly #settings: Pick<Settings, 'trusted'>;
  readonly #memory = new MemoryStorage();
  readonly #active = new Map<string, Run>();
  readonly #index: RunIndex;
  readonly #holds = new Set<Set<string>>();
  readonly #logNeeds: LogNeeds;
  readonly #pruning = pLimit(1);

  constructor(
    { home, bus, settings }: { home: string; bus: Bus; settings: Pick<Settings, 'trusted'> },
    vault: LogNeeds['vault'],
  ) {
    this.root = join(home, 'runs');
    this.#index = new RunIndex(home);
    this.#bus = bus;
    this.#settings = settings;
    this.#logNeeds = { publish: (event) => bus.publish(runEvents, event), vault };
    this.outside = new EventLog(null, this.#memory, this.#logNeeds);
  }

  newId(): string {
    return runIdAfter(this.#index.ids().at(-1));
  }

  start(info: RunInfo, id = this.newId()): Run {
    const folder = join(this.root, id);
    let run: Run;
    try {
      run = new Run(id, folder, { ...this.#logNeeds, ended: (): void => this.#ended(id) });
    } catch (cause) {
      if (existsSync(folder)) rmSync(folder, { recursive: true });
      throw new TapscopeError('write-failed', `A run cannot be written: ${describeError(cause)}.`, {
        cure: 'Free some disk space, or set TAPSCOPE_HOME to a folder that can be written.',
        cause,
      });
    }
    for (const hold of this.#holds) hold.add(id);
    this.#active.set(id, run);
    run.emit({ type: 'run-start', ...info });
    this.changed(id);
    return run;
  }

  active(runId: string | null): Run | undefined {
    return runId === null ? undefined : this.#active.get(runId);
  }

  /** In every log that is being written. */
  mask(text: string): void {
    for (const log of [this.outside, ...this.#active.values()]) {
      log.secret(text);
      this.changed(log.runId);
    }
  }

  folder(runId: string): string {
    const folder = join(this.root, runId);
    if (runIdPattern.test(runId) && existsSync(folder)) return folder;
    throw new TapscopeError('not-found', `There is no run "${runId}".`, {
      cure: '`tapscope runs list` shows the runs that are kept.',
      windowCure: '',
    });
  }

  read(runId: string): Promise<StoredRun> {
    return readRun(this.folder(runId), this.#active.has(runId));
  }

  /** For whatever leaves this computer: until a run ends, it may hold a password that is not yet known as one. */
  async readEnded(runId: string): Promise<StoredRun> {
    const run = await this.read(runId);
    if (run.summary.status === 'unreadable') throw new TapscopeError('unreadable-file', run.summary.summary);
    if (run.summary.status !== 'running') return run;
    throw new TapscopeError('busy', 'The run is still going.', { cure: 'Wait for it to end, or stop it.' });
  }

  async events(runId: string | null): Promise<RunEvent[]> {
    return runId === null ? [...this.#memory.events] : (await this.read(runId)).events;
  }

  async asset(runId: string | null, name: AssetName): Promise<Uint8Array> {
    const bytes =
      runId === null
        ? this.#memory.get(name)
        : await readFile(assetPath(this.folder(runId), name)).catch(logged('read a file of a run'));
    if (bytes) return bytes;
    throw new TapscopeError('not-found', `The stored file ${name} is not kept any more.`);
  }

  async observation(runId: string | null, id: string): Promise<Observation> {
    return readObservation(await this.events(runId), id, (name) => this.asset(runId, name));
  }

  /** The pieces of the phone's log, joined. */
  async logcat(runId: string): Promise<string> {
    const pieces: Uint8Array[] = [];
    const names = (await this.events(runId)).flatMap((event) => (event.type === 'logcat' ? event.asset : []));
    for (const name of new Set(names)) pieces.push(await this.asset(runId, name));
    return Buffer.concat(pieces).toString();
  }

  /** Newest first. Every word of the search must occur in the run. */
  async list(search = '', signal?: AbortSignal): Promise<RunSummary[]> {
    const wanted = search.toLowerCase().split(/\s+/);
    const all = await this.#index.listed((id) => this.read(id), signal);
    const found = [...all.values()].filter(({ words }) => wanted.every((word) => words.includes(word)));
    return found.map(({ summary }) => summary).reverse();
  }

  async usedBytes(): Promise<number> {
    return sumOf(await this.#index.sizes());
  }

  async pin(runId: string, pinned: boolean): Promise<void> {
    const marker = join(this.folder(runId), runFiles.pinned);
    await (pinned ? writeFile(marker, '') : rm(marker, { force: true }));
    this.changed(runId);
  }

  async remove(runId: string): Promise<void> {
    const { status, pinned } = (await this.read(runId)).summary;
    if (status === 'running')
      throw new TapscopeError('busy', 'The run is still going.', { cure: 'Stop it first.' });
    if (pinned) throw new TapscopeError('pinned', 'The run is pinned.', { cure: 'Unpin it first.' });
    await rm(this.folder(runId), { recursive: true });
    // This takes its title and steps out of the index.
    await this.#index.sizes();
    this.changed(runId);
  }

  /** Keeps retention off the runs that `body` starts, so that its report finds them all. */
  async holding<Result>(body: () => Promise<Result>): Promise<Result> {
    const hold = new Set<string>();
    this.#holds.add(hold);
    try {
      return await body();
    } finally {
      this.#holds.delete(hold);
    }
  }

  /** Applies the retention setting, oldest run first. The newest run always stays. */
  prune(): Promise<number> {
    return this.#pruning(async () => {
      const { maxMegabytes } = this.#settings.trusted(runsSettings);
      const sizes = await this.#index.sizes();
      let surplus = sumOf(sizes) - maxMegabytes * 2 ** 20;
      let removed = 0;
      for (const [id, bytes] of [...sizes].slice(0, -1)) {
        if (surplus <= 0) break;
        const folder = join(this.root, id);
        const isHeld = this.#active.has(id) || [...this.#holds].some((hold) => hold.has(id));
        if (isHeld || existsSync(join(folder, runFiles.pinned)) || (await hasOtherWriter(folder))) continue;
        await rm(folder, { recursive: true, force: true });
        surplus -= bytes;
        removed++;
      }
      if (removed > 0) await this.#index.sizes().then(() => this.changed(null));
      return removed;
    });
  }

  /** Prunes after a run has been added, which is done whether or not that works. */
  async tidy(): Promise<void> {
    await this.prune().catch((error: unknown) => {
      this.outside.emit({ type: 'note', level: 'warning', text: `Old runs stay: ${describeError(error)}` });
    });
  }

  changed(runId: string | null): void {
    this.#bus.publish(runsChanged, { runId });
  }

  async close(): Promise<void> {
    for (const run of this.#active.values()) run.end('stopped', 'Tapscope was closed.');
    await this.#pruning(() => {});
  }

  #ended(runId: string): void {
    this.#active.delete(runId);
    this.changed(runId);
    void this.tidy();
  }
}
