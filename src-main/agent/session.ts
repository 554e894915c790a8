import type { Screen } from '@main/device/screen/screen';
import { rowOf } from '@main/device/screen-changes';
import type { Ending } from '@main/runs/verdict';
import type { Variables } from '@main/steps/variables';
import type { Policy } from '@shared/commands/agent';
import type { Traits } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import type { Audit, EventOf } from '@shared/events';
import { area, wholeScreen } from '@shared/geometry/bounds';
import type { Observation } from '@shared/observation';
import type { ActionSpace, EventSink } from '@shared/ports';
import type { StepOptions, StepResult } from '@shared/steps';
import { findNode } from '@shared/tree/match';
import { tapOwner } from '@shared/tree/nodes';
import { phrase } from '@shared/wording';
import { auditOf, breachOf, type ExecutedStep } from './audit';
import type { ClosingLook } from './closing/look';
import { isExact } from './grounding';

/** A control that is larger than this share of the screen is no row. */
const maxRowShare = 0.2;

export interface PlannedStep {
  action: string;
  args: Record<string, unknown>;
  options?: StepOptions;
  afterMiss?: boolean;
  /** It completes the step before it, or proves the goal, so the limit on steps does not keep it out. */
  closing?: boolean;
}

export interface PromptSessionNeeds {
  actions: ActionSpace;
  events: EventSink;
  signal: AbortSignal;
  variables: Variables;
  policy: Policy;
  strict: boolean;
  maxSteps: number;
  /** Waits while the operator has paused the run or taken the phone. Resolves to whether it had to. */
  ready: () => Promise<boolean>;
  screen: Screen;
  /** When the run began. */
  since: number;
  gateReadsTree: boolean;
  progress(text: string): void;
}

/** One prompt being carried out. Every planner acts through it, so that limits and the audit bind them all. */
export class PromptSession {
  readonly needs: PromptSessionNeeds;
  readonly steps: ExecutedStep[] = [];
  /** The last judgement of a model's claim to be done. */
  closingLook: ClosingLook | null = null;
  #misses = 0;
  #refused: string[] = [];

  constructor(needs: PromptSessionNeeds) {
    this.needs = needs;
  }

