import { readFile, rm, stat } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { formatLog, parseLog, runFiles } from '@main/runs/run-folder';
import { replaceFile } from '@main/support/write-output';
import { reportFiles } from '@shared/bug-report';
import type { KeptDraft } from '@shared/commands/bugs';
import type { ReportFiles } from './report';

type Files = Record<string, Uint8Array>;

/**
 * The unsaved report, on disk as the zip that it would be saved as. The clip that it is made from is never stored,
 * since only the finished files have their secrets covered.
 */
export class DraftFile {
  readonly inTurn = pLimit(1);
  readonly path: string;

  constructor(home: string) {
    this.path = join(home, 'bug-draft.zip');
  }

  keep({ events, files }: ReportFiles): Promise<void> {
    const log = formatLog(events.map((event, sequence) => ({ ...event, runId: null, sequence })));
    const all: Files = { [runFiles.events]: Buffer.from(log) };
    for (const [name, content] of files) all[name] = Buffer.from(content);
    return this.inTurn(() => this.#write(all));
  }

  read(): Promise<KeptDraft | null> {
    return this.inTurn(async () => {
      if (!existsSync(this.path)) return null;
      const files = await this.#read();
      return {
        at: (await stat(this.path)).mtimeMs,
        markdown: new TextDecoder().decode(files[reportFiles.markdown]),
        video: files[reportFiles.video] ?? null,
        screen: files[reportFiles.screen] ?? null,
      };
    });
  }

  reword(markdown: string): Promise<void> {
    return this.inTurn(async () =>
      this.#write({ ...(await this.#read()), [reportFiles.markdown]: Buffer.from(markdown) }),
    );
  }

  remove(): Promise<void> {
    return this.inTurn(() => rm(this.path, { force: true }));
  }

  async #read(): Promise<Files> {
    const { unzipSync } = await import('fflate');
    const files = unzipSync(await readFile(this.path));
    // It refuses a newer version.
    parseLog(new TextDecoder().decode(files[runFiles.events]));
    return files;
  }

  /** Not compressed, since it is written at every pause in typing. */
  async #write(files: Files): Promise<void> {
    const { zipSync } = await import('fflate');
    await replaceFile(this.path, zipSync(files, { level: 0 }), { mode: 0o600 });
  }
}
