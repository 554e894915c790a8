import type { ErrorInfo } from '@shared/errors';
import type { Doubt, EventBody, RunOutcome } from '@shared/events';
import { DiskStorage } from './disk-storage';
import { EventLog, type LogNeeds } from './event-log';

/** A run that is being written. */
export class Run extends EventLog {
  declare readonly runId: string;
  readonly folder: string;
  readonly #disk: DiskStorage;
  readonly #onEnd: () => void;
  #ended = false;

  constructor(id: string, folder: string, needs: LogNeeds & { ended(): void }) {
    const disk = new DiskStorage(folder);
    super(id, disk, needs);
    this.folder = folder;
    this.#disk = disk;
    this.#onEnd = (): void => needs.ended();
  }

  /** Why the log on disk stops early. */
  get logError(): string | null {
    return this.#disk.failure;
  }

  override emit(body: EventBody): void {
    if (!this.#ended) super.emit(body);
  }

  end(outcome: RunOutcome, summary: string, error: ErrorInfo | null = null, doubt?: Doubt): void {
    if (this.#ended) return;
    this.emit({ type: 'run-end', outcome, summary, error, doubt });
    this.#ended = true;
    this.#disk.close();
    this.#onEnd();
  }
}
