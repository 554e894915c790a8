/** The query line of the log, in the syntax of Android Studio's Logcat window. */
import { RE2JS } from 're2js';
import type { LogFilter } from './commands/logs';
import { TapscopeError } from './errors';
import { type LogLine, logLevels, millisecondsOf, packageOfProcess } from './logs';

/** `newest` is the time of the log's last entry, from which `age:` counts. */
type Test = (line: LogLine, newest: string | null) => boolean;
type TextTest = (text: string) => boolean;

export interface LogQuery {
  matches: Test;
  /** The keys that it uses. A bare word has the key `line`. */
  keys: Set<string>;
}

const maxQueryLength = 2000;
const maxDepth = 32;
const levelNames = ['verbose', 'debug', 'info', 'warning', 'error', 'fatal'];
const unitMs: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export const queryKeys = ['tag', 'package', 'process', 'message', 'line', 'level', 'pid', 'tid', 'is', 'age'];

const termStart = new RegExp(
  `(?<not>-(?=[^\\s)]))?(?:(?<key>${queryKeys.join('|')})(?<how>[~=]?):\\s*)?`,
  'iy',
);
const quotedValue = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/y;
const dottedName = /(?<![\w.])[a-z]\w*(?:\.[a-z]\w*)+/g;
const stackFrame = /^\s*(at \S+\(.*\)|Caused by: |\.\.\. \d+ more$|#\d\d pc )/m;

function refuse(message: string, cure: string): never {
  throw new TapscopeError('usage', message, { cure });
}

function textTest(how: string, value: string): TextTest {
  if (how === '=') return (text) => text === value;
  if (how === '') {
    const part = value.toLowerCase();
    return (text) => text.toLowerCase().includes(part);
  }
  try {
    // RE2 never backtracks, so no expression can hang the window or the host.
    const pattern = RE2JS.compile(value, RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE);
    return (text) => pattern.test(text);
  } catch (error) {
    return refuse(
      `The regular expression ${value} cannot be read: ${error instanceof Error ? error.message : ''}.`,
      'Look-around is not supported; to leave lines out, put a minus before the key.',
    );
  }
}

function ownLines(isName: TextTest): Test {
  return ({ process }) => process !== null && isName(packageOfProcess(process));
}

/** An app's own lines, those of its crashes and ANRs, and those in which a process that is no app names it. */
function linesAbout(isName: TextTest): Test {
  const own = ownLines(isName);
  return (line, newest) =>
    own(line, newest) ||
    (typeof line.incident === 'string' && isName(line.incident)) ||
    (!line.process?.match(/^\w+\./) && (line.message.match(dottedName)?.some(isName) ?? false));
}

function levelTest(how: string, value: string): Test {
  const name = value.toLowerCase();
  const level = 'assert'.startsWith(name) ? 5 : levelNames.findIndex((each) => each.startsWith(name));
  if (level < 0) refuse(`There is no level ${value}.`, 'Use verbose, debug, info, warn, error or assert.');
  return (line) => (how === '=' ? line.level === logLevels[level] : logLevels.indexOf(line.level) >= level);
}

function ageTest(value: string): Test {
  const [, count, unit = ''] = /^(\d+)([smhd])$/.exec(value) ?? [];
  if (!count) refuse(`${value} is not an age.`, 'Write a number and s, m, h or d, as in age:5m.');
  const limit = Number(count) * (unitMs[unit] ?? 0);
  return ({ time }, newest) => {
    if (time === null || newest === null) return false;
    const age = millisecondsOf(newest) - millisecondsOf(time);
    // Lines are a little out of order, but one that seems a day ahead is of the year before.
    return age <= limit && age > -86_400_000;
  };
}

function termTest(key: string, how: string, value: string, negated: boolean): Test {
  switch (key) {
    case 'level':
      return levelTest(how, value);
    case 'age':
      return ageTest(value);
    case 'pid':
    case 'tid':
      if (!/^\d+$/.test(value)) refuse(`${value} is not a ${key}.`, `Write a number, as in ${key}:1234.`);
      return (line) => line[key] === Number(value);
    case 'is':
      if (value === 'crash') return ({ incident }) => incident !== undefined;
      if (value === 'stacktrace') return ({ message }) => stackFrame.test(message);
      return refuse(`is:${value} is not known.`, 'Use is:crash or is:stacktrace.');
  }
  const test = textTest(how, value);
  switch (key) {
    case 'package':
      if (value === 'mine')
        refuse('package:mine means the project open in Android Studio.', 'Name the package.');
      return negated ? ownLines(test) : linesAbout(test);
    case 'process':
      return ({ process }) => process !== null && test(process);
    case 'tag':
    case 'message':
      return (line) => test(line[key]);
    default:
      return ({ tag, message, process }) => test(`${tag}: ${message}`) || (process !== null && test(process));
  }
}

function all(tests: Test[]): Test {
  return (line, newest) => tests.every((test) => test(line, newest));
}

function any(tests: Test[]): Test {
  return (line, newest) => tests.some((test) => test(line, newest));
}

/** `alternative` is the key under which a term joins its neighbours with "or". */
type Term = { test: Test; alternative?: string };

/** From the loosest to the tightest: a space, `|`, `&`, and brackets. */
class QueryParser {
  readonly keys = new Set<string>();
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  sequence(depth: number): Test {
    if (depth > maxDepth) refuse('The brackets are nested too deeply.', `Use ${maxDepth} levels at most.`);
    const groups = new Map<string | number, Test[]>();
    while (![undefined, ')'].includes(this.#next())) {
      const { test, alternative = this.#at } = this.#joined('|', () =>
        this.#joined('&', () => this.#term(depth)),
      );
      groups.set(alternative, [...(groups.get(alternative) ?? []), test]);
    }
    if ((this.#next() === ')') !== depth > 0) {
      refuse('The brackets do not pair up.', 'To search for a bracket, put the text in quotes.');
    }
    this.#at += 1;
    return all([...groups.values()].map(any));
  }

  #next(): string | undefined {
    while (/\s/.test(this.#text[this.#at] ?? '')) this.#at += 1;
    return this.#text[this.#at];
  }

  #joined(operator: '|' | '&', operand: () => Term): Term {
    const first = operand();
    const tests = [first.test];
    while (this.#next() === operator) {
      this.#at += 1;
      tests.push(operand().test);
    }
    return tests.length === 1 ? first : { test: operator === '|' ? any(tests) : all(tests) };
  }

  #term(depth: number): Term {
    if ([undefined, '|', '&', ')'].includes(this.#next())) {
      refuse('| and & need a term on each side.', 'To search for the sign itself, put it in quotes.');
    }
    termStart.lastIndex = this.#at;
    const { not, key: written, how = '' } = termStart.exec(this.#text)?.groups ?? {};
    this.#at = termStart.lastIndex;
    const key = written?.toLowerCase();
    let test: Test;
    if (!key && this.#text[this.#at] === '(') {
      this.#at += 1;
      test = this.sequence(depth + 1);
    } else {
      const value = this.#value(how === '~');
      if (value === '' && key && how !== '=') refuse(`${key}: needs a value.`, 'Write it after the colon.');
      this.keys.add(key ?? 'line');
      test = termTest(key ?? 'line', how, value, not !== undefined);
    }
    return not ? { test: (line, newest) => !test(line, newest) } : { test, alternative: key };
  }

  #value(expression: boolean): string {
    const start = this.#at;
    const quote = this.#text[start];
    if (quote === '"' || quote === "'") {
      quotedValue.lastIndex = start;
      const [quoted] =
        quotedValue.exec(this.#text) ?? refuse('A quote is not closed.', `Add ${quote} after the text.`);
      this.#at += quoted.length;
      const text = quoted.slice(1, -1);
      // An expression reads its own backslashes.
      return expression
        ? text
        : text.replace(/\\(.)/g, (pair, next) => (next === quote || next === '\\' ? next : pair));
    }
    // A value keeps the brackets that it opens itself, as in onCreate() or tag~:(a|b).
    for (let open = 0; this.#at < this.#text.length; this.#at += 1) {
      const character = this.#text[this.#at] ?? '';
      if (/\s/.test(character) || (character === ')' && open-- === 0)) break;
      if (character === '(') open += 1;
      if (character === '\\') this.#at += 1;
    }
    return this.#text.slice(start, this.#at).replaceAll('\\ ', ' ');
  }
}

/** Every part of the filter must hold. Throws for a query that cannot be read. */
export function compileLogFilter({ query = '', level, tag, text, package: name, pid }: LogFilter): LogQuery {
  if (query.length > maxQueryLength) {
    refuse(`The query is longer than ${maxQueryLength} characters.`, 'Search for a part of the text.');
  }
  const parser = new QueryParser(query);
  const tests = [parser.sequence(0)];
  const options = [
    ['level', '', level],
    ['tag', '', tag],
    ['message', '', text],
    ['package', '=', name],
    ['pid', '', pid?.toString()],
  ] as const;
  for (const [key, how, value] of options) {
    if (!value) continue;
    parser.keys.add(key);
    tests.push(termTest(key, how, value, false));
  }
  return { matches: all(tests), keys: parser.keys };
}

/** The term that matches exactly this value. */
export function exactTerm(key: 'tag' | 'package', value: string): string {
  return `${key}=:${/^[\w.:/@-]+$/.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`}`;
}
