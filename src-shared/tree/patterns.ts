import { RE2JS } from 're2js';
import { TapscopeError } from '../errors';

export type Pattern = (text: string) => boolean;

type TimeLimit = (work: () => boolean, ms: number) => boolean | null;

/** On one label. */
const BACKTRACKING_MS = 100;

let limitTime: TimeLimit = (work) => work();

/** The host gives its way to end a pattern that backtracks, since nothing could answer Stop meanwhile. */
export function limitPatternsBy(limit: TimeLimit): void {
  limitTime = limit;
}

function limited(source: string, compiled: RegExp): Pattern {
  const known = new Map<string, boolean>();
  return (text) => {
    const test = (): boolean => compiled.test(text);
    // A busy computer can hold up one try by itself.
    const fits = known.get(text) ?? limitTime(test, BACKTRACKING_MS / 2) ?? limitTime(test, BACKTRACKING_MS);
    if (fits === null)
      throw new TapscopeError('usage', `/${source}/ backtracks for too long on a label of this screen.`, {
        cure: 'Take out a repeat inside a repeat, as in (a+)+, or its look-around or back reference.',
      });
    known.set(text, fits);
    return fits;
  };
}

export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

/** A whole text, in any letter case. RE2 takes linear time, whatever the screen shows. */
export function wholePattern(source: string): Pattern {
  try {
    const compiled = RE2JS.compile(source, RE2JS.CASE_INSENSITIVE | RE2JS.DOTALL | RE2JS.MULTILINE);
    // Most patterns are plain words, and few labels are of their length.
    const plain = source.replace(/\\[^\w\s]/g, '_');
    const length = escapeRegExp(plain) === plain ? plain.length : null;
    return (text) => (length === null || text.length === length) && compiled.matches(text);
  } catch (cause) {
    throw new TapscopeError(
      'usage',
      `/${source}/ is not a regular expression: ${(cause as Error).message}.`,
      {
        cure: 'The syntax is RE2, which has no look-around and no back references.',
      },
    );
  }
}

/**
 * Java's patterns, as Maestro reads them: one that does not compile is a literal text. Look-around, back references
 * and \u escapes, which RE2 lacks, go to JavaScript's own engine.
 * https://github.com/mobile-dev-inc/Maestro/blob/487407f/maestro-client/src/main/java/maestro/utils/StringUtils.kt
 */
export function javaPattern(source: string): Pattern {
  try {
    if (!/\(\?<?[=!]|\\[1-9u]/.test(source)) return wholePattern(source);
    const plain = source
      .replace(/^\(\?[ism]+\)/, '')
      .replace(/\\Q(.*?)(?:\\E|$)/gs, (_, literal: string) => escapeRegExp(literal));
    return limited(source, new RegExp(`^(?:${plain})$`, 'is'));
  } catch {
    return (text) => text.toLowerCase() === source.toLowerCase();
  }
}
