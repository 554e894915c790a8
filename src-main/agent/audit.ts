import type { Policy } from '@shared/commands/agent';
import type { Traits } from '@shared/commands/spec';
import type { Audit } from '@shared/events';
import type { Observation } from '@shared/observation';
import type { StepResult } from '@shared/steps';

/** A step as it was carried out. */
export interface ExecutedStep {
  args: Record<string, unknown>;
  traits: Traits;
  result: StepResult;
  /** The tree was asked first and could not give the target. */
  afterMiss: boolean;
  /** What it was planned on, or the later look that its targets were confirmed on. */
  observation?: Observation;
}

const missCodes = new Set(['not-found', 'off-screen', 'no-labels', 'tree-empty']);

export function breachOf(
  policy: Policy,
  { action, traits }: { action: string; traits: Traits },
  sources: string[],
  afterMiss: boolean,
): string | null {
  if (policy === 'vision-only') {
    return sources.includes('tree') ? `${action} took its target from the tree, under "vision only"` : null;
  }
  if (policy === 'tree-only') {
    const offTree = sources.includes('vision') || sources.includes('point');
    return offTree ? `${action} went by coordinates, under "tree only"` : null;
  }
  const skippedTree = sources.includes('vision') && !afterMiss && traits.aims;
  return skippedTree ? `${action} went by vision although the tree had the element` : null;
}

/** Counted from the results of steps, never from what a planner says. `treeMisses` are those that led to no step. */
export function auditOf(steps: ExecutedStep[], policy: Policy, treeMisses: number): Audit {
  const audit: Audit = { steps: steps.length, byTree: 0, byVision: 0, treeMisses, breaches: [] };
  for (const [index, { result, traits, afterMiss }] of steps.entries()) {
    if (!result.sent) {
      if (missCodes.has(result.error?.code ?? '')) audit.treeMisses++;
      continue;
    }
    const sources = result.targets.map(({ by }) => by);
    if (sources.includes('vision')) audit.byVision++;
    else if (sources.includes('tree')) audit.byTree++;
    const breach = breachOf(policy, { action: result.action, traits }, sources, afterMiss);
    if (breach) audit.breaches.push(`Step ${index + 1}: ${breach}.`);
  }
  return audit;
}
