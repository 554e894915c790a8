import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeError, TapscopeError } from '@shared/errors';
import { runEvents, type AssetName, type RunEvent } from '@shared/events';
import type { Observation } from '@shared/observation';
import { runsChanged, type RunInfo, type RunSummary, type StoredRun } from '@shared/runs/model';
import { runsSettings } from '@shared/settings/runs';
import type { Settings } from '@shared/settings/section';
import type { Bus } from '@shared/topics';
import { EventLog, type LogNeeds } from './event-log';
import { MemoryStorage } from './memory-storage';
import { folderBytes, removeBeyond, type KeptRun } from './retention';
import { Run } from './run';
import { assetPath, runFiles, runIdSchema } from './run-folder';
import { hasOtherWriter, readObservation, readRun } from './run-reader';

interface Indexed {
  summary: RunSummary;
  /** What a search looks through, in lower case. */
  words: string;
}

function searchableText({ summary, events }: StoredRun): string {
  const parts = [summary.id, summary.title, summary.serial, summary.kind, summary.status, summary.summary];
  for (const event of events) {
    if (event.type === 'step-start') parts.push(event.caption);
    if (event.type === 'step-end') parts.push(event.result.error?.message ?? '');
    if (event.type === 'incident') parts.push(event.incident.kind, event.incident.summary);
  }
  return [...parts, summary.planner].join('\n').toLowerCase();
}

/** The runs in the data folder, and the log of what happens outside them. A null run id means that log. */
export class RunStore {
  readonly outside: EventLog;
  readonly root: string;
  readonly #bus: Bus;
  readonly #settings: Pick<Settings, 'get'>;
  readonly #memory = new MemoryStorage();
  readonly #active = new Map<string, Run>();
  readonly #secrets = new Set<string>();
  readonly #index = new Map<string, Indexed & { stamp: string }>();
  readonly #sizes = new Map<string, { stamp: string; bytes: number }>();
  readonly #holds = new Set<Set<string>>();
  readonly #logNeeds: LogNeeds = {
    publish: (event) => this.#bus.publish(runEvents, event),
    share: (secret) => this.secret(secret),
  };
  #pruning: Promise<unknown> = Promise.resolve();

  constructor({ home, bus, settings }: { home: string; bus: Bus; settings: Pick<Settings, 'get'> }) {
    this.root = join(home, 'runs');
    this.#bus = bus;
    this.#settings = settings;
    this.outside = new EventLog(null, this.#memory, this.#logNeeds);
  }

  /** Ids sort by time, in UTC. */
  newId(): string {
    const time = new Date().toISOString().replace(/[-:]/g, '').replace('T', '-').slice(0, 15);
    const millisecond = (Date.now() % 1000).toString(16).padStart(3, '0');
    const id = `${time}-${millisecond}${randomBytes(2).toString('hex').slice(1)}`;
    return existsSync(join(this.root, id)) ? this.newId() : id;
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
    for (const secret of this.#secrets) run.masker.learn(secret);
    for (const hold of this.#holds) hold.add(id);
    this.#active.set(id, run);
    run.emit({ type: 'run-start', ...info });
    this.changed(id);
    return run;
  }

  active(runId: string | null): Run | undefined {
    return runId === null ? undefined : this.#active.get(runId);
  }

  /** Masks this text in every log that is being written, and in those begun later. */
  secret(text: string): void {
    if (this.#secrets.has(text)) return;
    this.#secrets.add(text);
    for (const log of [this.outside, ...this.#active.values()]) {
      log.secret(text);
      this.changed(log.runId);
    }
  }

  folder(runId: string): string {
    const folder = join(this.root, runId);
    if (runIdSchema.safeParse(runId).success && existsSync(folder)) return folder;
    throw new TapscopeError('not-found', `There is no run "${runId}".`, {
      cure: '`tapscope runs list` shows the runs that are kept.',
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
        : await readFile(assetPath(this.folder(runId), name)).catch(() => undefined);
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
  async list(search = ''): Promise<RunSummary[]> {
    const wanted = search.toLowerCase().split(/\s+/);
    const found = (await this.#indexed()).filter(({ words }) => wanted.every((word) => words.includes(word)));
    return found.map(({ summary }) => summary).reverse();
  }

  async usedBytes(): Promise<number> {
    return (await this.#kept()).reduce((sum, { bytes }) => sum + bytes, 0);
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
    const pruned = this.#pruning.then(async () => {
      const removed = await removeBeyond(
        this.#settings.get(runsSettings).maxMegabytes * 2 ** 20,
        await this.#kept(),
      );
      if (removed.length > 0) this.changed(null);
      return removed.length;
    });
    this.#pruning = pruned.catch((error: unknown) => {
      this.outside.emit({ type: 'note', level: 'warning', text: `Old runs stay: ${describeError(error)}` });
    });
    return pruned;
  }

  changed(runId: string | null): void {
    this.#bus.publish(runsChanged, { runId });
  }

  async close(): Promise<void> {
    for (const run of this.#active.values()) run.end('stopped', 'Tapscope was closed.');
    await this.#pruning;
  }

  #ended(runId: string): void {
    this.#active.delete(runId);
    this.changed(runId);
    void this.prune();
  }

  /** Oldest first. The stamp changes when a run ends, is pinned or gets a report. */
  async #folders(): Promise<Array<{ id: string; folder: string; stamp: string }>> {
    const names = existsSync(this.root) ? await readdir(this.root) : [];
    const ids = names.filter((name) => runIdSchema.safeParse(name).success).sort();
    const folders = ids.map(async (id) => {
      const folder = join(this.root, id);
      const files = await readdir(folder).catch(() => null);
      return files ? { id, folder, stamp: files.join() } : [];
    });
    return (await Promise.all(folders)).flat();
  }

  async #indexed(): Promise<Indexed[]> {
    const all: Indexed[] = [];
    for (const { id, folder, stamp } of await this.#folders()) {
      let entry = this.#index.get(id);
      if (entry?.stamp !== stamp || entry.summary.status === 'running') {
        const run = await readRun(folder, this.#active.has(id));
        entry = { stamp, summary: run.summary, words: searchableText(run) };
        this.#index.set(id, entry);
      }
      all.push(entry);
    }
    return all;
  }

  async #kept(): Promise<KeptRun[]> {
    const folders = await this.#folders();
    const kept: KeptRun[] = [];
    for (const { id, folder, stamp } of folders) {
      const running = this.#active.has(id) || (await hasOtherWriter(folder));
      const known = this.#sizes.get(id);
      const bytes = known?.stamp === stamp ? known.bytes : folderBytes(folder);
      if (!running) this.#sizes.set(id, { stamp, bytes });
      const held = id === folders.at(-1)?.id || [...this.#holds].some((hold) => hold.has(id));
      kept.push({ folder, bytes, inUse: running || held });
    }
    return kept;
  }
}
