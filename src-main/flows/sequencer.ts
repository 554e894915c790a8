import { basename } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Ending } from '@main/runs/verdict';
import type { CommandContext } from '@main/steps/caller';
import type { FlowStepReport } from '@shared/commands/flows';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { Block, Flow, FlowStep } from './flow';
import { failedWith, type Played, type StepPlayer, type Surroundings } from './step-player';

export interface Listeners {
  /** The step waits for this. */
  beforeStep?(line: number, done: FlowStepReport[], context: CommandContext): Promise<void>;
  afterStep?(report: FlowStepReport): void;
}

interface Setting extends Listeners {
  /** The flow's own file. */
  path?: string;
  /** A step's line in the reports, given the id that it had in the run. */
  label(step: FlowStep, stepId: string | null): string;
}

/** What a step inherits from the steps around it. */
interface Within extends Surroundings {
  /** The line of the flow's own file that led here, once the steps are another file's. */
  line?: number;
}

interface Failure extends Ending {
  absent?: boolean;
}

/** Puts the steps of a flow in order: blocks, conditions, loops and retries. A failure ends what it is part of. */
export class Sequencer {
  readonly steps: FlowStepReport[] = [];
  readonly warnings: string[] = [];
  checks = 0;
  readonly #player: StepPlayer;
  readonly #context: CommandContext;
  readonly #setting: Setting;

  constructor(player: StepPlayer, context: CommandContext, setting: Setting) {
    this.#player = player;
    this.#context = context;
    this.#setting = setting;
  }

  /** Null when it came to its end. */
  async play(flow: Flow): Promise<Ending | null> {
    const within = { scope: this.#player.scope };
    const whole = (): Promise<Failure | null> =>
      this.#block(flow, within).catch((error: unknown) =>
        this.#conclude({ line: 1, action: 'env', args: {} }, failedWith(error, this.#context), within),
      );
    const failure = await (flow.mayEndUnchecked ? this.#player.unchecked(whole) : whole());
    return failure && { outcome: failure.outcome, summary: failure.summary, error: failure.error };
  }

  async #block(block: Block, outer: Within): Promise<Failure | null> {
    const within = { ...outer, scope: await outer.scope.enter(block) };
    const failure = await this.#list([...(block.setup ?? []), ...block.steps], within);
    // After a Stop, nothing more is sent.
    if (failure?.outcome === 'stopped') return failure;
    const tearDown = (): Promise<Failure | null> => this.#list(block.teardown ?? [], within);
    const later = await this.#player.unchecked(tearDown, { isTeardown: true });
    if (failure && later) this.warnings.push(`The tear-down failed too. ${later.summary}`);
    return failure ?? later;
  }

