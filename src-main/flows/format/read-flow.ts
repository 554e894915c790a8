import { z } from 'zod';
import type { FlowOutline, FlowProblem } from '@shared/commands/flows';
import { TapscopeError } from '@shared/errors';
import { parseKey } from '@shared/keys';
import { secretMask } from '@shared/prompt-secrets';
import { ownKeys } from '@shared/secrets';
import { describeSelector } from '@shared/tree/selector';
import { selectByCss } from '@shared/tree/web/css';
import { selectByXPath } from '@shared/tree/xpath';
import { emptyFlow, everyStep, stepsOf, type Flow, type FlowStep, type FlowTarget } from '../flow';
import { atLine, entriesIn, entryOf, LineError, readDocument, type Item } from './document';
import { firstIssue, Reader } from './fit';
import { isMaestro, readMaestro } from './maestro/flow';
import { readMidscene } from './midscene';
import { readNative } from './native';
import { neededVariables } from './needed-variables';
import { neighboursOf, type Saved } from './neighbours';
import { readPreset } from './preset';
import { hasStrictVariables } from './upgrade';
import { isFixed, replaceFixed, unmarkVariables, type Values } from './variables';
import type { Vocabulary } from './vocabulary';

export interface ReadFlow {
  flow: Flow;
  outline: FlowOutline;
  /** The caller's values. */
  values: Values;
  /** The file is some other YAML or JSON, such as Midscene's list of scripts. */
  foreign: boolean;
  /** The real paths of its sub-flows. */
  calls: string[];
  /** The variables that must be set and are not. */
  missing: FlowProblem[];
}

function formatOf(root: Item): Flow['format'] | null {
  const steps = entryOf(root, 'steps')?.item ?? root;
  const [first] = steps.kind === 'list' ? steps.items : [];
  const isAction =
    first && (entryOf(first, 'action') ?? (entryOf(first, 'type') && !entryOf(root, 'version')));
  if (isAction || entryOf(root, 'actions')) return 'preset';
  if (entryOf(root, 'tasks')) return 'midscene';
  return entryOf(root, 'steps') ? 'tapscope' : null;
}

function shown(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  const { text, describe, desc, id, where } = value as FlowTarget;
  if (where && (text === undefined || Object.keys(where).length > 1)) return describeSelector(value);
  return text ?? describe ?? desc ?? id ?? JSON.stringify(value);
}

/** One line for lists and messages. Variables stay names, so it holds no value of one. */
export function labelOf({ name, action, args, block, loop }: FlowStep, masksText = false): string {
  if (block && !loop) return unmarkVariables(name ?? String(args.title));
  const { mode: _mode, secret, check: _check, ...rest } = args;
  if (secret && isFixed(String(rest.text))) rest.text = '(secret)';
  else if ((secret || masksText) && typeof rest.text === 'string')
    rest.text = replaceFixed(rest.text, secretMask);
  const [first, ...others] = Object.values(rest).filter((value) => value !== undefined);
  const words = [first, others.find((value) => typeof value === 'object' && !Array.isArray(value))];
  return unmarkVariables(
    name ?? `${action} ${words.flatMap((word) => (word === undefined ? [] : shown(word))).join(', ')}`.trim(),
  );
}

/** Finds now what would otherwise fail with the phone half-way through the flow. */
function checkStep({ line, action, args, block }: FlowStep, vocabulary: Vocabulary): void {
  const schema = block ? undefined : vocabulary.get(action)?.args;
  const issue = schema && firstIssue(schema, args);
  if (issue) throw new LineError(line, `"${z.core.toDotPath(issue.path)}" of ${action}: ${issue.message}.`);
  const fixed = (value: unknown): value is string => typeof value === 'string' && isFixed(value);
  atLine(line, () => {
    if (action === 'key' && fixed(args.key)) parseKey(args.key);
    for (const value of Object.values(args)) {
      const { xpath, where, css = where?.maestro?.css } = (value ?? {}) as FlowTarget;
      if (fixed(css)) selectByCss({ nodes: [] }, css);
      if (fixed(xpath)) selectByXPath({ nodes: [] }, xpath);
    }
  });
}

const slips: Array<[RegExp, string]> = [
  [/^\s*```/, 'This is a Markdown fence. Remove it.'],
  [/^\s*\/[/*]/, 'A comment begins with "#" in YAML, and JSON has none.'],
  [/^[ -]*([\w-]+:)?[\u00a0\u3000]/, 'This has a non-breaking or full-width space. Type a plain one.'],
  [/^[ -]*[\w-]+\uff1a/, 'This has a full-width colon. Type a plain one.'],
];

/** What copying from a chat or a page leaves behind, which the parser reports in its own terms and elsewhere. */
function slipsIn(source: string): FlowProblem[] {
  return source.split(/\r\n?|\n/).flatMap((text, index) => {
    const message = slips.find(([pattern]) => pattern.test(text))?.[1];
    return message ? { line: index + 1, message } : [];
  });
}

function refuseUnknown(root: Item): never {
  const refuse = (item: Item, key: string, why: string): void => {
    const entry = entryOf(item, key);
    if (entry) throw new LineError(entry.line, `"${key}" ${why}`);
  };
  refuse(root, 'files', 'is not supported. Name the scripts, or their folder, in the command.');
  refuse(
    root,
    'cases',
    `is for Midscene's test runner, whose steps a project defines in code. Write them as "tasks".`,
  );
  for (const { key, item } of entriesIn(root))
    refuse(item, 'tasks', `is indented under "${key}". Move it and its list to the left margin.`);
  throw new LineError(
    root.line,
    'This is not a flow: it has no "steps", Maestro "appId", Midscene "tasks" or preset "actions".',
  );
}

