import type { AdbLink } from '@main/adb/link';
import { userOption } from '@main/device/apps/users';
import type { Fact, ReportSection } from '@shared/diagnostics';
import { describeError } from '@shared/errors';
import { isCut, troubleIn } from '../queries';
import { redact } from '../redact';
import type { Parser } from './text';

const maxOutputBytes = 8 * 1024 * 1024;
const maxRawLength = 64 * 1024;
const maxRows = 300;

export interface ReaderOptions {
  timeoutMs: number;
  /** Adds the output to sections that were understood too. */
  raw?: boolean;
  signal: AbortSignal;
}

export interface Output {
  text: string;
  cut: boolean;
}

/** Done after parsing, so that a mask never changes what a parser reads. */
function redactValues(values: Record<string, Fact | undefined>): Record<string, Fact | undefined> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, typeof value === 'string' ? redact(value) : value]),
  );
}

/** Makes the sections of one report. A command runs once, and one that fails spoils only its own sections. */
export class SectionReader {
  readonly #adb: AdbLink;
  readonly #options: ReaderOptions;
  readonly #outputs = new Map<string, Promise<Output>>();

  constructor(adb: AdbLink, options: ReaderOptions) {
    this.#adb = adb;
    this.#options = options;
  }

  userOption(): Promise<string[]> {
    return userOption(this.#adb, this.#options.signal);
  }

  output(words: string[], maxBytes = maxOutputBytes): Promise<Output> {
    const { timeoutMs, signal } = this.#options;
    const output =
      this.#outputs.get(words.join(' ')) ??
      this.#adb.run(words, { timeoutMs, signal, maxBytes }).then((result) => ({
        text: (result.stdout.trim() ? result.stdout : result.stderr).replaceAll('\r', ''),
        cut: isCut(result),
      }));
    this.#outputs.set(words.join(' '), output);
    return output;
  }

  async section(
    title: string,
    words: string[],
    parse: (text: string) => ReturnType<Parser> | Promise<ReturnType<Parser>>,
  ): Promise<ReportSection> {
    const about = { title, command: words.join(' ') };
    try {
      const { text, cut } = await this.output(words);
      const trouble = troubleIn(text);
      if (trouble)
        return { ...about, status: trouble.missing ? 'unavailable' : 'failed', cut, note: trouble.text };
      if (text.trim() === '') return { ...about, status: 'failed', cut, note: 'The device printed nothing.' };
      const findings = await parse(text);
      const raw = !findings || this.#options.raw ? redact(text.slice(0, maxRawLength)) : undefined;
      return {
        ...about,
        status: findings ? 'ok' : 'unknown-format',
        cut: cut || (findings?.rows?.length ?? 0) > maxRows || (!findings && text.length > maxRawLength),
        ...findings,
        facts: findings?.facts && redactValues(findings.facts),
        rows: findings?.rows?.slice(0, maxRows).map(redactValues),
        raw: raw !== undefined && text.length > maxRawLength ? `${raw}\n[Cut at 64 KiB.]` : raw,
      };
    } catch (error) {
      this.#options.signal.throwIfAborted();
      return { ...about, status: 'failed', cut: false, note: describeError(error) };
    }
  }
}
