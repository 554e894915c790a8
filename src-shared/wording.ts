/** A step is worded from its arguments when it is shown: exactly for the log, and plainly by `runs/speech.ts`. */
import type { CommandSpec } from './commands/spec';
import type { Check, Target } from './steps';
import { describeSelector } from './tree/selector';

type State = NonNullable<Check['state']>;

export interface Wording {
  quote(text: string): string;
  /** `lead` stands before bare coordinates. */
  target(target: Target, lead?: string): string;
  state(state: State): string;
  key(name: string): string;
}

export const exactWording: Wording = {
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

/** One clause for each thing that must hold. */
export function describeCheck(check: Check, say = exactWording): string[] {
  const { element, state = {} } = check;
  return [
    check.screenChanged !== undefined && `the screen ${check.screenChanged ? 'changed' : 'did not change'}`,
    check.package && `${check.package} is in front`,
    check.textPresent && `${say.quote(check.textPresent)} is on the screen`,
    check.textAbsent && `${say.quote(check.textAbsent)} is not on the screen`,
    element &&
      `${say.target(element)} ${Object.keys(state).length > 0 ? say.state(state) : 'is on the screen'}`,
  ].filter((text): text is string => Boolean(text));
}

export function captionOf(spec: CommandSpec, args: unknown): string {
  return spec.caption?.(args as Record<string, unknown>, exactWording) ?? spec.description;
}
