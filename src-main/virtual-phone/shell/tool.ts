import { setTimeout } from 'node:timers/promises';
import type { Phone } from '../system/phone';

export type Output = (data: string | Uint8Array) => Promise<void>;

export interface Io {
  stdin: AsyncIterable<Buffer>;
  out: Output;
  err: Output;
  /** Aborted when the host hangs up or the process is killed. */
  signal: AbortSignal;
  /** Whether `/dev/tty` leads to the host. */
  hasTerminal: boolean;
  /** The size of the host's terminal, in an interactive shell. */
  window?: { rows: number; columns: number };
  /** A test's own commands start at once at any pace. */
  isTest?: boolean;
}

export interface Call extends Io {
  phone: Phone;
  pid: number;
  env: Map<string, string>;
}

/** What to print, or an exit code. */
export type Result = string | Uint8Array | number | void;
export type Tool = (args: string[], call: Call) => Result | Promise<Result>;

/** Ends a tool with a message on standard error. */
export class Failure extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

export const unknownCommand = (command = ''): Failure => new Failure(`Unknown command: ${command}`, 255);

/** What a system service says when it throws. */
export const exception = (command: string, text: string): Failure =>
  new Failure(`\nException occurred while executing '${command}':\njava.lang.${text}`, 255);

/** A vendor withholds a permission from the shell. */
export const denied = (command: string, permission: string): Failure =>
  exception(command, `SecurityException: Permission denial: requires android.permission.${permission}`);

export const lines = (all: string[]): string => all.map((line) => `${line}\n`).join('');

export function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return setTimeout(milliseconds, undefined, { signal });
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve()),
  );
}

export interface Arguments {
  /** Every value of each option, in order; a flag has an empty one. */
  options: Map<string, string[]>;
  words: string[];
  value(option: string): string | undefined;
}

/** Android's tools take whole words as options. Those in `withValue` take the next word too. */
export function readArguments(args: string[], withValue = ''): Arguments {
  const options = new Map<string, string[]>();
  const words = [];
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, attached] = /^(--?[a-z][^=]*)(?:=(.*))?$/is.exec(word) ?? [];
    if (word === '--') words.push(...rest.splice(0));
    else if (!name) words.push(word);
    else {
      const value = attached ?? (withValue.split(' ').includes(name) ? rest.shift() : '');
      options.set(name, [...(options.get(name) ?? []), value ?? '']);
    }
  }
  return { options, words, value: (option) => options.get(option)?.at(-1) };
}

/** Whether a one-letter flag is given, alone or in a group such as `-rf`. */
export function hasFlag({ options }: Arguments, letter: string): boolean {
  return [...options.keys()].some((option) => !option.startsWith('--') && option.includes(letter));
}
