import type { Check } from '@shared/steps';
import { everyStep, flowVersion, type Flow, type FlowStep } from '../flow';
import { entryOf, type Item } from './document';
import { unmarkVariables, variable, variablesIn, type Values } from './variables';

type Fields = Record<string, unknown>;

export function versionOf(root: Item): number {
  const version = entryOf(root, 'version')?.item;
  return version?.kind === 'scalar' ? Number(version.text) : flowVersion;
}

/** To version 1, a `${…}` that is no plain name is text. */
export const hasStrictVariables = (root: Item): boolean => versionOf(root) > 1;

/** Version 1 had no rule for a label: the whole is preferred, a part will do, and what a field holds counts. */
function loosened(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const { where, ...fields } = value as Fields;
  if (fields.describe) return { ...fields, exact: false };
  if (JSON.stringify(where) === '{"match":"whole"}') return fields;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, loosened(inner)]));
}

function upgraded(step: FlowStep): FlowStep {
  const { late, block } = step;
  const args = loosened(step.args) as Fields;
  if (step.action === 'locate') args.exact = false;
  // A check's text was looked for within any label.
  const { element = {}, state: { absent, ...state } = {}, ...rest } = args as Check;
  const isText =
    ['assert', 'wait-for'].includes(step.action) &&
    Object.keys({ ...element, ...state }).join() === 'text' &&
    state.text === undefined;
  return {
    ...step,
    args: isText ? { ...rest, [absent ? 'textAbsent' : 'textPresent']: element.text } : args,
    block: block && { ...block, steps: block.steps.map(upgraded) },
    late: late && { ...late, read: (item) => upgraded(late.read(item)) },
  };
}

/** Gives a flow of version 1, read by today's rules, the meaning that it had. Nothing after this knows of versions. */
export function upgrade(flow: Flow, version: number, given: Values): Flow {
  if (version > 1) return flow;
  const steps = everyStep(flow);
  // A default was taken as it is written.
  const defaults = new Map(
    Object.entries(flow.defaults ?? {}).map(([name, text]) => [name, unmarkVariables(text)]),
  );
  // A saved value was only reported, so the variable of its name is made an argument, which comes before it.
  const shadowed = variablesIn(steps.map(({ args }) => args))
    .filter((name) => steps.some(({ saveAs }) => saveAs === name))
    .map((name): [string, string] => [
      name,
      (given(name) === undefined && defaults.get(name)) || variable(name),
    ]);
  return {
    ...flow,
    steps: flow.steps.map(upgraded),
    app: undefined,
    countsTypedText: true,
    defaults: Object.fromEntries(defaults),
    // It knew no .env.
    beforeFiles: Object.fromEntries(defaults),
    variables: [Object.fromEntries(shadowed)],
    warnings: [
      'In version 1 a part of a label matches, and so does text that the flow typed. Version 2 is stricter.',
    ],
  };
}