function parse(
  source: string,
  name: string,
  vocabulary: Vocabulary,
  reader: Reader,
): Pick<ReadFlow, 'flow' | 'foreign'> & Pick<FlowOutline, 'format' | 'problems'> {
  const { neighbours } = reader;
  const maestro = isMaestro(source);
  const root = maestro ? undefined : reader.attempt(() => readDocument(source, true));
  const format = maestro ? 'maestro' : root ? formatOf(root) : null;
  const read = (): Flow | undefined => {
    if (maestro) return readMaestro(source, name, reader);
    if (!root) return undefined;
    if (format === null) return refuseUnknown(root);
    reader.strict = format === 'midscene' || (format === 'tapscope' && hasStrictVariables(root));
    if (format === 'midscene') return readMidscene(root, name, reader);
    // Otherwise `${a.b}` is text.
    const document = reader.strict ? root : readDocument(source);
    return format === 'preset'
      ? readPreset(document, name, reader)
      : readNative(document, name, reader, vocabulary);
  };
  const flow = reader.attempt(read) ?? emptyFlow(name, format ?? 'tapscope');
  for (const step of everyStep(flow).filter(({ path }) => (path ?? neighbours.path) === neighbours.path))
    reader.attempt(() => checkStep(step, vocabulary));
  if (stepsOf(flow).length === 0 && reader.problems.length === 0)
    reader.problems.push({ line: 1, message: 'The flow has no steps.', isEmpty: true });
  if (reader.problems.length > 0) reader.problems.unshift(...slipsIn(source).slice(0, 20));
  // A flow with a mistyped key must fail the job, and not be left out of it.
  const resembles =
    ['version', 'name', 'android', 'cases'].some((key) => root && entryOf(root, key)) ||
    root?.kind === 'list';
  const foreign =
    root !== undefined && format === null && (!resembles || entryOf(root, 'files') !== undefined);
  return { flow, format, foreign, problems: reader.problems.sort((a, b) => a.line - b.line) };
}

/** Never throws for what the text holds: that comes back as the outline's problems. `path` is its real path. */
export function readFlow(
  source: string,
  name: string,
  vocabulary: Vocabulary,
  values: Values,
  path?: string,
): ReadFlow {
  const flows: Saved['flows'] = new Map();
  const sub: Saved['parse'] = (text, neighbours) =>
    parse(text, name, vocabulary, new Reader(values, neighbours));
  const reader = new Reader(values, neighboursOf(path === undefined ? path : { path, flows, parse: sub }));
  const { flow, format, foreign, problems } = parse(source, name, vocabulary, reader);
  flow.secrets.push(...[...flows.values()].flatMap((called) => called.flow.secrets));
  const needs = reader.attempt(() => neededVariables(flow, [...reader.used], values, vocabulary)) ?? [];
  const outline = {
    name: unmarkVariables(flow.name),
    format,
    tags: flow.tags,
    steps: stepsOf(flow).map((step) => ({ line: step.line, label: labelOf(step) })),
    variables: needs.map(({ unsetAt, ...need }) => ({ ...need, set: unsetAt === undefined })),
    problems,
    warnings: flow.warnings,
  };
  const missing = needs.flatMap(({ name: unset, unsetAt: line }) =>
    line === undefined
      ? []
      : {
          line,
          message: ownKeys.test(unset)
            ? `The variable ${unset} is one of Tapscope’s own keys. Use another variable.`
            : `The variable ${unset} is not set. Set it in the environment or in .env, or give it a default under "env". An outside agent gets it only once it is shared, with \`tapscope secrets share ${unset}\`.`,
        },
  );
  return { flow, outline, values, foreign, calls: [...flows.keys()], missing };
}

/** Throws every problem of every file as one wrong call. */
export function refuseProblems(files: Array<{ file: string; problems: FlowProblem[] }>): void {
  const problems = files.flatMap(({ file, problems: own }) => own.map((problem) => ({ file, ...problem })));
  if (problems.length === 0) return;
  const lines = problems.slice(0, 50).map(({ file, line, message }) => `${file}, line ${line}: ${message}`);
  if (problems.length > lines.length) lines.push(`And ${problems.length - lines.length} more.`);
  throw new TapscopeError('usage', lines.join('\n'), { details: { problems: problems.slice(0, 50) } });
}
