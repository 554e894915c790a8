import type { Variables } from '@main/steps/variables';
import { TapscopeError } from '@shared/errors';
import { scalarOf, type Item } from './format/document';
import type { Block, FlowStep } from './flow';
import { copiedText } from './format/maestro/commands';
import { fill, isFixed, rootOf, splitScripts, variablesIn, type Values } from './format/variables';
import type { Sandbox } from './scripts/sandbox';

/** What all scopes of one run share. */
export interface RunValues {
  /** The caller's. */
  given: Values;
  /** Those of the caller's that scripts see. */
  forScripts: Record<string, string>;
  /** What steps have read, by their `saveAs`. */
  saved: Map<string, unknown>;
  sandbox: Sandbox;
  signal: AbortSignal;
  variables: Variables | undefined;
}

function asText(value: unknown): string | undefined {
  return typeof value === 'string' || value === undefined ? value : JSON.stringify(value);
}

/** The variables and settings that hold within one block. */
export class Scope {
  readonly run: RunValues;
  readonly timeoutMs: number | undefined;
  readonly scrollToFind: boolean | undefined;
  /** The flow's own app, and those of the flows that call it. */
  readonly apps: string[];
  readonly #variables: Map<string, string>;
  readonly #defaults: Map<string, string>;

  constructor(run: RunValues, outer?: Scope, block?: Block) {
    this.run = run;
    this.timeoutMs = block?.timeoutMs ?? outer?.timeoutMs;
    this.scrollToFind = block?.scrollToFind ?? outer?.scrollToFind;
    this.apps = [...(outer?.apps ?? [])];
    this.#variables = new Map(outer ? outer.#variables : []);
    this.#defaults = new Map(outer ? outer.#defaults : []);
  }

  async enter(block: Block): Promise<Scope> {
    const inner = new Scope(this.run, this, block);
    for (const variables of block.variables ?? []) {
      // The values of one record do not see each other.
      for (const [name, value] of Object.entries(await inner.fill(variables)))
        inner.#define(inner.#variables, name, value);
    }
    for (const [name, value] of Object.entries(block.defaults ?? {}))
      if (inner.values(name) === undefined) inner.#define(inner.#defaults, name, await inner.text(value));
    if (block.app !== undefined) inner.apps.push(await inner.#text(block.app, false));
    return inner;
  }

  /** An argument, else a saved value, else the caller's value, else a default. */
  readonly values: Values = (name) => {
    const { saved, given } = this.run;
    if (this.#variables.has(name)) return this.#variables.get(name);
    if (!saved.has(rootOf(name))) return given(name) ?? this.#defaults.get(name);
    const within = (value: unknown, key: string): unknown =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key)
        ? (value as Record<string, unknown>)[key]
        : undefined;
    return asText(
      name
        .split('.')
        .slice(1)
        .reduce(within, saved.get(rootOf(name))),
    );
  };

  async evaluate(source: string): Promise<{ text: string; defined: boolean }> {
    const { saved, forScripts, sandbox, signal } = this.run;
    const read = [...saved].map(([name, value]): [string, string] => [name, asText(value) ?? '']);
    const variables = {
      ...forScripts,
      ...Object.fromEntries([...this.#defaults, ...read, ...this.#variables]),
    };
    // Most scripts are one variable, which needs no sandbox.
    const plain = Object.hasOwn(variables, source.trim()) && variables[source.trim()];
    if (typeof plain === 'string' || source.trim() === '') return { text: plain || '', defined: true };
    return sandbox.evaluate({ source, variables, copiedText: variables[copiedText] }, signal);
  }

  /** With `typed`, a script whose value is undefined is an error too, where Maestro would type that word. */
  text(template: string, typed = false): Promise<string> {
    const unset = variablesIn(template).find((name) => this.values(name) === undefined);
    if (unset === undefined) return this.#text(template, typed);
    throw new TapscopeError('usage', `\${${unset}} has no value.`, {
      cure: 'The step that saves it did not run, or its answer has no such part.',
    });
  }

  /** A text in which each secret stays a name, for the step engine to fill in as it types. */
  async named(template: string, typed = false): Promise<string> {
    let named = '';
    let plain = '';
    const escaped = (): string => plain.replaceAll('${', () => '${$}{');
    for (const piece of template.split(/([\ufdd0\ufdd2][^\ufdd1\ufdd3]*.)/)) {
      const text = await this.text(piece, typed);
      const name = !isFixed(piece) && this.run.variables?.nameOf(text);
      [named, plain] = name ? [named + escaped() + name, ''] : [named, plain + text];
    }
    return named + escaped();
  }

  noteValue(name: string, value: string): void {
    if (value !== 'undefined') this.run.variables?.note(name, value);
  }

  /** Every text in the value, and every key, with its variables and scripts filled in. */
  async fill<Value>(value: Value, typed = false): Promise<Value> {
    if (typeof value === 'string') return (await this.text(value, typed)) as Value;
    if (typeof value !== 'object' || value === null) return value;
    const entries: Array<[string, unknown]> = [];
    // One after the other, since a script can change `output`.
    for (const [key, inner] of Object.entries(value))
      entries.push([await this.text(key), await this.fill(inner, typed)]);
    return (Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries)) as Value;
  }

  /** A step whose numbers or choices could not be read before it had its values. */
  async bind(step: FlowStep): Promise<FlowStep> {
    return step.late ? { ...step.late.read(await this.#fillItem(step.late.item)), line: step.line } : step;
  }

  async #fillItem(item: Item): Promise<Item> {
    // What is read from it is filled in once more, and a value must not pass for a mark then.
    const filled = async (text: string): Promise<string> =>
      (await this.text(text)).replace(/[\ufdd0-\ufdd3]/g, '');
    if (item.kind === 'scalar')
      return isFixed(item.text) ? item : scalarOf(item.line, await filled(item.text));
    if (item.kind === 'empty') return item;
    const inner: Item[] = [];
    for (const each of item.kind === 'list' ? item.items : item.entries.map((entry) => entry.item))
      inner.push(await this.#fillItem(each));
    if (item.kind === 'list') return { ...item, items: inner };
    return {
      ...item,
      entries: item.entries.map((entry, place) => ({ ...entry, item: inner[place] ?? entry.item })),
    };
  }

  async #text(template: string, typed: boolean): Promise<string> {
    let filled = '';
    for (const [index, part] of splitScripts(template).entries()) {
      const { text, defined } =
        index % 2 ? await this.evaluate(part) : { text: fill(part, this.values), defined: true };
      if (typed && !defined)
        throw new TapscopeError('usage', `\${${part}} is undefined, so nothing was typed.`, {
          cure: 'Set it with -e NAME=VALUE.',
        });
      if (index % 2 && defined && /^[\w.]+$/.test(part.trim())) this.noteValue(part.trim(), text);
      filled += text;
    }
    return filled;
  }

  #define(into: Map<string, string>, name: string, value: string): void {
    this.noteValue(name, value);
    into.set(name, value);
  }
}
