import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { InterruptedInput, markingInterruption } from '@main/device/input/interrupted';
import type { InputOptions, Phone } from '@main/device/phone';
import { targetKeys } from '@shared/commands/actions';
import { touchesSent } from '@shared/commands/control';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError, toErrorInfo, type ErrorInfo } from '@shared/errors';
import type { DisplayGeometry, Point } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import {
  checkSchema,
  targetSchema,
  type Check,
  type CheckResult,
  type ResolvedTarget,
  type StepResult,
} from '@shared/steps';
import { implement, type Command, type CommandContext } from '../command';
import { hazardOf, stepSpecs } from '../control/control';
import type { Hazard } from '../control/gate';
import type { Services } from '../services';
import { describeCheck, evaluateCheck, pollScreen, validateCheck, verdictOf } from './checks';
import { Sight } from './sight';
import { validateTarget } from './targets';

export interface StepDefinition<Args> {
  /** Throws for a wrong call, which is not a step. */
  validate?(args: Args): void;
  caption(args: Args): string;
  /** Passes the gate with `step.clear` or `aim`, then acts. What it throws becomes the result's error. */
  run(args: Args, step: Step): Promise<void>;
  /** Nothing is logged until `step.announce`, because the arguments may turn out to hold a password. */
  announcesLate?: boolean;
}

/** Input to one display is sent one action at a time, or two callers' fingers would make one gesture. */
const sending = new WeakMap<Phone, Promise<unknown>>();

/** One action on its way through: resolve, log, gate, confirm, send, settle, verify. */
export class Step {
  readonly id: string;
  readonly startedAt = Date.now();
  readonly sight: Sight;
  readonly checks: CheckResult[] = [];
  readonly warnings: string[] = [];
  targets: ResolvedTarget[] = [];
  value: unknown;
  caption: string;
  args: unknown;
  before: Observation | null;
  after: Observation | null = null;
  /** What the targets were resolved in. Input is refused once it has passed. */
  geometry: DisplayGeometry | null = null;
  readonly services: Services;
  readonly context: CommandContext;
  readonly phone: Phone;
  readonly #spec: CommandSpec;
  #announced = false;
  #approved = false;
  #sent = false;
  #unsettled = false;

  constructor(
    services: Services,
    context: CommandContext,
    phone: Phone,
    spec: CommandSpec,
    args: unknown,
    caption: string,
  ) {
    this.services = services;
    this.context = context;
    this.phone = phone;
    this.#spec = spec;
    this.args = args;
    this.id = context.step?.stepId ?? randomUUID();
    this.caption = context.step?.caption ?? caption;
    this.before = context.step?.observation ?? null;
    this.sight = new Sight(phone, context.events, context.signal);
  }

