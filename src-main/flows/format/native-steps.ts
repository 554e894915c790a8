/** The steps of our own format. A verb is read by its command's schema, unless it has a shorter form here. */
import { isLink } from '@shared/apps';
import { z } from 'zod';
import type { Check } from '@shared/steps';
import { isPackage, joinParts, type Block, type FlowStep, type Part } from '../flow';
import {
  entryOf,
  findName,
  LineError,
  mapOf,
  scalarOf,
  withoutKeys,
  type Entry,
  type Item,
} from './document';
import type { Reader } from './fit';
import { launchParts } from './launching';
import { checkFields, checkPattern, readChecks, targetFields } from './native-selectors';
import { entriesOf, fieldsOf, flag, text, verbEntry } from './step-head';
import { unmarkVariables } from './variables';
import type { Verb, Vocabulary } from './vocabulary';

export const maxRounds = 1000;
const maxRetries = 10;

export interface Reading {
  reader: Reader;
  vocabulary: Vocabulary;
  /** The flow's own app. */
  app: string | undefined;
}

type OwnVerb = (fields: Item, reading: Reading, verb: string) => Part[];

const permissionsSchema = z.record(z.string(), z.enum(['allow', 'deny']));

const optionsSchema = z.strictObject({
  name: text,
  saveAs: z.string().min(1).optional(),
  message: text,
  optional: flag,
  approve: flag,
});
const optionKeys = [...Object.keys(optionsSchema.shape), 'when'];

/** Checks that the action's own step cannot hold follow it as steps. */
function checksOf(fields: Item, reader: Reader): { check?: Check; after: Part[] } {
  const given = entryOf(fields, 'check');
  const checks = given ? readChecks(given.item, reader, '"check"') : [];
  return {
    check: checks.find(({ element }) => !element),
    after: checks.filter(({ element }) => element).map((args) => ({ action: 'wait-for', args })),
  };
}

const launchSchema = z.strictObject({
  app: text,
  restart: flag,
  clearState: flag,
  permissions: permissionsSchema.optional(),
  extras: z.record(z.string(), z.unknown()).optional(),
});

const launch: OwnVerb = (fields, { reader, app: own }) => {
  const { app = own, ...rest } = reader.fit(withoutKeys(fields, ['check']), launchSchema, 'launch');
  if (!app) throw new LineError(fields.line, 'launch needs an app: name it here, or as "app" at the top.');
  const owner = isLink(app) ? own : app.split('/')[0];
  const needsPackage = rest.clearState || rest.permissions || (rest.restart && !owner);
  if (needsPackage && !isPackage(owner ?? ''))
    throw new LineError(fields.line, 'This start needs the package of the app, here or as "app" at the top.');
  const { check, after } = checksOf(fields, reader);
  return [...launchParts({ app, ...rest, check }, owner ?? app), ...after];
};

const check: OwnVerb = (fields, { reader }, action) =>
  readChecks(fields, reader, action).map((args) => ({ action, args }));

const expect: OwnVerb = (fields, reading) => {
  const parts = readCommand(fields, reading, 'expect');
  const { value: _value, ...tests } = parts[0]?.args ?? {};
  if (Object.keys(tests).length === 0)
    throw new LineError(fields.line, 'expect: Give equals, notEquals, contains or matches.');
  checkPattern((tests.matches as string | undefined) ?? '', fields.line);
  return parts;
};

/** These keys of the step, as one argument. */
function gathered(fields: Item, keys: string[], key: string): Item {
  const { line } = fields;
  const inner = keys.flatMap((each) => entryOf(fields, each) ?? []);
  if (inner.length === 0) return fields;
  if (entryOf(fields, key)) throw new LineError(line, `"${inner[0]?.key}" belongs inside "${key}".`);
  return mapOf(line, [{ key, line, item: mapOf(line, inner) }, ...entriesOf(withoutKeys(fields, keys), '')]);
}

const ownVerbs: Record<string, OwnVerb> = {
  launch,
  assert: check,
  'wait-for': check,
  expect,
  input(fields, reading, verb) {
    const { line } = fields;
    const mode = entryOf(fields, 'mode') ? [] : [{ key: 'mode', line, item: scalarOf(line, 'replace') }];
    return readCommand(mapOf(line, [...entriesOf(fields, ''), ...mode]), reading, verb);
  },
  'scroll-until': (fields, reading, verb) =>
    readCommand(gathered(fields, ['text', 'id', 'match'], 'element'), reading, verb),
  permissions(fields, { reader, app }) {
    const given = entryOf(fields, 'app');
    const named = given ? reader.fit(given.item, z.string(), '"app"') : app;
    const permissions = reader.fit(withoutKeys(fields, ['app']), permissionsSchema, 'permissions');
    if (!named) throw new LineError(fields.line, 'permissions needs "app", here or at the top.');
    return [{ action: 'permissions', args: { app: named, permissions } }];
  },
};

/** Only a built-in action is known to mean a check by `check`. */
function readCommand(fields: Item, { reader, vocabulary }: Reading, action: string): Part[] {
  const { args: schema, spec } = vocabulary.get(action) as Verb;
  if (!spec.traits?.step || !('check' in schema.shape))
    return [{ action, args: reader.fit(fields, schema, action) }];
  const args = reader.fit(withoutKeys(fields, ['check']), schema, action);
  const { check: own, after } = checksOf(fields, reader);
  return [{ action, args: own ? { ...args, check: own } : args }, ...after];
}

