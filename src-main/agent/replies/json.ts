import { jsonrepair } from 'jsonrepair';
import { withoutStrayTags } from '@shared/geometry/answer-numbers';
import { malformed, withoutReasoning, type Proposal } from './proposal';

type Fields = Record<string, unknown>;

/** How many closing braces are tried as the end of an object that prose or a second object follows. */
const maxEnds = 200;
const maxActions = 20;
/** The time of a repair grows with the square of the length. */
const maxRepaired = 32_000;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function attempt(read: () => unknown): Fields | null {
  try {
    return [read()].flat().find(isFields) ?? null;
  } catch {
    return null;
  }
}

/** The first JSON object of a reply. One that was cut off is never completed: node 12 must not become node 1. */
export function readObject(reply: string): Fields {
  const text = withoutReasoning(reply);
  const start = text.search(/\{\s*["'“]?\w+["'”]?\s*:/);
  if (start < 0) throw malformed('The reply holds no JSON object.');
  // A bare list of actions is read whole, as if it stood under "actions".
  const list =
    /\[\s*$/.test(text.slice(0, start)) &&
    attempt(() => ({ actions: JSON.parse(`[${text.slice(start, text.lastIndexOf(']') + 1)}`) as unknown }));
  if (list && Array.isArray(list.actions) && list.actions.length > 1) return list;
  const source = withoutStrayTags(text.slice(start));
  const ends = [...source.matchAll(/\}/g)].map(({ index }) => index + 1);
  for (const end of ends.slice(0, maxEnds)) {
    const whole = attempt(() => JSON.parse(source.slice(0, end)));
    if (whole) return whole;
  }
  const end = ends.at(-1);
  if (!end || /^\s*,/.test(source.slice(end))) throw malformed('The JSON object is cut off.');
  // A list of numbers that a brace closes, as in "bbox": [1, 2, 3, 4}.
  const closed = source.slice(0, end).replace(/("\s*:\s*\[[-\d\s.,]+)\}(?=\s*,\s*")/g, '$1]');
  const repaired = closed.length <= maxRepaired && attempt(() => JSON.parse(jsonrepair(closed)));
  if (!repaired) throw malformed('The reply is not valid JSON. Escape the quotes inside strings.');
  return repaired;
}

function wordsOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function readAction(fields: unknown, sharedThought: string): Proposal {
  const { thought, reason, reasoning, notes, note, ...call } = isFields(fields) ? fields : {};
  // A model that is used to tool calls writes {"name": ..., "arguments": ...}.
  const nameKey = ['action', 'name', 'type'].find((key) => key in call) ?? 'action';
  const argsKey = ['args', 'arguments', 'params', 'parameters'].find((key) => key in call) ?? 'args';
  const { [nameKey]: action, [argsKey]: args, ...flat } = call;
  const own = wordsOf(thought ?? reason ?? reasoning) ?? sharedThought;
  const remembered = { notes: wordsOf(notes ?? note) };
  if (isFields(action))
    return {
      ...readAction({ ...flat, ...action, ...(isFields(args) && { args }) }, own),
      ...(remembered.notes && remembered),
    };
  if (typeof action !== 'string' || action.trim() === '') throw malformed('The reply names no "action".');
  if (args !== undefined && args !== null && !isFields(args))
    throw malformed('"args" must be an object in braces, with the fields that are listed for the action.');
  // Models put arguments, and a check above all, beside "args" as often as inside.
  return { thought: own, action: action.trim(), args: { ...flat, ...args }, ...remembered };
}

export function parseJsonProposal(reply: string): Proposal {
  const { actions, ...fields } = readObject(reply);
  if (actions === undefined || actions === null) return readAction(fields, '');
  const { thought, reason, reasoning, notes, note, ...stray } = fields;
  if (Object.keys(stray).length > 0)
    throw malformed(
      `Beside "actions" there may be only "thought" and "notes", not "${Object.keys(stray).join('", "')}".`,
    );
  if (!Array.isArray(actions) || actions.length > maxActions)
    throw malformed(`"actions" must be a list of at most ${maxActions} actions.`);
  const [first, ...rest] = actions.map((each) =>
    readAction(each, wordsOf(thought ?? reason ?? reasoning) ?? ''),
  );
  if (!first) throw malformed('"actions" is empty.');
  const all = [wordsOf(notes ?? note), first.notes, ...rest.map((each) => each.notes)];
  return { ...first, notes: all.filter(Boolean).join(' '), rest };
}

/** The reasoning in a reply of any format, whole or still streaming. */
export function thoughtIn(reply: string): string {
  const [, tagged] = /<think(?:ing)?>([^]*?)(?:<\/think|$)/.exec(reply) ?? [];
  const [, field] = /"(?:thought|reason)"\s*:\s*"((?:[^"\\]|\\.)*)/.exec(reply) ?? [];
  const [, prefixed] = /Thought:([^]*?)(?:Action:|$)/.exec(reply) ?? [];
  return (
    field?.replace(/\\(.)/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped)) ||
    tagged?.trim() ||
    prefixed ||
    ''
  ).trim();
}
