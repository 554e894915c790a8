import { stepsOf, type Block, type Flow, type FlowStep } from '../flow';
import { LineError } from './document';
import { rootOf, variablesIn } from './variables';

const maxSteps = 200_000;

export interface Need {
  name: string;
  /** Of the flow's own file. */
  line: number;
  /** The flow has a default for it. */
  covered: boolean;
  /** In a shell line, a name with no value is the shell's own. */
  ofShell: boolean;
  typedSecretly: boolean;
}

/** The variables that the caller may give: those that are neither arguments of a sub-flow nor saved by an earlier step. */
export function neededVariables(flow: Flow): Need[] {
  const needs: Need[] = [];
  const saved = new Set<string>();
  let count = 0;

  const visit = (block: Block, given: Set<string>, covered: Set<string>, caller: number | null): void => {
    const [known, defaults] = [new Set(given), new Set([...covered, ...Object.keys(block.defaults ?? {})])];
    const note = (value: unknown, line: number, step?: FlowStep): void => {
      const secretly = variablesIn(step?.args.secret && step.args.text);
      for (const name of variablesIn(value)) {
        if (known.has(rootOf(name)) || saved.has(rootOf(name))) continue;
        const ofShell = step?.action === 'shell';
        needs.push({
          name,
          line,
          covered: defaults.has(name),
          ofShell,
          typedSecretly: secretly.includes(name),
        });
      }
    };
    for (const variables of block.variables ?? []) {
      note(Object.values(variables), caller ?? 1);
      for (const name of Object.keys(variables)) known.add(name);
    }
    note(block === flow ? [flow.name, flow.agent] : [], 1);
    note(Object.values(block.defaults ?? {}), caller ?? 1);
    for (const step of stepsOf(block)) {
      const line = caller ?? step.line;
      if (++count > maxSteps) throw new LineError(line, `The flow expands to more than ${maxSteps} steps.`);
      for (const each of [...(step.when ?? []), step])
        note([each.late?.item ?? each.args, each.name, each.message, each.task], line, each);
      if (step.block) visit(step.block, known, defaults, 'format' in step.block ? line : caller);
      if (step.saveAs) saved.add(step.saveAs);
    }
  };
  visit(flow, new Set(), new Set(), null);
  return needs;
}
