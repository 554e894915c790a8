import { z } from 'zod';
import type { FlowOutline, FlowProblem } from '@shared/commands/flows';
import { describeError, TapscopeError } from '@shared/errors';
import { parseKey } from '@shared/keys';
import { selectByXPath } from '@shared/tree/xpath';
import { emptyFlow, type Flow, type FlowStep, type FlowTarget } from '../flow';
import { entryOf, LineError, readDocument, type Item } from './document';
import { Reader } from './fit';
import { readMidscene } from './midscene';
import { readNative } from './native';
import { readPreset } from './preset';
import { unmarkVariables, variablesIn, type Values } from './variables';
import type { Vocabulary } from './vocabulary';

export interface ReadFlow {
  flow: Flow;
  outline: FlowOutline;
  /** The caller's values, then the flow's defaults. */
  values: Values;
  /** The file is some other YAML or JSON, such as Midscene's list of scripts. */
  foreign: boolean;
}

const secretName = /pass(word|wd|code|phrase)|secret|token|(^|_)(pin|otp|cvv|pwd|pass|(api_?)?key)(_|$)/i;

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
  const { text, describe, desc, id } = value as FlowTarget;
  return text ?? describe ?? desc ?? id ?? JSON.stringify(value);
}

/** One line for lists and messages. Variables stay names, so it holds no value of one. */
export function labelOf({ name, action, args }: FlowStep): string {
  const { mode: _mode, secret, check: _check, ...rest } = args;
  if (secret && variablesIn(rest.text).length === 0) rest.text = '(secret)';
  const words = Object.values(rest)
    .filter((value) => value !== undefined)
    .slice(0, 2)
    .map(shown);
  return unmarkVariables(name ?? `${action} ${words.join(', ')}`.trim());
}

/** Finds now what would otherwise fail with the phone half-way through the flow. */
function checkStep({ line, action, args }: FlowStep, vocabulary: Vocabulary): void {
  const issue = vocabulary.get(action)?.args.safeParse(args).error?.issues[0];
  if (issue) throw new LineError(line, `"${z.core.toDotPath(issue.path)}" of ${action}: ${issue.message}.`);
  const fixed = (value: unknown): value is string =>
    typeof value === 'string' && variablesIn(value).length === 0;
  try {
    if (action === 'key' && fixed(args.key)) parseKey(args.key);
    for (const value of Object.values(args)) {
      const xpath = (value as FlowTarget | null | undefined)?.xpath;
      if (fixed(xpath)) selectByXPath({ nodes: [] }, xpath);
    }
  } catch (error) {
    throw new LineError(line, describeError(error));
  }
}

function variablesOf(flow: Flow, reader: Reader): FlowOutline['variables'] {
  const typedSecretly = variablesIn(flow.steps.map(({ args }) => args.secret && args.text));
  // In a shell line, a name with no value is the shell's own.
  const ofShell = variablesIn(flow.steps.map(({ action, args }) => action === 'shell' && args));
  const needed = variablesIn([flow.name, flow.agent, flow.steps.filter(({ action }) => action !== 'shell')]);
  const names = new Set([
    ...reader.used,
    ...needed,
    ...ofShell.filter((name) => reader.values(name) !== undefined),
  ]);
  return [...names].map((name) => ({
    name,
    secret: secretName.test(name) || flow.secrets.includes(name) || typedSecretly.includes(name),
    set: reader.values(name) !== undefined,
  }));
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

/** Never throws for what the text holds: that comes back as the outline's problems. */
export function readFlow(source: string, name: string, vocabulary: Vocabulary, values: Values): ReadFlow {
  const reader = new Reader(values);
  const root = reader.attempt(() => readDocument(source));
  const format = root ? formatOf(root) : null;
  const read = (): Flow | undefined => {
    if (!root) return undefined;
    if (format === 'tapscope') return readNative(root, name, reader, vocabulary);
    if (format === 'midscene') return readMidscene(root, name, reader);
    if (format === 'preset') return readPreset(root, name, reader);
    const files = entryOf(root, 'files');
    if (files)
      throw new LineError(
        files.line,
        '"files" is not supported. Name the scripts, or their folder, in the command.',
      );
    throw new LineError(
      root.line,
      'This is not a flow: it has no "steps", Midscene "tasks" or preset "actions".',
    );
  };
  const flow = reader.attempt(read) ?? emptyFlow(name, 'tapscope');
  for (const step of flow.steps) reader.attempt(() => checkStep(step, vocabulary));
  if (flow.steps.length === 0 && reader.problems.length === 0)
    reader.problems.push({ line: 1, message: 'The flow has no steps.' });
  if (reader.problems.length > 0) reader.problems.unshift(...slipsIn(source).slice(0, 20));
  const outline = {
    name: unmarkVariables(flow.name),
    format,
    steps: flow.steps.map((step) => ({ line: step.line, label: labelOf(step) })),
    variables: variablesOf(flow, reader),
    problems: reader.problems.toSorted((a, b) => a.line - b.line),
    warnings: flow.warnings,
  };
  // A flow with a mistyped key must fail the job, and not be left out of it.
  const resembles =
    ['version', 'name', 'android'].some((key) => root && entryOf(root, key)) || root?.kind === 'list';
  const foreign =
    root !== undefined && format === null && (!resembles || entryOf(root, 'files') !== undefined);
  return { flow, outline, values: reader.values, foreign };
}

export function missingVariables({ flow, outline }: ReadFlow): FlowProblem[] {
  const missing = outline.variables.filter(({ set }) => !set);
  return missing.map(({ name }) => ({
    line: flow.steps.find((step) => variablesIn(step).includes(name))?.line ?? 1,
    message: `The variable ${name} is not set. Set it in the environment, or give it a default under "env".`,
  }));
}

/** Throws every problem of every file as one wrong call. */
export function refuseProblems(files: Array<{ file: string; problems: FlowProblem[] }>): void {
  const problems = files.flatMap(({ file, problems: own }) => own.map((problem) => ({ file, ...problem })));
  if (problems.length === 0) return;
  const lines = problems.slice(0, 50).map(({ file, line, message }) => `${file}, line ${line}: ${message}`);
  if (problems.length > lines.length) lines.push(`And ${problems.length - lines.length} more.`);
  throw new TapscopeError('usage', lines.join('\n'), { details: { problems: problems.slice(0, 50) } });
}
