import { dirname } from 'node:path';
import type { AdbLink } from '@main/adb/link';
import { treesDiffer } from '@main/device/screen-changes';
import { provesOutcome } from '@main/runs/verdict';
import { createActionSpace, readsTree } from '@main/steps/action-space';
import { compareValue, type Expectation } from '@main/steps/actions/values';
import type { CommandContext } from '@main/steps/caller';
import { allHold, awaitCheck } from '@main/steps/checks';
import type { Engine } from '@main/steps/engine';
import { monotonicNow } from '@shared/clock';
import { closeKeyboard } from '@shared/commands/flow-verbs';
import type { FlowStepReport } from '@shared/commands/flows';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError, toErrorInfo, type ErrorCode, type ErrorInfo } from '@shared/errors';
import type { ActionSpace } from '@shared/ports';
import type { Check, FlowSetting, StepOptions } from '@shared/steps';
import type { UiTree } from '@shared/tree/model';
import { shownLabels } from '@shared/tree/nearest-labels';
import { isEditable } from '@shared/tree/nodes';
import { describeCheck } from '@shared/wording';
import { describeBlindSpots } from '@shared/tree/sources';
import type { LoadedFlow } from './files';
import { defaultTimeoutMs, selectorOf, type Flow, type FlowStep } from './flow';
import { copiedText } from './format/maestro/commands';
import { fillShellLine } from './format/variables';
import { vocabularyOf, type Vocabulary } from './format/vocabulary';
import { locateDescribed, type AgentOptions } from './prompts';
import { explainFailure } from './proof';
import { patience, reveal, wantedBy } from './reveal';
import { Scope } from './scope';
import { requestAsStep } from './scripts/request-step';
import { Sandbox } from './scripts/sandbox';
import { Subject } from './subject';

export interface PlayerOptions {
  agent?: AgentOptions;
  acceptPictures?: boolean;
  /** Where screenshots and recordings go; by default the caller's folder. */
  output?: string;
  /** Which of the run's devices this is, from 0. */
  shardIndex?: number;
}

export interface Played extends Pick<FlowStepReport, 'status' | 'stepId'> {
  error: ErrorInfo | null;
  /** It failed only because what it needs is not there, which is all that `optional` forgives. */
  absent: boolean;
  /** A check that the flow states has held. An action's own read-back proves the action, and not the flow. */
  checked: boolean;
  warnings: string[];
  value?: unknown;
}

/** What a step has from the steps around it. */
export interface Surroundings {
  scope: Scope;
  optional?: boolean;
  approve?: boolean;
  next?: FlowStep;
}

type Args = Record<string, unknown>;

/** An element, an app, a model, or an ability of this Android. */
const absences: ErrorCode[] = [
  'not-found',
  'off-screen',
  'covered',
  'no-labels',
  'no-such-app',
  'no-model',
  'unsupported',
];
const nothingToDo: Played = {
  status: 'done',
  stepId: null,
  error: null,
  absent: false,
  checked: false,
  warnings: [],
};

export function failedWith(thrown: unknown, { signal }: CommandContext): Played {
  const error = toErrorInfo(thrown);
  return {
    ...nothingToDo,
    status: signal.aborted ? 'stopped' : 'failed',
    error,
    absent: absences.includes(error.code),
  };
}

/** Turns one step of a flow into a call of the command table. All that it knows of an action is in its declaration. */
export class StepPlayer {
  /** The scope around the flow. */
  readonly scope: Scope;
  readonly warnings: string[] = [];
  readonly subject: Subject;
  /** The ids of the steps that prove nothing and need no check after them. */
  readonly cleanup: string[] = [];
  readonly #engine: Engine;
  readonly #context: CommandContext;
  readonly #actions: ActionSpace;
  readonly #vocabulary: Vocabulary;
  readonly #flow: Flow;
  readonly #agent: AgentOptions;
  readonly #setting: Omit<FlowSetting, 'folder'>;
  #lastInputAt = monotonicNow();
  #treeBeforeInput: UiTree | null = null;
  #unnamed = 0;
  /** Of the step whose approval covers the requests of its scripts. */
  #current: StepOptions = {};

  constructor(
    engine: Engine,
    context: CommandContext,
    read: LoadedFlow,
    adb: AdbLink,
    options: PlayerOptions,
  ) {
    const { serial } = adb;
    const { events, signal } = context;
    const { flow, values, forScripts } = read;
    const { agent = {}, acceptPictures = false, output = '.', shardIndex = 0 } = options;
    this.subject = new Subject(adb, context);
    this.#engine = engine;
    this.#context = { ...context, actor: 'flow' };
    this.#actions = createActionSpace(engine, this.#context, 'flow');
    this.#vocabulary = vocabularyOf(engine.table.specs());
    this.#flow = flow;
    this.#agent = Object.fromEntries(Object.entries(agent).filter(([, value]) => value !== undefined));
    this.#setting = {
      output: context.path(output),
      acceptPictures,
      atEnd: new Map(),
      warnings: this.warnings,
    };
    const shard = { MAESTRO_SHARD_ID: String(shardIndex + 1), MAESTRO_SHARD_INDEX: String(shardIndex) };
    this.scope = new Scope({
      given: values,
      forScripts: { ...forScripts, ...shard, MAESTRO_DEVICE_UDID: serial },
      saved: new Map(),
      sandbox: new Sandbox({
        log: (text) => events.emit({ type: 'note', level: 'info', text: `Script: ${text}` }),
        http: (request) => requestAsStep(engine, this.#context, request, this.#current),
      }),
      signal,
      variables: context.variables,
    });
  }

