import { z } from 'zod';
import { emptyFlow, joinParts, part, type Block, type Flow, type FlowStep, type Part } from '../../flow';
import { unsupportedIn } from '../../scripts/random-text';
import {
  entriesIn,
  entryOf,
  LineError,
  onlyKeys,
  readMaestroDocuments,
  toPlain,
  withoutKeys,
  withoutNulls,
  type Entry,
  type Item,
} from '../document';
import type { Reader } from '../fit';
import { maxRounds } from '../native-steps';
import { entriesOf, fieldsOf, flag, nested, text, verbEntry } from '../step-head';
import { mapStrings, script, scriptsIn, unmarkVariables } from '../variables';
import { commands, optionalLookupMs, seeing } from './commands';
import { readTarget } from './selectors';

const env = z.record(z.string(), z.string()).optional();
const common = { label: text, optional: flag };

const headSchema = z.object({
  appId: text,
  name: text,
  tags: z.array(z.string()).optional(),
  env,
  properties: env,
});

const blockSchemas = {
  runFlow: z.strictObject({ ...common, file: text, env, commands: nested, when: nested }),
  retry: z.strictObject({ ...common, file: text, env, commands: nested, maxRetries: text }),
  repeat: z.strictObject({ ...common, times: text, while: nested, commands: z.unknown() }),
  runScript: z.strictObject({ ...common, file: z.string(), env, when: nested }),
};

const conditionSchema = z.strictObject({
  ...common,
  platform: z.enum(['android', 'ios', 'web']).optional(),
  true: text,
  visible: nested,
  notVisible: nested,
});

export const maestroVerbs = [...Object.keys(commands), ...Object.keys(blockSchemas)];

