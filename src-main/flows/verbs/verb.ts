import { z } from 'zod';
import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { performStep, type Action } from '@main/steps/perform';
import { statusOf } from '@main/steps/step';
import { StepLog } from '@main/steps/step-log';
import { checkError } from '@main/steps/checks';
import { monotonicNow } from '@shared/clock';
import type { FailureDetails } from '@shared/commands/flows';
import type { Risk, Traits } from '@shared/commands/spec';
import { toErrorInfo } from '@shared/errors';
import type { ActionSpace } from '@shared/ports';
import type { CheckResult, StepOptions, StepResult } from '@shared/steps';
import type { Scope } from '../scope';

/** What lasts for one run. */
export interface RunState {
  /** Where screenshots and recordings go. */
  output: string;
  acceptPictures: boolean;
  /** Where the recording that is going on is to be saved. */
  video: string | null;
  /** What is put back when the run ends, by name. */
  undo: Map<string, () => Promise<unknown>>;
}

/** One step, as it is being played. */
export interface Playing {
  engine: Engine;
  context: CommandContext;
  actions: ActionSpace;
  scope: Scope;
  state: RunState;
  options: StepOptions;
  /** The folder of the file that the step is written in. */
  folder: string;
  /** For the report, should the step fail. */
  failure: FailureDetails;
  /** Every label seen while the step looked for its element. */
  labels: Set<string>;
}

/** A step that flows have and the command table has not. The reader has checked its arguments. */
export type Verb<Args = never> = (args: Args, playing: Playing) => Promise<StepResult>;

/** One that works on the phone, and so goes through the engine. */
export function phoneVerb<Args>(
  name: string,
  risk: Risk,
  traits: Traits,
  action: (playing: Playing) => Action<Args>,
): Verb<Args> {
  const spec = {
    name,
    description: name,
    args: z.object({}),
    risk,
    offeredTo: [],
    traits: { step: true, ...traits },
  };
  return (args, playing) =>
    performStep(playing.engine, { ...playing.context, step: playing.options }, spec, args, action(playing));
}

/** One that only computes. It is in the timeline, and costs no look at the screen. */
export async function compute(
  action: string,
  caption: string,
  { context, options }: Playing,
  body: () => Promise<{ value?: unknown; checks?: CheckResult[] }>,
): Promise<StepResult> {
  const start = {
    actor: context.actor,
    action,
    args: null,
    caption: options.caption ?? caption,
    optional: options.optional,
  };
  const log = new StepLog(context.events, start);
  const startedAt = monotonicNow();
  log.begin();
  const {
    checks = [],
    value,
    error = checkError(checks, true),
  } = await body().then(
    (result) => ({ ...result, error: undefined }),
    (thrown: unknown) => ({ checks: [], value: undefined, error: toErrorInfo(thrown) }),
  );
  const verified = checks.length > 0 ? !error : null;
  return log.end({
    status: statusOf(error),
    sent: false,
    checks,
    verified,
    error,
    value,
    durationMs: monotonicNow() - startedAt,
  });
}
