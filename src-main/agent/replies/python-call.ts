/** A call in the style of Python, as UI-TARS and AutoGLM write it, often with badly escaped strings. */
import { malformed } from './proposal';

export type Place = { point: number[] } | { box: number[] };

/** These may hold any text, so they end only at the call's last quote, or where a known argument follows. */
const freeText = new Set(['content', 'text', 'message', 'app_name', 'app', 'instruction']);
const nextArgument = /\s*,\s*(?=\w+\s*=)|\s*,?\s*$/y;
const afterFreeText = /^\s*,\s*(?:element|point|start_box|start_point|action)\s*=/;

function endOfValue(source: string, from: number, name: string): number {
  const quote = source[from] ?? '';
  const endsArgument = (at: number): boolean => {
    nextArgument.lastIndex = at;
    return nextArgument.test(source);
  };
  const isQuoted = quote === '"' || quote === "'";
  for (let at = from + 1, isEscaped = false; at <= source.length; at++) {
    const wasEscaped: boolean = isEscaped;
    isEscaped = isQuoted && !wasEscaped && source[at - 1] === '\\';
    if (wasEscaped) continue;
    if (isQuoted && (at === from + 1 || source[at - 1] !== quote)) continue;
    const rest = source.slice(at, at + 40);
    const isFree = isQuoted && freeText.has(name);
    if (isFree ? /^[\s,]*$/.test(rest) || afterFreeText.test(rest) : endsArgument(at)) return at;
  }
  throw malformed(`The value of ${name} must end with its quote.`);
}

/** Every argument has to be taken by name: one that is left over fails the call, so that none is dropped. */
export class PythonCall {
  readonly verb: string;
  readonly #values = new Map<string, string>();

  constructor(source: string) {
    const end = source.lastIndexOf(')');
    if (end < 0) throw malformed('The action is cut off before its closing bracket.');
    this.verb = source.slice(0, source.indexOf('(')).trim();
    const inside = source.slice(source.indexOf('(') + 1, end).trim();
    for (let at = 0; !/^[\s,]*$/.test(inside.slice(at));) {
      const [head, name] = /^[\s,]*(\w+)\s*=\s*/.exec(inside.slice(at)) ?? [];
      if (!head || !name) throw malformed(`Every argument of ${this.verb}() needs a name.`);
      if (this.#values.has(name)) throw malformed(`${name} is given twice.`);
      const from = at + head.length;
      at = endOfValue(inside, from, name);
      this.#values.set(name, inside.slice(from, at));
    }
  }

  text(...names: string[]): string | undefined {
    const name = names.find((each) => this.#values.has(each)) ?? '';
    const value = this.#values.get(name);
    this.#values.delete(name);
    return value
      ?.replace(/^(["'])([^]*)\1$/, '$2')
      .replace(/\\([n"'\\])/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
  }

  place(...names: string[]): Place | undefined {
    const value = this.text(...names);
    if (value === undefined) return undefined;
    const words = value.split(/<[^<>]*>|[\s,()[\]]/).filter(Boolean);
    // A model may copy the prompt's own `x1 y1`, which holds digits but names no place.
    const numbers = words.every((word) => /^-?\d+(\.\d+)?$/.test(word)) ? words.map(Number) : [];
    if (numbers.length === 2) return { point: numbers };
    if (numbers.length === 4) return { box: numbers };
    throw malformed(`${names[0]} needs two or four numbers, and nothing else.`);
  }

  refuseLeftovers(): void {
    if (this.#values.size > 0)
      throw malformed(`This ${this.verb}() cannot take ${[...this.#values.keys()].join(' or ')}.`);
  }
}
