import { InvalidArgumentError, Option, type Command } from 'commander';
import { z } from 'zod';
import type { CommandSpec } from '@shared/commands/spec';

type Field = z.core.JSONSchema.JSONSchema;
type Parser = (text: string, previous?: unknown) => unknown;

export function parseNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('Give a number.');
  return Number(text);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(
      `Give JSON, in quotes that your shell keeps (${(error as Error).message}).`,
    );
  }
}

function takesText(field: Field): boolean {
  return [field.type].flat().includes('string') || (field.anyOf ?? []).some(takesText);
}

/** A list of words or numbers is given by repeating its flag. Any other structure is given as JSON. */
function listItem({ type, items, prefixItems }: Field): Field | null {
  if (type !== 'array' || prefixItems || typeof items !== 'object' || Array.isArray(items)) return null;
  return parserOf(items) === parseJson ? null : items;
}

function parserOf(field: Field): Parser {
  const item = listItem(field);
  if (item) return (text, previous = []) => [...(previous as unknown[]), parserOf(item)(text)];
  if (field.type === 'number' || field.type === 'integer') return parseNumber;
  return takesText(field) ? (text): string => text : parseJson;
}

function help({ description = '', enum: choices, default: fallback }: Field): string {
  const notes = [
    ...(choices ? [choices.join(', ')] : []),
    ...(fallback === undefined || fallback === false ? [] : [`default: ${JSON.stringify(fallback)}`]),
  ];
  return notes.length > 0 ? `${description} (${notes.join('; ')})`.trim() : description;
}

function optionOf(key: string, field: Field, short?: string): Option {
  const flag = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (field.type === 'boolean') {
    return field.default === true
      ? new Option(`--no-${flag}`, `Turns off: ${field.description ?? flag}`)
      : new Option(`--${flag}`, help(field));
  }
  const parser = parserOf(field);
  const placeholder = parser === parseJson ? 'json' : parser === parseNumber ? 'number' : 'text';
  return new Option(`${short ? `-${short}, ` : ''}--${flag} <${placeholder}>`, help(field)).argParser(parser);
}

/** Gives a command the arguments and flags of its schema. Returns how to read them back once parsed. */
export function deriveArguments(command: Command, spec: CommandSpec): () => Record<string, unknown> {
  const { properties = {}, required = [] } = z.toJSONSchema(spec.args, {
    io: 'input',
    unrepresentable: 'any',
  });
  const fields = properties as Record<string, Field>;
  const positionals = spec.cli?.positionals ?? [];

  for (const key of positionals) {
    const field = fields[key] ?? {};
    const name = listItem(field) ? `${key}...` : key;
    command.argument(required.includes(key) ? `<${name}>` : `[${name}]`, help(field), parserOf(field));
  }
  // `devices` is filled from the repeated --device.
  for (const [key, field] of Object.entries(fields)) {
    if (positionals.includes(key) || key === 'devices') continue;
    command.addOption(
      optionOf(key, field, spec.cli?.short?.[key]).makeOptionMandatory(
        required.includes(key) && field.type !== 'boolean',
      ),
    );
    const optionalSwitch = field.type === 'boolean' && field.default === undefined;
    if (optionalSwitch) command.addOption(new Option(`--no-${command.options.at(-1)?.name()}`).hideHelp());
  }

  return () => {
    const given = positionals.map((key, index): [string, unknown] => [key, command.processedArgs[index]]);
    const present = given.filter(
      ([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0),
    );
    return { ...command.opts(), ...Object.fromEntries(present) };
  };
}
