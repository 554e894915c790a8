import { isDeepStrictEqual } from 'node:util';
import { isPoint } from '@main/steps/targets';
import { targetKeys } from '@shared/commands/actions';
import type { CommandSpec } from '@shared/commands/spec';
import type { ErrorCode } from '@shared/errors';
import type { StepResult, Target } from '@shared/steps';

/** What lay there stopped the step, so one that goes through has met something else. */
const aboutThePlace: ErrorCode[] = ['needs-approval', 'target-changed', 'stale-geometry'];

/** A point, an element's number, a key or a bare swipe means something else on another screen. */
function namesItsObject({ traits }: CommandSpec, args: Record<string, unknown>): boolean {
  const targets = targetKeys.flatMap((key) => (args[key] as Target | undefined) ?? []);
  const isNamed = targets.length > 0 && targets.every((each) => !isPoint(each) && each.node === undefined);
  return isNamed || !traits?.step || Boolean(traits.anyScreen ?? traits.searches);
}

/**
 * The failed input of a session that the same call can still make up for. A check cannot be: it was false when it
 * was made. The calls are compared here, since the log masks their texts.
 */
export class Setbacks {
  #open: Array<{ stepId: string; call: object; isNamed: boolean }> = [];

  /** Gives the ids of the failed steps that this one makes up for. */
  add(spec: CommandSpec, args: unknown, display: number, result: StepResult): string[] {
    const { stepId, status, sent, checks, error } = result;
    const input = Object.fromEntries(
      Object.entries(args ?? {}).filter(
        ([name, value]) => value !== undefined && name !== 'check' && name !== 'timeoutMs',
      ),
    );
    const call = { name: spec.name, display, input };
    const redone = this.#open.filter((each) => status === 'done' && isDeepStrictEqual(each.call, call));
    this.#open = this.#open.filter((each) => !redone.includes(each) && (each.isNamed || !sent));
    const isNamed = namesItsObject(spec, input);
    const canRedo =
      error && checks.every(({ own }) => own) && (isNamed || !aboutThePlace.includes(error.code));
    if (status === 'failed' && canRedo) this.#open.push({ stepId, call, isNamed });
    return redone.map((each) => each.stepId);
  }
}