/** A configuration and then commands, or what was meant to be. */
export function isMaestro(source: string): boolean {
  const documents = source.split(/^---/m).filter((each) => /^[ \t]*[^#\s%]/m.test(each));
  return !/^(tasks|steps) *:/m.test(source) && (documents.length > 1 || /^["']?appId["']? *:/m.test(source));
}

function refuseUnsupported(source: string, line: number, place = ''): void {
  const what = unsupportedIn(source);
  if (what) throw new LineError(line, `${place}${what}`);
}

/** Null when the condition is for another platform, and so never holds. */
function readCondition(entry: Entry | undefined, reader: Reader): FlowStep[] | null {
  if (!entry || entry.item.kind === 'empty') return [];
  const given = reader.fit(withoutNulls(entry.item), conditionSchema, `"${entry.key}"`);
  if (given.platform && given.platform !== 'android') return null;
  const place = { line: entry.line, path: reader.neighbours.path };
  const seen = ['visible', 'notVisible'].flatMap((key) => {
    const element = entryOf(entry.item, key);
    if (!element) return [];
    return reader.step(element.item, (item, current) => ({
      ...seeing(readTarget(item, current, `"${key}"`), key === 'visible', optionalLookupMs),
      ...place,
    }));
  });
  if (given.true === undefined) return seen;
  return [{ ...part('expect', { value: given.true.trim(), truthy: true }), ...place }, ...seen];
}

function readBlock(verb: keyof typeof blockSchemas, head: Entry, reader: Reader, app: string): Part {
  const { line } = head.item;
  const item = withoutNulls(fieldsOf(head, 'file'));
  const fields: z.input<(typeof blockSchemas)['retry']> & { times?: string } = reader.fit(
    item,
    blockSchemas[verb],
    verb,
  );
  const { file, label, optional, maxRetries = '1', times } = fields;
  const title = `${verb} ${file ?? ''}`.trim();
  const when = readCondition(entryOf(item, verb === 'repeat' ? 'while' : 'when'), reader);
  const group = { action: 'group', args: { title }, name: label, optional };
  if (!when) return { ...group, block: { steps: [] } };
  const inline = entryOf(item, 'commands');
  if (Boolean(inline) === (file !== undefined))
    throw new LineError(line, `${verb} takes either "file" or "commands".`);
  let called: Block;
  if (file === undefined) called = { steps: readCommands(inline, reader, app) };
  else if (verb === 'runScript') {
    const source = reader.neighbours.text(unmarkVariables(file), line);
    refuseUnsupported(source, line, `${file}: `);
    const { path } = reader.neighbours;
    called = { steps: [{ ...part('set', { value: script(source) }), line, path, name: label ?? title }] };
  } else called = reader.neighbours.flow(unmarkVariables(file), line);
  const block = { ...called, variables: [fields.env ?? {}, ...(called.variables ?? [])] };
  const step = { ...group, when, block };
  const looping = (rounds: string, loop: Part['loop']): Part => ({
    ...step,
    ...part(verb, { times: rounds }),
    loop,
  });
  if (verb === 'retry') return looping(maxRetries, { most: 3, capped: true, retries: true });
  // Maestro loops for ever where nothing ends the loop.
  const most = 10 * maxRounds;
  return verb === 'repeat' ? looping(times ?? String(most), { most, mustEnd: times === undefined }) : step;
}

/** Maestro reads two keys of `inputText` by hand, and suites that are green there have others, such as `id`. */
function withoutDropped(item: Item, verb: string, reader: Reader): Item {
  if (verb !== 'inputText') return item;
  const known = ['text', 'label', 'optional'];
  for (const { key, line } of entriesIn(withoutKeys(item, known)))
    reader.warnings.push(
      `Line ${line}: As in Maestro, "${key}" does nothing: inputText types where the focus is.`,
    );
  return onlyKeys(item, known);
}

function readCommand(item: Item, reader: Reader, app: string): FlowStep {
  const { line } = item;
  const entries = entriesOf(item, 'tapOn: Sign in');
  const head = verbEntry(entries, [...maestroVerbs, 'action']);
  if (!head) throw new LineError(line, `"${entries[0]?.key.slice(0, 100)}" is not a Maestro command.`);
  const { verb } = head;
  const stray = entries.find(({ key }) => key !== head.key);
  if (stray)
    throw new LineError(
      stray.line,
      `"${stray.key}" must be indented under "${verb}", or begin a command with "- ".`,
    );
  if (verb === 'action') return readCommand(head.item, reader, app);
  const own = toPlain(withoutKeys(head.item, ['commands']));
  for (const source of scriptsIn(JSON.stringify(own))) refuseUnsupported(source, line);
  const place = { line, path: reader.neighbours.path };
  if (verb in blockSchemas)
    return { ...readBlock(verb as keyof typeof blockSchemas, head, reader, app), ...place };
  return reader.step(withoutDropped(head.item, verb, reader), (given, current) => {
    const { parts = [], label, optional } = commands[verb]?.(given, { reader: current, app, verb }) ?? {};
    return joinParts(parts, { ...place, name: label, optional }, verb);
  });
}

function readCommands(entry: Entry | undefined, reader: Reader, app: string): FlowStep[] {
  return reader.each(entry, (item) => readCommand(item, reader, app));
}

export function readMaestro(source: string, name: string, reader: Reader): Flow {
  reader.values = () => undefined;
  const [config, body, ...rest] = readMaestroDocuments(source);
  if (config?.kind !== 'map' || !body)
    throw new LineError(1, 'A Maestro flow has "appId", then a line of "---", then its commands.');
  const url = entryOf(config, 'url');
  if (url) throw new LineError(url.line, 'This Maestro flow is for a web page, and not for Android.');
  const head = reader.fit(withoutNulls(config), headSchema, 'the configuration');
  const app = head.appId;
  if (app === undefined) throw new LineError(config.line, 'A Maestro flow needs "appId".');
  const unread = rest.find(({ kind }) => kind !== 'empty');
  if (unread)
    reader.warnings.push(
      `Line ${unread.line}: Maestro reads nothing after a second "---", so this does not run.`,
    );
  return {
    ...emptyFlow(head.name ?? name, 'maestro'),
    app,
    mayEndUnchecked: true,
    tags: head.tags ?? [],
    properties: mapStrings(head.properties ?? {}, unmarkVariables),
    variables: [head.env ?? {}],
    setup: readCommands(entryOf(config, 'onFlowStart'), reader, app),
    steps: readCommands({ key: 'The second document', line: body.line, item: body }, reader, app),
    teardown: readCommands(entryOf(config, 'onFlowComplete'), reader, app),
    warnings: reader.warnings,
  };
}
