import { z } from 'zod';
import type { Block, FlowStep } from '../flow';
import { entryOf, findName, LineError, listOf, Problems, toPlain, type Entry, type Item } from './document';
import { fill, isFixed, variablesIn, type Values } from './variables';

type Shape = z.core.JSONSchema.JSONSchema;

// A schema never changes, and deriving its shape costs more than reading a step.
const shapes = new WeakMap<z.ZodType, Shape>();

export function shapeOf(schema: z.ZodType): Shape {
  const shape = shapes.get(schema) ?? z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  shapes.set(schema, shape);
  return shape;
}

function asShape(shape: unknown): Shape {
  return typeof shape === 'object' && shape !== null ? (shape as Shape) : {};
}

function lineAt(item: Item, [key, ...rest]: PropertyKey[]): number {
  if (key === undefined) return item.line;
  const inner = item.kind === 'list' ? item.items[Number(key)] : entryOf(item, String(key))?.item;
  return inner ? lineAt(inner, rest) : item.line;
}

/** Text that holds a variable is judged when it has its value. */
export function firstIssue(schema: z.ZodType, value: unknown): z.core.$ZodIssue | undefined {
  const issues = schema.safeParse(value, { reportInput: true }).error?.issues;
  return issues?.find(({ input, code }) => code !== 'invalid_format' || isFixed(String(input)));
}

/** What a flow may name beside itself. Each throws a problem at the line when the file is not as it must be. */
export interface Neighbours {
  /** The flow's own file. */
  path?: string;
  flow(file: string, line: number): Block;
  text(file: string, line: number): string;
  /** The full path of a file that is there. */
  find(file: string, line: number): string;
}

/** Reads parts of a document by their schemas. */
export class Reader extends Problems {
  readonly warnings: string[] = [];
  /** The variables that were needed at once, as numbers and choices are. */
  readonly used = new Set<string>();
  readonly neighbours: Neighbours;
  values: Values;
  /** A `${…}` that names no variable is a problem, and not text. */
  strict = false;
  /** The format's own way to read an element. `places` allows a position or a description instead. */
  element?: (item: Item, reader: Reader, subject: string, places: boolean) => unknown;
  /** Set while `step` reads: whether a stand-in was given for a value that only the run will have. */
  #guessed: boolean | null = null;

  constructor(values: Values, neighbours: Neighbours) {
    super();
    this.values = values;
    this.neighbours = neighbours;
  }

  /**
   * Reads one step. If a number or a choice in it has no value yet, the rest is checked now, and the run reads it
   * again with the values filled in.
   */
  step(item: Item, read: (item: Item, reader: Reader) => FlowStep): FlowStep {
    const outer = this.#guessed;
    this.#guessed = false;
    try {
      const step = read(item, this);
      const again = (filled: Item): FlowStep =>
        read(filled, Object.assign(new Reader(this.values, this.neighbours), { element: this.element }));
      return this.#guessed ? { ...step, late: { item, read: again } } : step;
    } finally {
      this.#guessed = outer;
    }
  }

  /** Reads every item of a list. One with a problem is left out. */
  each<Result>(entry: Entry | undefined, read: (item: Item) => Result | Result[]): Result[] {
    const items = (entry && this.attempt(() => listOf(entry))) ?? [];
    return items.flatMap((item) => this.attempt(() => read(item)) ?? []);
  }

  /** The schema decides what a scalar is. Keys and choices match in any letter case. Defaults are left out. */
  fit<Schema extends z.ZodType>(item: Item, schema: Schema, subject: string): z.input<Schema> {
    const value = this.#coerce(item, shapeOf(schema), subject) ?? {};
    const issue = firstIssue(schema, value);
    if (!issue) return value as z.input<Schema>;
    const path = z.core.toDotPath(issue.path);
    const place = path ? `"${path}" of ${subject}` : subject;
    const message =
      issue.input === undefined && path ? `${subject} needs "${path}"` : `${place}: ${issue.message}`;
    throw new LineError(lineAt(item, issue.path), `${message}.`);
  }

