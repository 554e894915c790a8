import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { replaceFile } from '@main/support/write-output';
import { z } from 'zod';
import type { AdbLink } from '@main/adb/link';
import { pullFile } from '@main/device/apps/files';
import { monotonicNow } from '@shared/clock';
import { TapscopeError } from '@shared/errors';
import { devicePathOf, encodeConfig, isRunning, startSession, stopSession } from './perfetto';

const formatVersion = 1;
const keptTraces = 20;

const recordSchema = z.object({
  version: z.literal(formatVersion),
  id: z.string().regex(/^[\w-]+$/),
  serial: z.string(),
  endsAt: z.number(),
  package: z.string().optional(),
});

export type TraceRecord = z.infer<typeof recordSchema>;

/** Our traces. They are kept on disk because start and stop may be different processes. */
export class TraceStore {
  readonly #folder: string;
  readonly #collecting = new Map<string, Promise<void>>();

  constructor(home: string) {
    this.#folder = join(home, 'traces');
  }

  fileOf(id: string): string {
    return join(this.#folder, `${id}.perfetto-trace`);
  }

  async start(
    adb: AdbLink,
    seconds: number,
    app: string | undefined,
    signal: AbortSignal,
  ): Promise<TraceRecord> {
    const previous = await this.newest(adb.serial);
    if (previous && !this.isCollected(previous) && (await isRunning(adb, previous.id, signal))) {
      throw new TapscopeError('busy', `The trace ${previous.id} is still running on this device.`, {
        cure: 'Stop it first, with `tapscope trace stop`.',
        windowCure: 'Stop it first.',
      });
    }
    // After the newest, whatever the clock says, since the oldest are removed.
    const now = BigInt(new Date().toISOString().replace(/\D/g, ''));
    const last = BigInt((await this.#ids())[0]?.split('-')[0] ?? 0);
    const id = `${now > last ? now : last + 1n}-${randomBytes(4).toString('hex')}`;
    await mkdir(this.#folder, { recursive: true });
    await startSession(adb, id, encodeConfig(seconds, app), signal);
    const endsAt = monotonicNow() + seconds * 1000;
    const record: TraceRecord = { version: formatVersion, id, serial: adb.serial, endsAt, package: app };
    await replaceFile(join(this.#folder, `${id}.json`), JSON.stringify(record));
    for (const old of (await this.#ids()).slice(keptTraces)) {
      await rm(this.fileOf(old), { force: true });
      await rm(join(this.#folder, `${old}.json`), { force: true });
    }
    return record;
  }

  async newest(serial: string): Promise<TraceRecord | null> {
    for (const id of await this.#ids()) {
      const record = await this.get(id);
      if (record.serial === serial) return record;
    }
    return null;
  }

  async get(id: string): Promise<TraceRecord> {
    const path = join(this.#folder, `${id}.json`);
    if (!existsSync(path)) {
      throw new TapscopeError('not-found', `No trace ${id} was started here.`, {
        cure: 'Only traces that Tapscope started can be stopped.',
      });
    }
    const text = await readFile(path, 'utf8');
    try {
      return recordSchema.parse(JSON.parse(text));
    } catch (cause) {
      throw new TapscopeError('unreadable-file', `${path} is damaged, or was written by a newer Tapscope.`, {
        cure: 'Update Tapscope, or delete that file.',
        cause,
      });
    }
  }

  isCollected({ id }: TraceRecord): boolean {
    return existsSync(this.fileOf(id));
  }

  /** Stops the trace, at once or when its time is up, and moves its file here. */
  async collect(adb: AdbLink, record: TraceRecord, wait: boolean, signal: AbortSignal): Promise<void> {
    const { id, endsAt } = record;
    while (wait && monotonicNow() < endsAt && !this.isCollected(record)) await delay(200, null, { signal });
    if (this.isCollected(record)) return;
    const collecting = this.#collecting.get(id) ?? this.#fetch(adb, id, signal);
    this.#collecting.set(id, collecting);
    await collecting.finally(() => this.#collecting.delete(id));
  }

  async #fetch(adb: AdbLink, id: string, signal: AbortSignal): Promise<void> {
    await stopSession(adb, id, signal);
    await pullFile(adb, devicePathOf(id), this.fileOf(id), { signal });
    await adb.discard(devicePathOf(id));
  }

  /** The newest first. */
  async #ids(): Promise<string[]> {
    const names = existsSync(this.#folder) ? await readdir(this.#folder) : [];
    return names
      .flatMap((name) => /^(\d+-[\da-f]+)\.json$/.exec(name)?.[1] ?? [])
      .sort()
      .reverse();
  }
}
