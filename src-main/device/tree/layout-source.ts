import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { oversizedTree, TREE_LIMITS } from '@shared/tree/limits';
import { failedTree } from '@shared/tree/model';
import { parseLayout } from '@shared/tree/parse-layout';
import type { SourceTree, Source } from './source';

/** `android layout`, from Google's Android CLI on this computer. It reaches the phone through an adb server. */
export class LayoutSource implements Source {
  /** The last reading did not find the program. */
  isMissing = false;
  readonly running = false;
  readonly #serial: string;
  readonly #program: () => string;

  constructor(serial: string, program: () => string) {
    this.#serial = serial;
    this.#program = program;
  }

  async release(): Promise<void> {}

  async read(displayId: number, signal: AbortSignal): Promise<SourceTree> {
    if (displayId !== 0) {
      return failedTree(
        `android layout cannot serve display ${displayId}. Use the UiAutomator2 source, or the picture.`,
      );
    }
    const program = this.#program();
    this.isMissing = false;
    try {
      const options = { signal, timeout: 30_000, maxBuffer: TREE_LIMITS.bytes, windowsHide: true };
      const { stdout, stderr } = await promisify(execFile)(
        program,
        ['layout', '--device', this.#serial, '--pretty'],
        options,
      );
      return {
        ...parseLayout(stdout.trim() ? stdout : stderr),
        transient: `${stdout}${stderr}`.includes('ERROR: null root'),
      };
    } catch (error) {
      signal.throwIfAborted();
      const {
        code,
        killed,
        stdout = '',
        stderr = '',
      } = error as { code?: unknown; killed?: boolean; stdout?: string; stderr?: string };
      this.isMissing = code === 'ENOENT';
      if (this.isMissing) {
        return failedTree(
          `The program "${program}" was not found. Install Google's Android CLI, or give its path in Settings, under Inspector.`,
        );
      }
      if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return oversizedTree('bytes');
      const how = killed
        ? 'did not end in 30 s'
        : `failed (${String(code)}): ${JSON.stringify((stderr || stdout).trim().slice(0, 200))}`;
      return failedTree(`android layout ${how}. Check that "adb devices" lists ${this.#serial}.`);
    }
  }
}