  /** What the steps saved. */
  get reported(): Args {
    return Object.fromEntries([...this.scope.run.saved].filter(([name]) => name !== copiedText));
  }

  /**
   * What is done meanwhile needs no check after it for the flow to pass. What a tear-down checks after input of its
   * own says nothing of the steps before it.
   */
  async unchecked<Result>(body: () => Promise<Result>, { isTeardown = false } = {}): Promise<Result> {
    let checksCount = true;
    const stop = this.#engine.runs.active(this.#context.events.runId)?.onEvent((event) => {
      if (event.type !== 'step-end' || event.result.status !== 'done') return;
      if (isTeardown && event.result.sent) checksCount = false;
      if (!checksCount || !provesOutcome(event.result)) this.cleanup.push(event.result.stepId);
    });
    return body().finally(stop);
  }

  async close(): Promise<void> {
    await this.scope.run.sandbox.close();
    await Promise.all([...this.#setting.atEnd.values()].map((finish) => finish()));
  }

  async play(step: FlowStep, around: Surroundings): Promise<Played> {
    const { scope, optional, next } = around;
    const spec = this.#vocabulary.get(step.action)?.spec;
    if (!spec) throw new TapscopeError('usage', `There is no step "${step.action}".`);
    const options: StepOptions = {
      written: true,
      optional,
      approved: around.approve,
      readAhead: next && readsTree(this.#vocabulary.get(next.action)?.spec, next.args),
      flow: { ...this.#setting, folder: step.path ? dirname(step.path) : this.#context.path('.') },
    };
    this.#current = options;
    try {
      const args = await this.#argumentsOf(step, spec, scope);
      options.caption = step.name && (await scope.text(step.name));
      Object.assign(options, this.#vouchFor(step, spec, args, scope));
      // Nothing is typed at the cursor, whereas an empty text with a mode clears the field.
      if (spec.traits?.types && args.text === '' && !args.mode) return nothingToDo;
      const played = await this.#findAndPerform(step, spec, args, scope, options);
      const phone = await this.#context.phone();
      if (step.closeKeyboard && played.status === 'done' && (await phone.showsKeyboard(this.#context.signal)))
        await this.#actions.perform(closeKeyboard.name, {}, { ...options, caption: undefined });
      if (step.saveAs !== undefined && played.value !== undefined)
        this.#save(step.saveAs, step.present?.(played.value) ?? played.value);
      return played;
    } finally {
      this.#current = {};
      if (!spec.traits?.passive) this.#lastInputAt = monotonicNow();
    }
  }

  /** Whether a condition holds, or comes to in a short while. Throws when the phone cannot tell. */
  async holds(test: FlowStep, scope: Scope): Promise<boolean> {
    const args = await scope.fill(test.args);
    if ('value' in args) return allHold(compareValue(args as Expectation)) === true;
    const check: Check = this.#discounted(args, 'element');
    const { screen, trees } = await this.#context.phone();
    const { calledAt: since, signal } = this.#context;
    const timeoutMs =
      check.timeoutMs ?? this.#timeFor(test, scope) * (test.patienceMs === undefined ? patience : 1);
    const done = trees.expect(check);
    const { results, seen } = await awaitCheck(screen, { ...check, timeoutMs }, null, {
      since,
      signal,
    }).finally(done);
    const held = allHold(results);
    const blind = held === false && seen.tree && describeBlindSpots(seen.tree);
    if (blind) {
      const text = `It was not seen that ${describeCheck(check).join(' and ')}. ${blind}`;
      this.#context.events.emit({ type: 'note', level: 'info', text });
    }
    if (held !== null) return held;
    throw new TapscopeError('check-unknown', `It is unknown whether ${describeCheck(check).join(' and ')}.`, {
      cure: results.find(({ passed }) => passed === null)?.detail ?? undefined,
    });
  }

  #save(name: string, value: unknown): void {
    if (typeof value === 'string') this.scope.noteValue(name, value);
    this.scope.run.saved.set(name || String(this.#unnamed++), value);
  }

  #appeared(tree: UiTree | undefined): string[] {
    if (!tree || !this.#treeBeforeInput) return [];
    const known = new Set(shownLabels(this.#treeBeforeInput));
    const typed = new Set(tree.nodes.filter(isEditable).map(({ text }) => text));
    return shownLabels(tree).filter((label) => !known.has(label) && !typed.has(label));
  }

  #timeFor({ patienceMs }: FlowStep, scope: Scope): number {
    if (patienceMs === undefined) return scope.timeoutMs ?? defaultTimeoutMs;
    return Math.max(0, patienceMs - (monotonicNow() - this.#lastInputAt));
  }

  #discounted(args: Args, key: string): Args {
    const [selector, { typed }] = [selectorOf(args[key]), this.#context];
    return selector && typed ? { ...args, [key]: typed.discount(selector) } : args;
  }

  async #argumentsOf({ args: written }: FlowStep, spec: CommandSpec, scope: Scope): Promise<Args> {
    const { step, types, checks, searches, needsModel } = spec.traits ?? {};
    // A shell line gets its values as shell variables.
    if (spec.risk === 'shell')
      return {
        ...(await scope.fill({ ...written, line: null })),
        line: fillShellLine(String(written.line), scope.values),
      };
    // A secret stays a name in a prompt and in a text to type.
    const key = needsModel ? 'prompt' : 'text';
    const template = (needsModel ?? types) && written[key];
    const isNamed = typeof template === 'string';
    const args: Args = await scope.fill(isNamed ? { ...written, [key]: null } : written, types);
    if (isNamed) args[key] = await scope.named(template, types);
    const { variables } = this.#context;
    // A model must not get a secret that is part of a longer value either.
    if (isNamed && needsModel && variables) args.prompt = variables.hide(String(args.prompt));
    if (needsModel) {
      const options = Object.entries({ ...(await scope.fill(this.#flow.agent ?? {})), ...this.#agent });
      return { ...Object.fromEntries(options.filter(([key]) => key in spec.args.shape)), ...args };
    }
    return step && !types ? this.#discounted(args, checks || searches ? 'element' : 'target') : args;
  }

  /** How the flow approves the step without saying so. The gate counts that only when a person runs the flow. */
  #vouchFor({ spelling }: FlowStep, { traits }: CommandSpec, args: Args, scope: Scope): StepOptions {
    const { control, hasWindow } = this.#engine;
    if (spelling) return hasWindow() && control.mode === 'approve' ? {} : { spelling };
    return traits?.resetsApp && scope.apps.includes(String(args.package)) ? { approved: true } : {};
  }

  async #findAndPerform(
    step: FlowStep,
    spec: CommandSpec,
    args: Args,
    scope: Scope,
    options: StepOptions,
  ): Promise<Played> {
    const traits = spec.traits ?? {};
    const ownTime = traits.seeks && 'timeoutMs' in (spec.flow?.args?.shape ?? {});
    const limitMs = (ownTime ? (args as Check).timeoutMs : undefined) ?? this.#timeFor(step, scope);
    const isOptional = step.optional ?? (step.isPart && options.optional);
    const deadline = monotonicNow() + limitMs * (isOptional && step.patienceMs === undefined ? patience : 1);
    const wanted = step.patienceMs === undefined && wantedBy(traits, args);
    // What may rightly be absent, such as a dialog, is not worth scrolling the screen for.
    const scrolls = (scope.scrollToFind ?? true) && !isOptional;
    const passed = wanted
      ? await reveal(wanted, { limitMs, deadline, scrolls }, this.#context, this.#actions)
      : null;
    const findTimeoutMs = Math.max(0, Math.round(deadline - monotonicNow()));
    if (ownTime) args.timeoutMs = findTimeoutMs;
    const { warnings, ...found } = await locateDescribed(
      this.#engine,
      this.#context,
      args,
      this.#agent.policy,
    );

    const phone = await this.#context.phone();
    // A ripple is no change, so the trees decide, and a slow app is given its time to answer.
    const look = async (provesAbsence: boolean): Promise<UiTree | null> =>
      (await phone.screen.look({ tree: 'optional', provesAbsence, signal: this.#context.signal })).tree;
    let before = step.retryIfStill ? await look(false) : (phone.screen.latest?.tree ?? null);
    const given: StepOptions = { ...options, ...found, findTimeoutMs };
    given.onConfirmed = (seen) => void (before = seen.tree ?? before);
    let result = await this.#actions.perform(spec.name, args, given);
    if (step.retryIfStill && result.status === 'done' && treesDiffer(before, await look(true)) === false)
      result = await this.#actions.perform(spec.name, args, given);

    const { status, stepId, error, verified, value, apps = [] } = result;
    this.subject.add(apps);
    if (result.sent) this.#treeBeforeInput = before;
    const tree = phone.screen.latest?.tree;
    const isUnmet = error?.code === 'check-failed' && Boolean(traits.checks ?? traits.searches);
    return {
      status,
      stepId: stepId || null,
      error: error && explainFailure(result, { traits, args, tree, passed, appeared: this.#appeared(tree) }),
      absent: isUnmet || (error !== null && absences.includes(error.code)),
      checked: provesOutcome(result),
      warnings: [...new Set([...warnings, ...result.warnings])],
      value: value ?? (traits.checks && traits.needsModel ? verified : undefined),
    };
  }
}
