import type { Policy } from '@shared/commands/agent';
import type { Audit } from '@shared/events';
import type { Observation } from '@shared/observation';
import type { Check, StepResult } from '@shared/steps';

/** A step as it was carried out. */
export interface ExecutedStep {
  args: Record<string, unknown>;
  result: StepResult;
  /** The tree was asked first and could not give the target. */
  afterMiss: boolean;
  /** What it was planned on. */
  observation?: Observation;
}

const missCodes = new Set(['not-found', 'off-screen', 'no-labels', 'tree-empty']);

/** The actions that aim at an element. A slider or a map is rightly dragged by coordinates. */
export const aimedActions = new Set(['tap', 'double-tap', 'long-press', 'input']);

export function breachOf(
  policy: Policy,
  action: string,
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
  const skippedTree = sources.includes('vision') && !afterMiss && aimedActions.has(action);
  return skippedTree ? `${action} went by vision although the tree had the element` : null;
}

/** Counted from the results of steps, never from what a planner says of itself. */
export function auditOf(steps: ExecutedStep[], policy: Policy, missesBeforeActing: number): Audit {
  const audit: Audit = {
    steps: steps.length,
    byTree: 0,
    byVision: 0,
    treeMisses: missesBeforeActing,
    breaches: [],
  };
  for (const [index, { result, afterMiss }] of steps.entries()) {
    if (!result.sent) {
      if (missCodes.has(result.error?.code ?? '')) audit.treeMisses++;
      continue;
    }
    const sources = result.targets.map(({ by }) => by);
    if (sources.includes('vision')) audit.byVision++;
    else if (sources.includes('tree')) audit.byTree++;
    const breach = breachOf(policy, result.action, sources, afterMiss);
    if (breach) audit.breaches.push(`Step ${index + 1}: ${breach}.`);
  }
  return audit;
}

const checkingActions = new Set(['assert', 'wait-for', 'judge', 'watch']);

/**
 * A check proves the outcome when it was asked for, no input came after it and no later step failed. That an
 * app opened or a text was read back proves only its own step.
 */
export function isVerified(steps: ExecutedStep[]): boolean {
  const last = steps.findLast(
    ({ result }) => result.sent || result.status !== 'done' || result.checks.length > 0,
  );
  if (last?.result.status !== 'done' || last.result.verified !== true) return false;
  const { timeoutMs: _, ...conditions } = Object(last.args.check) as Check;
  return checkingActions.has(last.result.action) || Object.keys(conditions).length > 0;
}
