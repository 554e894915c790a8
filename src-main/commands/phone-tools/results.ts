import type { ErrorInfo } from '@shared/errors';
import type { Verdict } from '@shared/runs/model';
import type { ResolvedTarget, StepResult } from '@shared/steps';
import { labelOf } from '@shared/tree/nodes';

function isStepResult(value: unknown): value is StepResult {
  return (
    typeof value === 'object' && value !== null && 'stepId' in value && 'sent' in value && 'targets' in value
  );
}

export function roundUnit(value: number): number {
  return Number(value.toFixed(4));
}

function summariseTarget({ by, conversion: { input, stages }, node }: ResolvedTarget): object {
  const at = stages.find(({ space }) => space === 'unit')?.value.map(roundUnit);
  return {
    by,
    at,
    point: [input.x, input.y],
    element: node && { label: labelOf(node), id: node.id, class: node.class },
  };
}

/** A step without its coordinate traces, which the console shows and a model would pay for. */
export function summariseStep(result: StepResult): object {
  const { stepId: _id, sentAt: _sentAt, apps: _apps, confirmedBy: _evidence, ...rest } = result;
  const durationMs = Math.round(result.durationMs);
  return { ok: result.status === 'done', ...rest, durationMs, targets: result.targets.map(summariseTarget) };
}

/** Several steps as one: it is verified as the last one is. `thrown` kept the next one from beginning. */
export function summariseSteps(results: StepResult[], planned: number, thrown?: ErrorInfo): object {
  const last = results.at(-1);
  const ok = results.length === planned && last?.status === 'done';
  const declined: ErrorInfo = { code: 'declined', message: `The operator skipped action ${results.length}.` };
  return {
    ok,
    sent: results.some(({ sent }) => sent),
    verified: thrown ? null : (last?.verified ?? null),
    error: ok ? null : (thrown ?? last?.error ?? declined),
    steps: results.map(summariseStep),
    notBegun: planned - results.length,
  };
}

/** Any command's result as an outside caller gets it, and the reason when it is a failure. */
export function present(result: unknown): { body: unknown; error: ErrorInfo | null } {
  const body = isStepResult(result) && !('ok' in result) ? summariseStep(result) : (result ?? { ok: true });
  const { ok, outcome, error, summary } = body as Partial<Verdict & { ok: boolean }>;
  const failed = ok === false || outcome === 'failed' || outcome === 'stopped';
  return { body, error: failed ? (error ?? { code: 'failed', message: summary ?? 'It failed.' }) : null };
}
