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

/** Keeps the video of each run whose phone is shown in the window, from its rewind buffer, whoever started it. */
export class RunVideos {
  readonly #runs: Services['runs'];
  readonly #writing = pLimit(1);

  constructor({ bus, runs, onClose }: Services, rewinds: Rewinds) {
    this.#runs = runs;
    bus.subscribe(runEvents, (event) => event.type === 'run-start' && this.#film(event, bus, rewinds));
    onClose(() => this.#writing(() => {}));
  }

  async read(runId: string): Promise<HeldClip | null> {
    await this.#writing(() => {});
    const file = this.#fileOf(runId);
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
      log: [],
    };
  }

  #film(
    { runId, serial, at }: RunEvent & { type: 'run-start' },
    bus: Services['bus'],
    rewinds: Rewinds,
  ): void {
    if (runId === null) return;
    const footage = new RunFootage(at);
    let displayId = 0;
    const take = (): void => {
      const held = rewinds.find({ serial, displayId })?.hold();
      if (held) footage.add(held);
    };
    const timer = setInterval(take, rewindMs / 2).unref();
    const unsubscribe = bus.subscribe(runEvents, (event) => {
      if (event.runId !== runId) return;
      if (event.type === 'step-start') displayId = event.displayId ?? displayId;
      if (event.type !== 'run-end') return;
      unsubscribe();
      clearInterval(timer);
      take();
      const video = footage.video(event.at);
      if (!video) return;
      this.#writing(() => writeFile(this.#fileOf(runId), serialize({ ...format, ...video }))).catch(
        logged('keep the video of a run'),
      );
    });
  }

  #fileOf(runId: string): string {
    return join(this.#runs.folder(runId), runFiles.video);
  }
}
