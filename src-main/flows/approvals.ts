import { hazardOf } from '@main/steps/control/gate';
import { guardedLabel } from '@main/steps/control/hazards';
import { targetKeys } from '@shared/commands/actions';
import { everyStep, stepsOf, type Block, type Flow, type FlowStep, type FlowTarget } from './flow';
import { labelOf } from './format/read-flow';
import { scriptsIn } from './format/variables';
import type { Vocabulary } from './format/vocabulary';

/** Warns of the steps that the gate will stop a person's run at, as far as the flow's text tells. */
export function stepsThatAsk(flow: Flow, vocabulary: Vocabulary, guardedWords: string[]): string[] {
  const ownApps = [flow, ...everyStep(flow).flatMap(({ block }) => block ?? [])].map(({ app }) => app);
  const asks = ({ action, args }: FlowStep): boolean => {
    if (scriptsIn(JSON.stringify(args)).some((source) => /\bhttp\.\w+\(/.test(source))) return true;
    const spec = vocabulary.get(action)?.spec;
    const { resetsApp, activates, types } = spec?.traits ?? {};
    if (spec && hazardOf(spec)) return !(resetsApp && ownApps.includes(String(args.package)));
    const targets = activates && !types ? targetKeys.map((key) => args[key] as FlowTarget | undefined) : [];
    return targets.some((target) =>
      guardedLabel(target?.text ?? target?.desc ?? target?.describe ?? '', guardedWords),
    );
  };
  // A sub-flow may be called many times.
  const seen = new Set<FlowStep>();
  const visit = (block: Block, caller?: number): string[] =>
    stepsOf(block).flatMap((step) => {
      if (step.approve || seen.has(step)) return [];
      seen.add(step);
      const line = caller ?? step.line;
      if (step.block) return visit(step.block, 'format' in step.block ? line : caller);
      const cure =
        flow.format === 'tapscope' ? 'Add "approve: true", or pass --yes.' : 'Pass --yes to give it.';
      return asks(step) ? `Line ${line} (${labelOf(step)}) will ask for approval. ${cure}` : [];
    });
  return visit(flow);
}