  /** Text with its variables filled in now. Within `step`, the stand-in takes the place of one that cannot be. */
  now(text: string, line: number, standIn?: string): string {
    const names = variablesIn(text);
    const missing = names.find((name) => this.values(name) === undefined);
    const unknown = missing !== undefined || (names.length === 0 && !isFixed(text));
    if (unknown && standIn !== undefined && this.#guessed !== null) {
      this.#guessed = true;
      return standIn;
    }
    for (const name of names) this.used.add(name);
    if (missing) throw new LineError(line, `The variable ${missing} is not set.`);
    if (unknown) throw new LineError(line, `${text} cannot be computed here. Write its value.`);
    return fill(text, this.values);
  }

  #coerce(item: Item, given: Shape, subject: string): unknown {
    if (item.kind === 'empty') return undefined;
    const wanted = { map: 'object', list: 'array', scalar: 'string' }[item.kind];
    const shape = given.anyOf
      ? (given.anyOf.find(({ type }) => type === wanted) ?? given.anyOf[0] ?? {})
      : given;
    if (this.element && shape.properties?.where && shape.properties.xpath)
      return this.element(item, this, subject, 'unit' in shape.properties);
    if (item.kind === 'list') {
      return item.items.map((inner, index) =>
        this.#coerce(inner, asShape(shape.prefixItems?.[index] ?? shape.items), subject),
      );
    }
    if (item.kind === 'map')
      return shape.type === 'object' ? this.#object(item, shape, subject) : toPlain(item);
    // In a shell line, it is the shell's own.
    if (this.strict && item.stray && !/shell$/i.test(subject))
      throw new LineError(
        item.line,
        `${item.stray} is not a variable. To write it as text, begin it with \${$}{.`,
      );
    if (shape.type === undefined) return item.value;
    if (shape.type === 'string' && !shape.enum) return item.text;
    if (item.value === null) return undefined;
    // Where an element is wanted, text alone is its label.
    if (shape.properties?.xpath) return { text: item.text };
    const standIn = shape.enum?.[0] ?? (shape.type === 'boolean' || Math.max(1, shape.minimum ?? 1));
    const text = this.now(item.text, item.line, String(standIn)).trim();
    if (shape.enum) return findName(shape.enum.map(String), text) ?? text;
    if (shape.type === 'boolean')
      return /^(true|yes|on)$/i.test(text) || (/^(false|no|off)$/i.test(text) ? false : text);
    if (shape.type !== 'number' && shape.type !== 'integer') return text;
    // YAML 1.1, which Maestro reads, groups digits: 10_000.
    const number = Number(text.replace(/(?<=\d)_/g, '') || NaN);
    if (Number.isFinite(number)) return number;
    throw new LineError(
      item.line,
      `${subject} needs a plain number here, such as 1500 or 0.5, not "${item.text}".`,
    );
  }

  #object({ entries }: Item & { kind: 'map' }, shape: Shape, subject: string): unknown {
    const known = Object.keys(shape.properties ?? {});
    const fields = new Map<string, unknown>();
    for (const { key, line, item } of entries) {
      const name = findName(known, key);
      if (name === undefined && shape.additionalProperties === false) {
        const offer = known.length > 0 ? `It takes ${known.join(', ')}.` : 'It takes no keys.';
        throw new LineError(line, `"${key}" is not supported in ${subject}. ${offer}`);
      }
      if (fields.has(name ?? key)) throw new LineError(line, `"${key}" is given twice.`);
      const inner = asShape(name === undefined ? shape.additionalProperties : shape.properties?.[name]);
      const value = this.#coerce(item, inner, subject);
      if (value !== undefined) fields.set(name ?? key, value);
    }
    return Object.fromEntries(fields);
  }
}
