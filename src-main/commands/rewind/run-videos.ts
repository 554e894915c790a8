import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import pLimit from 'p-limit';
import type { HeldClip } from '@main/diagnostics/rewind/rewind';
import { RunFootage, type RunVideo } from '@main/diagnostics/rewind/run-footage';
import { runFiles } from '@main/runs/run-folder';
import { logged } from '@main/support/debug-log';
import { type RunEvent, runEvents } from '@shared/events';
import { rewindMs } from '@shared/rewind';
import type { Services } from '../command';
import type { Rewinds } from './rewinds';

const format = { format: 'tapscope-run-video', version: 1 };

interface Filming {
  serial: string;
  displayId: number;
  footage: RunFootage;
  timer: NodeJS.Timeout;
}

/** Keeps the video of each run whose phone is shown in the window, from its rewind buffer, whoever started it. */
export class RunVideos {
  readonly #runs: Services['runs'];
  readonly #rewinds: Rewinds;
  readonly #filming = new Map<string, Filming>();
  readonly #writing = pLimit(1);

  constructor({ bus, runs, onClose }: Services, rewinds: Rewinds) {
    this.#runs = runs;
    this.#rewinds = rewinds;
    bus.subscribe(runEvents, (event) => this.#onEvent(event));
    onClose(() => this.#writing(() => {}));
  }

  async read(runId: string): Promise<HeldClip | null> {
    await this.#writing(() => {});
    const file = join(this.#runs.folder(runId), runFiles.video);
    if (!existsSync(file)) return null;
    const { version, groups, ...times } = deserialize(await readFile(file)) as RunVideo & typeof format;
    if (version !== format.version) return null;
    const empty = { serial: '', displayId: 0, lagMs: 0, marks: [], typed: {}, foregrounds: [] };
    return {
      clip: { id: randomUUID(), ...empty, ...times },
      groups,
      changes: [],
      trees: new Map(),
      typedSecrets: [],
      secrets: [],
      log: [],
    };
  }

  #onEvent(event: RunEvent): void {
    const { runId } = event;
    if (runId === null) return;
    if (event.type === 'run-start') {
      const timer = setInterval(() => this.#take(runId), rewindMs / 2).unref();
      this.#filming.set(runId, {
        serial: event.serial,
        displayId: 0,
        footage: new RunFootage(event.at),
        timer,
      });
    }
    const filming = this.#filming.get(runId);
    if (!filming) return;
    if (event.type === 'step-start') filming.displayId = event.displayId ?? filming.displayId;
    if (event.type !== 'run-end') return;
    this.#take(runId);
    clearInterval(filming.timer);
    this.#filming.delete(runId);
    const video = filming.footage.video(event.at);
    if (!video) return;
    const file = (): string => join(this.#runs.folder(runId), runFiles.video);
    this.#writing(() => writeFile(file(), serialize({ ...format, ...video }))).catch(
      logged('keep the video of a run'),
    );
  }

  #take(runId: string): void {
    const filming = this.#filming.get(runId);
    const held = filming && this.#rewinds.find(filming)?.hold();
    if (held) filming.footage.add(held);
  }
}