  announce(): void {
    if (this.#announced) return;
    this.#announced = true;
    const { actor, events, step } = this.context;
    const { id: stepId, args, caption } = this;
    events.emit({
      type: 'step-start',
      stepId,
      actor,
      action: this.#spec.name,
      args,
      caption,
      modelCallIds: step?.modelCallIds ?? [],
    });
  }

  logTargets(): void {
    this.announce();
    this.sight.log(this.before);
    this.context.events.emit({ type: 'step-target', stepId: this.id, targets: this.targets });
  }

  /** Waits while the run is paused or the person has taken over. Resolves to whether it had to. */
  async hold(): Promise<boolean> {
    const { surface, actor, signal } = this.context;
    const exempt =
      (surface === 'window' && actor === 'person') || (this.#spec.risk === 'read' && !this.sight.inRun);
    return exempt ? false : this.services.control.ready(this.phone.serial, signal);
  }

  /** Passes the pause and the gate. Resolves to whether the operator held the step up. */
  async clear(hazard: Hazard | null = hazardOf(this.#spec)): Promise<boolean> {
    this.announce();
    const paused = await this.hold();
    if (this.#approved || (this.#spec.risk === 'read' && !hazard)) return paused;
    const { line } = this.args as { line?: string };
    const detail = hazard && hazardOf(this.#spec) ? (line ?? JSON.stringify(this.args)) : null;
    const request = {
      serial: this.phone.serial,
      stepId: this.id,
      text: this.caption,
      warnings: this.warnings,
      detail,
      hazard,
    };
    const outcome = await this.services.control.approve(request, this.context);
    if (outcome === 'skipped') throw new TapscopeError('declined', 'The operator skipped this step.');
    this.#approved = outcome === 'approved';
    if (this.#approved)
      this.context.events.emit({
        type: 'note',
        level: 'info',
        text: `The operator approved: ${this.caption}`,
      });
    return (await this.hold()) || paused || this.#approved;
  }

  /** The only way that a step reaches the phone. `touched` are the points that get a ripple. */
  async send(
    act: (options: InputOptions) => Promise<unknown>,
    touched: Array<Point<'input'>> = [],
  ): Promise<void> {
    const { phone } = this;
    const { signal } = this.context;
    const turn = (sending.get(phone) ?? Promise.resolve()).then(async () => {
      signal.throwIfAborted();
      const points = touched.map(({ x, y }): [number, number] => [x, y]);
      if (points.length > 0)
        this.services.bus.publish(touchesSent, { serial: phone.serial, displayId: phone.displayId, points });
      try {
        await act({ epoch: this.geometry?.epoch, signal });
        this.#sent = true;
      } catch (error) {
        if (error instanceof InterruptedInput) {
          this.#sent = true;
          this.warnings.push(
            'It was under way and may have taken effect. Look at the screen before repeating it.',
          );
        }
        throw error;
      } finally {
        // Stopped in the middle, part of it has left.
        this.#sent ||= signal.aborted;
        this.#unsettled = this.#sent;
        this.after = null;
        this.sight.forget();
      }
    });
    sending.set(
      phone,
      turn.catch(() => {}),
    );
    await turn;
  }

  /** For what changes the screen without being input, such as a launch, so that settling waits for it too. */
  sendCommand(act: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    return this.send(async () => {
      await markingInterruption(this.phone.adb, () => act(this.context.signal));
      this.phone.noteInput();
    });
  }

  async settle(): Promise<void> {
    if (!this.#unsettled) return;
    this.#unsettled = false;
    const { settled } = await this.phone.settle({ signal: this.context.signal });
    const warning = 'The screen was still moving when the step ended.';
    if (!settled && this.phone.changedAt !== null && !this.warnings.includes(warning))
      this.warnings.push(warning);
  }

  /** Looks until the check holds or its time is up. */
  async verify(check: Check): Promise<void> {
    if (describeCheck(check).length === 0) return;
    await this.settle();
    const compares = check.screenChanged !== undefined;
    const tree =
      this.sight.inRun || compares || Boolean(check.textPresent ?? check.textAbsent ?? check.element);
    const options = {
      tree,
      picture: this.sight.inRun || compares,
      timeoutMs: check.timeoutMs,
      signal: this.context.signal,
    };
    let results: CheckResult[] = [];
    this.after = await pollScreen(this.phone, options, async (now) => {
      results = await evaluateCheck(check, this.before, now);
      return verdictOf(results) === true;
    });
    this.checks.push(...results);
  }

  async perform(act: () => Promise<void>, check: Check | undefined): Promise<StepResult> {
    const { sight, context } = this;
    let error: ErrorInfo | null = null;
    try {
      // A run that was held up starts from the screen as the person left it.
      if (!this.before) await this.hold();
      if (check?.screenChanged !== undefined && !this.before?.picture)
        this.before = await sight.look({ picture: true });
      if (sight.inRun) this.before ??= await sight.look();
      await act();
      if (sight.inRun || context.surface === 'mcp') await this.settle();
      if (check && verdictOf(this.checks) !== false) await this.verify(check);
    } catch (thrown) {
      error = toErrorInfo(context.signal.aborted ? context.signal.reason : thrown);
    }
    if (sight.inRun && !context.signal.aborted) this.after ??= await this.#lookAfter();
    return this.#finish(error);
  }

  /** Evidence only: the step has happened whether or not this works. */
  async #lookAfter(): Promise<Observation | null> {
    const status = this.before?.tree?.status;
    return this.sight.look({ tree: status !== undefined && status !== 'failed' }).catch((error: unknown) => {
      if (!this.context.signal.aborted)
        this.warnings.push(`The screen after the step is unknown. ${toErrorInfo(error).message}`);
      return null;
    });
  }

  #finish(thrown: ErrorInfo | null): StepResult {
    const { checks, warnings, sight } = this;
    const failed = checks.find(({ passed }) => passed === false);
    const error = thrown ?? (failed ? checkError(failed) : null);
    for (const { description, detail } of error ? [] : checks.filter(({ passed }) => passed === null)) {
      warnings.push(`It is unknown whether ${description}. ${detail ?? ''}`.trim());
    }
    const result: StepResult = {
      stepId: this.id,
      action: this.#spec.name,
      status: statusOf(error),
      sent: this.#sent,
      verified: thrown && !failed ? null : verdictOf(checks),
      targets: this.targets,
      checks,
      warnings,
      error,
      durationMs: Date.now() - this.startedAt,
      ...(this.value !== undefined && { value: this.value }),
    };
    this.announce();
    const logged = sight.inRun || this.targets.length > 0;
    const [before, after] = [this.before, this.after && sight.remember(this.after)].map((seen) =>
      logged ? sight.log(seen) : null,
    );
    this.context.events.emit({ type: 'step-end', result, before: before ?? null, after: after ?? null });
    return result;
  }
}

function checkError({ description, detail }: CheckResult): ErrorInfo {
  return { code: 'check-failed', message: `It is not true that ${description}. ${detail ?? ''}`.trim() };
}

function statusOf(error: ErrorInfo | null): StepResult['status'] {
  if (!error) return 'done';
  if (error.code === 'declined') return 'skipped';
  return error.code === 'stopped' ? 'stopped' : 'failed';
}

/** Throws only for wrong arguments, and when the device is absent or somebody else's. */
export async function runStep<Args>(
  services: Services,
  context: CommandContext,
  spec: CommandSpec,
  args: Args,
  definition: StepDefinition<Args>,
): Promise<StepResult> {
  const given = args as Record<string, unknown>;
  for (const name of targetKeys) {
    const target = given[name] === undefined ? null : targetSchema.safeParse(given[name]).data;
    if (target) validateTarget(target);
  }
  const check = given.check === undefined ? undefined : checkSchema.safeParse(given.check).data;
  if (check) validateCheck(check);
  definition.validate?.(args);
  const step = new Step(services, context, await context.phone(), spec, args, definition.caption(args));
  if (!definition.announcesLate) step.announce();
  return step.perform(() => definition.run(args, step), check);
}

export function implementStep<Args extends z.ZodObject>(
  services: Services,
  spec: CommandSpec<Args, StepResult>,
  definition: StepDefinition<z.output<Args>>,
): Command {
  stepSpecs.add(spec);
  return implement(spec, (args, context) =>
    runStep(services, context, spec, args, {
      ...definition,
      run: async (_, step) => {
        if (hazardOf(spec)) await step.clear();
        await definition.run(args, step);
      },
    }),
  );
}
