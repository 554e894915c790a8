/** A step is worded from its arguments when it is shown: exactly for the log, and plainly by `runs/speech.ts`. */
import type { CommandSpec } from './commands/spec';
import type { Conversion } from './geometry/spaces';
import type { Phrase } from './phrase';
import type { Check, Target } from './steps';
import type { UiNode } from './tree/model';
import { isKind, isReadable, labelOf, nameNode } from './tree/nodes';
import { describeSelector } from './tree/selector';

type State = NonNullable<Check['state']>;

export interface Wording {
  /** What a model, a person or the phone wrote, such as a question or an app's name, where it stands unquoted. */
  foreign(text: string): string;
  quote(text: string): string;
  /** `lead` stands before bare coordinates. */
  target(target: Target, lead?: string): string;
  state(state: State): string;
  key(name: string): string;
}

export const exactWording: Wording = {
  foreign: (text) => text,
  quote: (text) => JSON.stringify(text),
  target({ node, point, unit, ...selector }, lead = 'at ') {
    const place = point ?? unit;
    if (Object.values(selector).some((value) => value !== undefined)) return describeSelector(selector);
    return place ? `${lead}${place.join(',')}` : `node ${node}`;
  },
  state: (state) =>
    state.absent
      ? 'is not on the screen'
      : `has ${Object.entries(state)
          .map(([name, value]) => `${name} ${JSON.stringify(value)}`)
          .join(', ')}`,
  key: (name) => name,
};

/** A check of its own for each thing that must hold. */
export function clausesOf({
  screenChanged,
  package: app,
  textPresent,
  textAbsent,
  element,
  state,
}: Check): Check[] {
  return [
    screenChanged !== undefined && { screenChanged },
    app && { package: app },
    textPresent && { textPresent },
    textAbsent && { textAbsent },
    element && { element, state },
  ].flatMap((clause) => clause || []);
}

export function describeClause(clause: Check, say = exactWording): string {
  const { element, state = {} } = clause;
  if (clause.package) return `${say.foreign(clause.package)} is in front`;
  if (clause.textPresent) return `${say.quote(clause.textPresent)} is on the screen`;
  if (clause.textAbsent) return `${say.quote(clause.textAbsent)} is not on the screen`;
  if (!element) return `the screen ${clause.screenChanged ? 'changed' : 'did not change'}`;
  return `${say.target(element)} ${Object.keys(state).length > 0 ? say.state(state) : 'is on the screen'}`;
}

export function describeCheck(check: Check, say = exactWording): string[] {
  return clausesOf(check).map((clause) => describeClause(clause, say));
}

export function captionOf(
  spec: Pick<CommandSpec, 'caption' | 'description'>,
  args: unknown,
  say = exactWording,
): string {
  return spec.caption?.(args as Record<string, unknown>, say) ?? spec.description;
}

export function nameBeside(node: UiNode, row: string, say = exactWording): string {
  const label = labelOf(node);
  const unlabelled = isKind(node, 'toggle') ? 'the switch' : 'the button';
  return `${isReadable(label) ? say.quote(label) : unlabelled} beside ${say.quote(row)}`;
}

function partsOf(value: string | UiNode | Conversion | Phrase): Phrase {
  if (typeof value === 'string' || Array.isArray(value)) return [value].flat();
  if (!('stages' in value)) return [{ element: nameNode(value), bounds: value.bounds }];
  const [first] = value.stages;
  const point = [value.input.x, value.input.y];
  return [first?.space === 'model-answer' ? { point, answered: [...first.value] } : { point }];
}

/** A template for an error's sentence, in which an element or a point stays a fact. */
export function phrase(words: TemplateStringsArray, ...values: Array<Parameters<typeof partsOf>[0]>): Phrase {
  return words.flatMap((text, place) => [text, ...partsOf(values[place] ?? [])]).filter(Boolean);
}