/** An element's fields may stand inside the verb or beside it. */
function argumentsOf(head: Entry, siblings: Entry[], main: string | undefined): Item {
  if (main !== 'target' && main !== 'element') return fieldsOf(head, main, siblings);
  const isLabel = siblings.some((entry) => findName(targetFields, entry.key));
  return gathered(fieldsOf(head, isLabel ? 'text' : main, siblings), targetFields, main);
}

/** A label, a check of the screen, or with `value` a comparison. */
function readCondition(given: Entry | undefined, reading: Reading): FlowStep[] | undefined {
  if (!given) return undefined;
  const { line } = given;
  const fields = given.item.kind === 'map' ? given.item : mapOf(line, [{ ...given, key: 'textPresent' }]);
  const verb = entryOf(fields, 'value') ? expect : check;
  if (verb === check && entryOf(fields, 'screenChanged'))
    throw new LineError(line, `A condition takes ${checkFields.slice(1).join(', ')}, or value.`);
  const { path } = reading.reader.neighbours;
  return verb(fields, reading, 'assert').map((part) => ({ ...part, line, path }));
}

const blockSchemas = {
  run: z.strictObject({ run: z.string().min(1), with: z.record(z.string(), z.string()).optional() }),
  repeat: z.strictObject({ repeat: z.string() }),
  retry: z.strictObject({ retry: z.string() }),
  steps: z.strictObject({}),
};

export function nativeVerbs(vocabulary: Vocabulary): string[] {
  return [...vocabulary.keys(), ...Object.keys(blockSchemas)];
}

export function readSteps(entry: Entry | undefined, reading: Reading): FlowStep[] {
  return reading.reader.each(entry, (item) => readStep(item, reading));
}

function readBlock(verb: keyof typeof blockSchemas, fields: Item, reading: Reading): Part {
  const { reader } = reading;
  if (verb === 'run') {
    const { run, with: given } = reader.fit(fields, blockSchemas.run, verb);
    const called = reader.neighbours.flow(reader.now(run, fields.line), fields.line);
    const block: Block = { ...called, variables: [given ?? {}, ...(called.variables ?? [])] };
    return { action: 'group', args: { title: `run ${run}` }, block };
  }
  const steps = entryOf(fields, 'steps');
  if (!steps) throw new LineError(fields.line, `${verb} needs "steps".`);
  const block = { steps: readSteps(steps, reading) };
  const rest = withoutKeys(fields, verb === 'repeat' ? ['steps', 'while'] : ['steps']);
  const [times] = Object.values(reader.fit(rest, blockSchemas[verb], verb));
  if (verb === 'steps' || times === undefined) return { action: 'group', args: { title: 'steps' }, block };
  const most = verb === 'repeat' ? maxRounds : maxRetries;
  if (!times.includes('\ufdd0') && !(/^\d+$/.test(times) && Number(times) <= most))
    throw new LineError(fields.line, `${verb} takes a whole number up to ${most}, not "${times}".`);
  const condition = readCondition(entryOf(fields, 'while'), reading);
  const loop = { most, retries: verb === 'retry', mustEnd: condition !== undefined };
  return { action: verb, args: { times }, block, loop, when: condition };
}

function readStep(item: Item, reading: Reading): FlowStep {
  const { reader, vocabulary } = reading;
  const { line } = item;
  const entries = entriesOf(item, 'tap: Sign in');
  const commands = [...vocabulary.keys()];
  const head =
    verbEntry(entries, ['run', 'repeat', 'retry']) ??
    verbEntry(entries, ['steps']) ??
    verbEntry(entries, commands);
  if (!head) {
    const key = entries.find((entry) => !findName(optionKeys, entry.key))?.key ?? '';
    const offered = nativeVerbs(vocabulary).join(', ');
    throw new LineError(line, `There is no step "${key.slice(0, 100)}". Use one of: ${offered}.`);
  }
  const { verb } = head;
  const optionEntries = entries.filter(({ key }) => findName(Object.keys(optionsSchema.shape), key));
  const options = reader.fit(mapOf(line, optionEntries), optionsSchema, verb);
  const common = { line, path: reader.neighbours.path, ...options };
  const when = readCondition(entryOf(item, 'when'), reading);
  const fields = withoutKeys(mapOf(line, entries), optionKeys);
  if (verb in blockSchemas) {
    const step = { ...readBlock(verb as keyof typeof blockSchemas, fields, reading), ...common };
    if (!when) return step;
    // A loop asks its own condition before every round.
    return verb === 'repeat'
      ? { line, action: 'group', args: { title: verb }, block: { steps: [step] }, when }
      : { ...step, when };
  }
  const read = (given: Item, current: Reader): FlowStep => {
    const all = entriesOf(given, '');
    const own = all.find(({ key }) => key === head.key) ?? head;
    const siblings = all.filter((entry) => entry !== own);
    const takes = [...Object.keys(vocabulary.get(verb)?.args.shape ?? {}), 'permissions'];
    const second = siblings.find(({ key }) => findName(commands, key) && !findName(takes, key));
    if (second)
      throw new LineError(second.line, `"${second.key}" is a step of its own: begin its line with "- ".`);
    const args = argumentsOf(own, siblings, vocabulary.get(verb)?.main);
    const readParts = (Object.hasOwn(ownVerbs, verb) && ownVerbs[verb]) || readCommand;
    const label = `${verb} ${own.item.kind === 'scalar' ? unmarkVariables(own.item.text) : ''}`.trim();
    const parts = readParts(args, { ...reading, reader: current }, verb);
    return joinParts(parts, common, verb === 'input' ? verb : label);
  };
  // Values reach a shell line as shell variables, and must not be put into its text.
  const step = verb === 'shell' ? read(fields, reader) : reader.step(fields, read);
  return when ? { ...step, when } : step;
}