  get audit(): Audit {
    const audit = auditOf(this.steps, this.needs.policy, this.#misses);
    return { ...audit, breaches: [...audit.breaches, ...this.#refused] };
  }

  /** The screen with its picture. Under "vision only" nobody waits for a tree before planning. */
  look(): Promise<Observation> {
    const { screen, policy, since, signal } = this.needs;
    const tree = policy === 'tree-only' || (policy === 'tree-first' && 'optional');
    return screen.look({ tree, picture: true, forShow: true, since, signal });
  }

  /** The same, but with no wait for a slow tree when the last step changed nothing but the row that it touched. */
  lookToPlan(): Promise<Observation> {
    if (!this.needs.screen.picturesComeFirst) return this.look();
    return this.readingAhead(this.#lookAtRow().then((seen) => seen ?? this.look()));
  }

  /** Keeps the tree current while a model thinks, if the step that follows will need it. */
  readingAhead<Value>(thinking: Promise<Value>): Promise<Value> {
    const { screen, policy, gateReadsTree, signal } = this.needs;
    const over = new AbortController();
    if (policy !== 'vision-only' || gateReadsTree) void screen.follow(over.signal, signal);
    return thinking.finally(() => over.abort());
  }

  traitsOf(action: string): Traits {
    return this.needs.actions.actions().find(({ name }) => name === action)?.traits ?? {};
  }

  /** Throws when the run must end: stopped, out of steps, or in breach of a strict policy. */
  async perform({ action, args, options, afterMiss = false, closing }: PlannedStep): Promise<StepResult> {
    const { actions, screen, signal, policy, strict, maxSteps } = this.needs;
    signal.throwIfAborted();
    if (this.steps.length >= maxSteps && !closing) throw outOfSteps(maxSteps);
    const traits = this.traitsOf(action);
    const foreseen =
      strict && options?.vision?.length ? breachOf(policy, { action, traits }, ['vision'], afterMiss) : null;
    if (foreseen) this.#refused.push(`Step ${this.steps.length + 1}, not sent: ${foreseen}.`);
    this.#enforcePolicy();

    let { observation } = options ?? {};
    const result = await actions.perform(action, args, {
      readAhead: policy !== 'vision-only' && !closing && !screen.picturesComeFirst,
      ...options,
      onConfirmed: (confirmed) => (observation = confirmed),
    });
    this.steps.push({ args, traits, result, afterMiss, observation });
    this.needs.progress(`Step ${this.steps.length}: ${action} ${result.status}`);
    signal.throwIfAborted();
    if (result.status === 'stopped') throw new TapscopeError('stopped', result.error?.message ?? 'Stopped.');
    this.#enforcePolicy();
    return result.error?.code === 'no-such-app' && action === 'launch'
      ? this.#openOnScreen(args, options, result)
      : result;
  }

  async #lookAtRow(): Promise<Observation | null> {
    const { screen, policy, signal } = this.needs;
    const { result, observation, traits } = this.steps.at(-1) ?? {};
    const node = result?.status === 'done' && traits?.activates && !traits.types && result.targets[0]?.node;
    if (policy !== 'tree-first' || !node || !observation?.tree) return null;
    const { bounds } = tapOwner(observation.tree, node) ?? node;
    if (area(bounds) > maxRowShare * area(wholeScreen(observation.geometry.input))) return null;
    return screen.changedOnlyIn(rowOf(bounds, observation.geometry), observation, signal);
  }

  /** What is not an installed app may be a shortcut, a folder or a row, if the screen has exactly that label. */
  async #openOnScreen(
    { app, check }: PlannedStep['args'],
    options: StepOptions | undefined,
    failed: StepResult,
  ): Promise<StepResult> {
    if (this.needs.policy === 'vision-only') return failed;
    const target = { text: String(app) };
    const observation = await this.look();
    const found = observation.tree && findNode(observation.tree, target, observation.geometry);
    if (found?.outcome !== 'match' || !isExact(found, target)) return failed;
    this.note(`No app is called ${JSON.stringify(app)}, so that label is tapped on the screen.`);
    const args = { target, ...(check !== undefined && { check }) };
    this.needs.events.emit({ type: 'recovered', stepIds: [failed.stepId] });
    return this.perform({ action: 'tap', args, options: { ...options, observation }, closing: true });
  }

  /** The tree could not give a target, and no step was made of the attempt. */
  missed(reason: string): void {
    this.#misses++;
    this.note(`Tree miss. ${reason}`);
  }

  note(text: string, level: 'info' | 'warning' = 'info', kind?: EventOf<'note'>['kind']): void {
    this.needs.events.emit({ type: 'note', level, text, kind });
  }

  /** A planner has nothing left to do. The run's verdict says whether that is a pass. */
  done(summary: string): Ending {
    if (this.steps.length === 0) this.note('The run ends with nothing done or checked.', 'warning');
    return { outcome: 'done', summary };
  }

  #enforcePolicy(): void {
    const [breach] = this.needs.strict ? this.audit.breaches : [];
    if (!breach) return;
    throw new TapscopeError('policy-breach', `The policy was breached. ${breach}`, {
      cure: 'Choose another policy, or run without strict.',
    });
  }
}

export function outOfSteps(maxSteps: number): TapscopeError {
  return new TapscopeError(
    'step-limit',
    `The limit of ${maxSteps} steps was reached before the prompt was done.`,
    {
      cure: 'Raise the limit with --max-steps or in Settings, or split the prompt.',
      windowCure: 'Raise the limit in Settings, or split the prompt.',
    },
  );
}

export function stepFailure(number: number, { action, error }: StepResult): TapscopeError {
  const why = error?.phrase ?? error?.message ?? 'no reason was given.';
  const message = phrase`Step ${String(number)} (${action}) failed: ${why}`;
  return new TapscopeError(error?.code ?? 'failed', message, error ?? {});
}
