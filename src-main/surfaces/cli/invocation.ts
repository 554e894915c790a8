import { toJson } from '@main/support/json';
import { describeError, TapscopeError, toErrorInfo } from '@shared/errors';
import type { RemoteCaller } from '@main/host/socket-client';

export interface GlobalOptions {
  device?: string[];
  display?: number;
  yes?: boolean;
  json?: boolean;
}

/** Text from a phone or a model must not be able to drive the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => (control === '\r' ? '' : '\uFFFD'));
}

/** One call of the command line: its global options, its output and its exit code. */
export class Invocation {
  options: GlobalOptions = {};
  exitCode = 0;
  readonly json: boolean;
  readonly #stop = new AbortController();

  constructor(argv: string[]) {
    // Known before parsing, so that a wrong call is answered in JSON too.
    this.json = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
  }

  /** The first Ctrl+C stops the call cleanly, and the second ends the process. */
  get signal(): AbortSignal {
    for (const name of ['SIGINT', 'SIGTERM'] as const) {
      if (!process.listeners(name).includes(this.#abort) && !this.#stop.signal.aborted)
        process.once(name, this.#abort);
    }
    return this.#stop.signal;
  }

  readonly #abort = (): void => this.#stop.abort();

  /** The one device named, if any. */
  get device(): string | undefined {
    const [device, another] = this.options.device ?? [];
    if (another !== undefined) {
      throw new TapscopeError('usage', 'This command works on one device.', { cure: 'Give --device once.' });
    }
    return device;
  }

  caller(device: string | undefined): RemoteCaller {
    const { display, yes } = this.options;
    return {
      surface: 'cli',
      actor: 'person',
      device,
      display,
      yes,
      cwd: process.cwd(),
      env: { ...process.env },
      signal: this.signal,
      progress: (text) => void process.stderr.write(`${printable(text)}\n`),
    };
  }

  print(value: unknown, text: () => string): void {
    const output = this.json ? toJson(value ?? null) : printable(text());
    if (output) process.stdout.write(`${output.trimEnd()}\n`);
  }

  /** A part of a long output. It resolves once the reader has taken it, to false when the reader has gone. */
  printPart(text: string): Promise<boolean> {
    return new Promise((resolve) => {
      process.stdout.write(this.json ? text : printable(text), (error) => resolve(!error));
    });
  }

  /** A result that has no text of its own is printed as YAML. */
  async printResult(value: unknown, text?: () => string): Promise<void> {
    if (text || this.json || value === undefined) return this.print(value, text ?? (() => ''));
    const { stringify } = await import('yaml');
    this.print(value, () => stringify(JSON.parse(toJson(value))));
  }

  fail(error: unknown): void {
    this.print({ error: toErrorInfo(error) }, () => '');
    this.complain(error);
  }

  /** Sets the exit code, and tells the error on standard error alone. */
  complain(error: unknown): void {
    this.exitCode = toErrorInfo(error).code === 'usage' ? 2 : 1;
    process.stderr.write(`${printable(describeError(error))}\n`);
  }
}
