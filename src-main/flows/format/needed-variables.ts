import { isSecretName } from '@shared/secrets';
import { stepsOf, type Block, type Flow } from '../flow';
import { LineError } from './document';
import { rootOf, variablesIn, type Values } from './variables';
import type { Vocabulary } from './vocabulary';

const maxSteps = 200_000;

export interface Need {
  name: string;
  secret: boolean;
  /** The first line of the flow's own file at which it has neither a value nor a default. */
  unsetAt?: number;
}

/**
 * The variables that the caller may give: those that are neither arguments of a sub-flow nor saved by an earlier
 * step. `early` holds the ones that were filled in while reading.
 */
export function neededVariables(flow: Flow, early: string[], values: Values, vocabulary: Vocabulary): Need[] {
  const needs = new Map<string, Need>();
  const saved = new Set<string>();
  let count = 0;

  const visit = (block: Block, given: Set<string>, covered: Set<string>, caller: number | null): void => {
    const [known, defaults] = [new Set(given), new Set([...covered, ...Object.keys(block.defaults ?? {})])];
    const note = (names: string[], line = caller ?? 1, secrets: string[] = [], ofShell = false): void => {
      for (const name of names) {
        const isSet = defaults.has(name) || values(name) !== undefined;
        // In a shell line, a name with no value is the shell's own.
        if (known.has(rootOf(name)) || saved.has(rootOf(name)) || (ofShell && !isSet)) continue;
        const need = needs.get(name) ?? { name, secret: isSecretName(name) || flow.secrets.includes(name) };
        need.secret ||= secrets.includes(name);
        if (!isSet) need.unsetAt ??= line;
        needs.set(name, need);
      }
    };
    if (block === flow) note(early);
    for (const variables of block.variables ?? []) {
      note(variablesIn(Object.values(variables)));
      for (const name of Object.keys(variables)) known.add(name);
    }
    note(variablesIn([block === flow && [flow.name, flow.agent], Object.values(block.defaults ?? {})]));
    for (const step of stepsOf(block)) {
      const line = caller ?? step.line;
      if (++count > maxSteps) throw new LineError(line, `The flow expands to more than ${maxSteps} steps.`);
      for (const { action, args, late, name, message, task } of [...(step.when ?? []), step]) {
        const names = variablesIn([late?.item ?? args, name, message, task]);
        const isShell = vocabulary.get(action)?.spec.risk === 'shell';
        note(names, line, variablesIn(args.secret && args.text), isShell);
      }
      if (step.block) visit(step.block, known, defaults, 'format' in step.block ? line : caller);
      if (step.saveAs) saved.add(step.saveAs);
    }
  };
  visit(flow, new Set(), new Set(), null);
  return [...needs.values()];
}