  async #list(steps: FlowStep[], within: Within): Promise<Failure | null> {
    let failure: Failure | null = null;
    let failedTask: FlowStep['task'] | null = null;
    for (const [place, step] of steps.entries()) {
      if (step.task === failedTask) continue;
      const own = await this.#step(step, { ...within, next: steps[place + 1] ?? within.next });
      if (!own) continue;
      if (own.outcome === 'stopped') return failure ?? own;
      failure ??= own;
      if (!step.task?.continueOnError) break;
      failedTask = step.task;
    }
    return failure;
  }

  async #step(written: FlowStep, outer: Within): Promise<Failure | null> {
    const line = outer.line ?? written.line;
    let step = written;
    const first = this.steps.length;
    let failure: Failure | null;
    const inherit = (): Within => ({
      ...outer,
      optional: outer.optional || step.optional,
      approve: outer.approve || step.approve,
    });
    try {
      this.#context.signal.throwIfAborted();
      if (!step.isPart) await this.#setting.beforeStep?.(line, this.steps, this.#context);
      if ((!step.loop || step.loop.retries) && !(await this.#holds(step, outer))) {
        this.#note(`${this.#place(step)} is left out: its condition does not hold.`);
        return null;
      }
      step = await outer.scope.bind(step);
      const within = inherit();
      const { block, loop, message } = step;
      if (block) {
        const inner = { ...within, line: 'format' in block ? line : outer.line };
        failure = await (loop ? this.#loop(step, block, inner) : this.#block(block, inner));
        if (failure && message) failure.summary = `${await within.scope.text(message)} ${failure.summary}`;
      } else failure = await this.#conclude(step, await this.#player.play(step, within), within);
    } catch (error) {
      failure = await this.#conclude(step, failedWith(error, this.#context), inherit());
    }
    const isPassedOver = failure?.outcome === 'failed' && step.optional && failure.absent;
    if (isPassedOver || (step.loop?.retries && !failure)) {
      const stepIds = this.steps
        .slice(first)
        .flatMap((done) => (done.status === 'failed' && done.stepId) || []);
      if (stepIds.length > 0) this.#context.events.emit({ type: 'recovered', stepIds });
    }
    if (!failure || !isPassedOver) return failure;
    this.warnings.push(`${this.#place(step)} was passed over: ${failure.error?.message ?? failure.summary}`);
    return null;
  }

  async #holds({ when = [] }: FlowStep, { scope }: Within): Promise<boolean> {
    for (const test of when) {
      if (!(await this.#player.holds(await scope.bind(test), scope))) return false;
    }
    return true;
  }

  async #loop(step: FlowStep, block: Block, within: Within): Promise<Failure | null> {
    const { most = 0, retries, mustEnd, capped } = step.loop ?? {};
    const written = await within.scope.text(String(step.args.times));
    const asked = Math.trunc(Number(written || NaN));
    const times = capped ? Math.min(Number.isNaN(asked) ? 1 : asked, most) : asked;
    if (!(times >= 0 && times <= most))
      throw new TapscopeError(
        'usage',
        `${step.action} takes a whole number up to ${most}, not "${written}".`,
      );
    for (let round = 0; ; round++) {
      if (retries) {
        const failure = await this.#block(block, within);
        // Another try would only be refused again.
        if (failure?.outcome !== 'failed' || round === times || failure.error?.code === 'needs-approval')
          return failure;
        this.warnings.push(`${this.#place(step)} was tried again. ${failure.summary}`);
        this.#note(`Try ${round + 1} failed, and the steps are tried again.`);
        continue;
      }
      if ((round === times && !mustEnd) || !(await this.#holds(step, within))) return null;
      if (round === times)
        throw new TapscopeError('check-failed', `The loop's condition still holds after ${times} rounds.`);
      const failure = await this.#block(block, within);
      if (failure) return failure;
      // A round of scripts alone would never let a Stop be heard.
      await yieldTurn(undefined, { signal: this.#context.signal });
    }
  }

  /** Reports a step, and gives its failure if it has one. */
  async #conclude(
    step: FlowStep,
    played: Played,
    { line = step.line, scope }: Within,
  ): Promise<Failure | null> {
    const { status, stepId, error, absent } = played;
    const label = this.#setting.label(step, stepId);
    const report = { line, label, status, stepId };
    const place = this.#place(step);
    this.steps.push(report);
    this.#setting.afterStep?.(report);
    this.warnings.push(...played.warnings.map((warning) => `${place}: ${warning}`));
    if (played.checked) this.checks++;
    if (status === 'skipped') this.warnings.push(`${place} was passed over: ${error?.message ?? ''}`);
    if (status === 'done' || status === 'skipped') return null;
    if (status === 'stopped')
      return { outcome: 'stopped', summary: `Stopped at ${this.#place(step, 'line')}.`, error };
    if (stepId === null) this.#note(`${place}: ${error?.message}`, 'warning');
    const message =
      step.message && (await scope.fill(step.message).catch((cause: unknown) => toErrorInfo(cause).message));
    return {
      outcome: 'failed',
      summary: `${place} (${label}): ${[message, error?.message].filter(Boolean).join(' ')}`,
      error,
      absent,
    };
  }

  #place({ line, path }: FlowStep, word = 'Line'): string {
    return path && path !== this.#setting.path ? `${word} ${line} of ${basename(path)}` : `${word} ${line}`;
  }

  #note(text: string, level: 'info' | 'warning' = 'info'): void {
    this.#context.events.emit({ type: 'note', level, text });
  }
}
