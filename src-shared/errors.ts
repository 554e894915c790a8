import type { ErrorCode } from './error-codes';
import { sayExactly, type Phrase } from './phrase';

export type { ErrorCode };

/** An error as it crosses a process boundary or is stored. */
export interface ErrorInfo {
  /** A stable kebab-case name. `usage` marks a wrong call, `stopped` a cancelled one. */
  code: ErrorCode;
  message: string;
  /** The message with its elements and points as facts, where it has any. */
  phrase?: Phrase;
  /** What the user can do about it. */
  cure?: string;
  /** Stands in the window for a cure that names a flag or a command line. */
  windowCure?: string;
  details?: unknown;
}

export class TapscopeError extends Error {
  override readonly name = 'TapscopeError';
  readonly code: ErrorCode;
  readonly phrase: Phrase | undefined;
  readonly cure: string | undefined;
  readonly windowCure: string | undefined;
  readonly details: unknown;

  constructor(
    code: ErrorCode,
    message: string | Phrase,
    more: Pick<ErrorInfo, 'cure' | 'windowCure' | 'details'> & ErrorOptions = {},
  ) {
    super(sayExactly([message].flat()), { cause: more.cause });
    this.phrase = typeof message === 'string' ? undefined : message;
    this.code = code;
    this.cure = more.cure;
    this.windowCure = more.windowCure;
    this.details = more.details;
  }

  static from({ code, message, phrase, ...more }: ErrorInfo): TapscopeError {
    return new TapscopeError(code, phrase ?? message, more);
  }
}

export function toErrorInfo(error: unknown): ErrorInfo {
  if (error instanceof TapscopeError) {
    const { code, message, phrase, cure, windowCure, details } = error;
    return {
      code,
      message,
      ...(phrase && { phrase }),
      cure,
      ...(windowCure !== undefined && { windowCure }),
      details,
    };
  }
  if (!(error instanceof Error)) return { code: 'unexpected', message: String(error) };
  if (error.name === 'AbortError') return { code: 'stopped', message: 'Stopped.' };
  if (error.name === 'TimeoutError') return { code: 'timeout', message: error.message };
  return { code: 'unexpected', message: error.message };
}

/** The cause and the cure as one line. */
export function describeError(error: unknown): string {
  const { message, cure } = toErrorInfo(error);
  return cure ? `${message} ${cure}` : message;
}

export function isModelError(code: ErrorCode): boolean {
  return code.startsWith('model-');
}
