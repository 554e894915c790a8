import { dirname } from 'node:path';
import type { AdbLink } from '@main/adb/link';
import type { z } from 'zod';
import { provesOutcome } from '@main/runs/verdict';
import { createActionSpace, readsTree } from '@main/steps/action-space';
import type { CommandContext } from '@main/steps/caller';
import { allHold, evaluateCheck, needsTree } from '@main/steps/checks';
import type { Engine } from '@main/steps/engine';
import { monotonicNow } from '@shared/clock';
import { runAgent, type Located } from '@shared/commands/agent';
import type { FlowStepReport } from '@shared/commands/flows';
import { TapscopeError, toErrorInfo, type ErrorInfo } from '@shared/errors';
import { inputToUnit } from '@shared/geometry/display';
import { point } from '@shared/geometry/spaces';
import type { ActionSpace } from '@shared/ports';
import type { Check, CheckResult, StepOptions, StepResult } from '@shared/steps';
import { describeCheck } from '@shared/wording';
import { locateDescribed, policyFor } from './descriptions';
import type { LoadedFlow } from './files';
import { defaultTimeoutMs, selectorOf, type Flow, type FlowStep } from './flow';
import { copiedText } from './format/maestro/commands';
import { midsceneLocation } from './format/midscene-values';
import { fillShellLine } from './format/variables';
import { explainFailure, TypedTexts } from './proof';
import { patience, reveal, wantedBy } from './reveal';
import { Scope } from './scope';
import { randomKinds } from './scripts/random-text';
import { Sandbox } from './scripts/sandbox';
import { Subject } from './subject';
import { appVerbs } from './verbs/apps';
import { conditionVerbs } from './verbs/conditions';
import { gestureVerbs } from './verbs/gestures';
import { finishVideo, pictureVerbs } from './verbs/pictures';
import { compareValue, requestFromScript, valueVerbs, type Expectation } from './verbs/values';
import type { Playing, RunState, Verb } from './verbs/verb';

export type AgentOptions = Omit<z.input<typeof runAgent.args>, 'prompt'>;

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

const verbs = new Map<string, Verb>(
  Object.entries({ ...valueVerbs, ...gestureVerbs, ...pictureVerbs, ...appVerbs, ...conditionVerbs }),
);
/** After any other step, Maestro's time-outs begin anew. */
const passive = ['assert', 'expect', 'read', 'set', 'compare', 'screenshot', 'judge', 'query', 'permissions'];
const nothingToDo: Played = { status: 'done', stepId: null, error: null, checked: false, warnings: [] };

export function failedWith(thrown: unknown, { signal }: CommandContext): Played {
  return { ...nothingToDo, status: signal.aborted ? 'stopped' : 'failed', error: toErrorInfo(thrown) };
}

/** Turns one step of a flow into steps of the engine. */
export class StepPlayer {
  /** The scope around the flow. */
  readonly scope: Scope;
  /** Is told the packages that the steps launched, acted on or checked. */
  readonly subject: Subject;
  /** The ids of the steps of tear-downs. */
  readonly cleanup: string[] = [];
  readonly #engine: Engine;
  readonly #context: CommandContext;
  readonly #actions: ActionSpace;
  readonly #flow: Flow;
  readonly #agent: AgentOptions;
  readonly #state: RunState;
  readonly #typed = new TypedTexts();
  #lastInputAt = monotonicNow();
  #unnamed = 0;
  /** The step whose approval covers the requests of its scripts. */
  #current: Playing | null = null;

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
    this.#flow = flow;
    this.#agent = Object.fromEntries(Object.entries(agent).filter(([, value]) => value !== undefined));
    this.#state = { output: context.path(output), acceptPictures, video: null, undo: new Map() };
    const shard = { MAESTRO_SHARD_ID: String(shardIndex + 1), MAESTRO_SHARD_INDEX: String(shardIndex) };
    this.scope = new Scope({
      given: values,
      forScripts: { ...forScripts, ...shard, MAESTRO_DEVICE_UDID: serial },
      ...{ saved: new Map(), usesSaved: flow.version !== 1 && flow.format !== 'preset' },
      sandbox: new Sandbox({
        log: (text) => events.emit({ type: 'note', level: 'info', text: `Script: ${text}` }),
        http: (request) => requestFromScript(request, this.#current ?? this.#playing({ scope: this.scope })),
      }),
      ...{ signal, secrets: flow.secrets, events, variables: context.variables },
    });
  }

  /** What the steps saved. */
  get reported(): Args {
    return Object.fromEntries([...this.scope.run.saved].filter(([name]) => name !== copiedText));
  }

  /** What a tear-down does needs no check after it for the flow to pass. */
  async tearingDown<Result>(body: () => Promise<Result>): Promise<Result> {
    const stop = this.#engine.runs.active(this.#context.events.runId)?.onEvent((event) => {
      if (event.type === 'step-start') this.cleanup.push(event.stepId);
    });
    return body().finally(stop);
  }

  async close(): Promise<void> {
    await this.scope.run.sandbox.close();
    await Promise.all([
      finishVideo({ context: this.#context, state: this.#state }),
      ...[...this.#state.undo.values()].map((undo) => undo()),
    ]);
  }

  async play(step: FlowStep, around: Surroundings): Promise<Played> {
    const playing = this.#playing(around, step);
    this.#current = playing;
    try {
      const played = await this.#play(step, playing);
      if (step.closeKeyboard && played.status === 'done') await this.#closeKeyboard(playing);
      if (step.saveAs !== undefined && played.value !== undefined) {
        if (typeof played.value === 'string') this.scope.noteValue(step.saveAs, played.value);
        this.scope.run.saved.set(step.saveAs || String(this.#unnamed++), played.value);
      }
      return played;
    } finally {
      this.#current = null;
      if (!passive.includes(step.action)) this.#lastInputAt = monotonicNow();
    }
  }

  /** Whether a condition holds, or comes to in a short while. Throws when the phone cannot tell. */
  async holds(test: FlowStep, scope: Scope): Promise<boolean> {
    const args = await scope.fill(test.args);
    if (test.action === 'expect') return allHold(compareValue(args as unknown as Expectation)) === true;
    const check: Check = this.#discounted(args);
    const { screen } = await this.#context.phone();
    const { calledAt: since, signal } = this.#context;
    let results: CheckResult[] = [];
    const timeoutMs =
      check.timeoutMs ?? this.#timeFor(test, scope) * (test.patienceMs === undefined ? patience : 1);
    await screen.waitFor(async (now) => allHold((results = await evaluateCheck(check, null, now))) === true, {
      ...{ tree: needsTree(check), picture: 'optional', since, signal, timeoutMs },
    });
    const held = allHold(results);
    if (held !== null) return held;
    throw new TapscopeError('check-unknown', `It is unknown whether ${describeCheck(check).join(' and ')}.`, {
      cure: results.find(({ passed }) => passed === null)?.detail ?? undefined,
    });
  }

  #playing({ scope, optional, approve, next }: Surroundings, step?: FlowStep): Playing {
    const readAhead = next && readsTree(this.#actions, next);
    return {
      ...{ engine: this.#engine, context: this.#context, actions: this.#actions, scope, state: this.#state },
      options: { written: true, optional, approved: approve, readAhead },
      folder: step?.path ? dirname(step.path) : this.#context.path('.'),
      ...{ failure: {}, labels: new Set() },
    };
  }

  #timeFor({ patienceMs }: FlowStep, scope: Scope): number {
    if (patienceMs === undefined) return scope.timeoutMs ?? defaultTimeoutMs;
    return Math.max(0, patienceMs - (monotonicNow() - this.#lastInputAt));
  }

  #discounted(args: Args, keys = ['element']): Args {
    const selectors = keys.flatMap((key) => {
      const selector = selectorOf(args[key]);
      return selector ? [[key, this.#typed.discount(selector)]] : [];
    });
    return { ...args, ...(Object.fromEntries(selectors) as Args) };
  }

  async #play(step: FlowStep, playing: Playing): Promise<Played> {
    const { action } = step;
    const { scope, options } = playing;
    const types = action === 'input' || action === 'type';
    // A shell line gets its values as shell variables, and a script's file is not a template.
    const asWritten =
      action === 'shell'
        ? { line: fillShellLine(step.args.line as string, scope.values) }
        : action === 'script'
          ? step.args
          : {};
    const filled = await scope.fill(
      { ...step.args, ...Object.fromEntries(Object.keys(asWritten).map((key) => [key, null])) },
      types,
    );
    const args = this.#discounted(
      { ...filled, ...asWritten },
      types || action === 'read' ? [] : ['element', 'target'],
    );
    options.caption = step.name && (await scope.text(step.name));
    if (action === 'ai')
      return this.#prompt({ ...args, prompt: await scope.prompt(String(step.args.prompt)) }, playing);
    if (action === 'close-keyboard') return this.#closeKeyboard(playing);
    if (action === 'capture')
      return this.#perform('wait', { ms: 0 }, playing, {
        caption: (args.title as string | undefined) ?? 'Capture the screen',
      });
    if (action === 'apps.clear' && scope.apps.includes(args.package as string)) options.approved = true;
    if (action === 'type') {
      const { random, length, text } = args as {
        random?: keyof typeof randomKinds;
        length?: number;
        text?: string;
      };
      const typed =
        text ?? randomKinds[random ?? 'text'](length && length > 0 ? Math.min(length, 10_000) : undefined);
      this.#typed.add(typed);
      return typed === '' ? nothingToDo : this.#perform('type', { text: typed }, playing);
    }
    if (action === 'input') this.#typed.add(args.text as string);
    if (step.pixels !== undefined) Object.assign(args, await this.#extent(step, step.pixels));
    return this.#findAndPerform(step, args, playing);
  }

  async #findAndPerform(step: FlowStep, args: Args, playing: Playing): Promise<Played> {
    const { action } = step;
    const { scope, options } = playing;
    const limitMs = (action === 'assert' && (args as Check).timeoutMs) || this.#timeFor(step, scope);
    const isOptional = step.optional ?? (step.isPart && options.optional);
    const deadline = monotonicNow() + limitMs * (isOptional && step.patienceMs === undefined ? patience : 1);
    const wanted = wantedBy(action, args);
    // What may rightly be absent, such as a dialog, is not worth scrolling the screen for.
    const scrolls = (scope.scrollToFind ?? true) && !isOptional;
    if (wanted && step.patienceMs === undefined && action !== 'scroll-to')
      await reveal(wanted, { limitMs, deadline, scrolls }, playing);
    const timeoutMs = Math.max(0, deadline - monotonicNow());
    const exactOnly = this.#flow.format === 'midscene' || this.#flow.version === 2;
    const locating = { engine: this.#engine, context: this.#context, policy: this.#agent.policy, exactOnly };
    if (action === 'locate' && exactOnly) args.policy ??= await policyFor(String(args.description), locating);
    const { warnings, ...found } = await locateDescribed(args, locating);

    const attempt = (): Promise<Played> =>
      action === 'assert'
        ? this.#perform('wait-for', { ...args, timeoutMs }, playing, {
            caption: options.caption ?? `Check that ${describeCheck(args).join(' and ')}`,
          })
        : this.#perform(action, args, playing, { ...found, findTimeoutMs: timeoutMs });
    const phone = await this.#context.phone();
    let played = await attempt();
    if (
      step.retryIfStill &&
      played.status === 'done' &&
      (await phone.settle({ signal: this.#context.signal })).changed === false
    )
      played = await attempt();

    const tree = phone.screen.latest?.tree ?? undefined;
    const check = (action === 'assert' || action === 'wait-for' ? args : args.check) as Check | undefined;
    const doubt = played.checked && check && this.#typed.doubtOf(check, tree);
    const isLocated = action === 'locate' && this.#flow.format === 'midscene' && played.status === 'done';
    return {
      ...played,
      value: isLocated ? midsceneLocation(played.value as Located) : played.value,
      warnings: [...new Set([...warnings, ...played.warnings, ...(doubt ? [doubt] : [])])],
      error:
        played.error &&
        explainFailure(played.error, wanted ?? wantedBy('assert', check ?? {}), tree, playing),
    };
  }

  async #perform(action: string, args: Args, playing: Playing, more: StepOptions = {}): Promise<Played> {
    const options = { ...playing.options, ...more };
    const verb = verbs.get(action) as Verb<Args> | undefined;
    const result: StepResult = await (verb
      ? verb(args, { ...playing, options })
      : this.#actions.perform(action, args, options));
    const { status, stepId, error, verified, checks, warnings, value, apps = [] } = result;
    this.subject.add(apps);
    const failed = checks.find(({ passed }) => passed === false);
    playing.failure.stepId = stepId;
    playing.failure.expected = failed?.description;
    const checked = provesOutcome(result);
    return {
      status,
      stepId,
      error,
      checked,
      warnings,
      value: value ?? (action === 'judge' ? verified : undefined),
    };
  }

  async #prompt(args: Args, { scope, options }: Playing): Promise<Played> {
    const given = {
      ...(await scope.fill(this.#flow.agent ?? {})),
      ...this.#agent,
      ...args,
    } as z.input<typeof runAgent.args>;
    const { outcome, summary, error, steps } = await this.#context.call(runAgent, given, {
      approved: options.approved,
    });
    const bad = outcome === 'failed' || outcome === 'stopped';
    this.subject.add(steps.flatMap(({ apps = [] }) => apps));
    return {
      status: bad ? outcome : 'done',
      stepId: steps.at(-1)?.stepId ?? null,
      error: bad ? (error ?? { code: outcome, message: summary }) : null,
      checked: outcome === 'passed',
      warnings: [],
      value: summary,
    };
  }

  /** Back would leave the screen if no keyboard were showing. */
  async #closeKeyboard(playing: Playing): Promise<Played> {
    return (await (await this.#context.phone()).showsKeyboard(this.#context.signal))
      ? this.#perform('key', { key: 'BACK' }, playing, { caption: 'Close the keyboard' })
      : nothingToDo;
  }

  async #extent({ action, args }: FlowStep, pixels: number): Promise<Record<string, number>> {
    const { input } = await (await this.#context.phone()).geometry();
    const { x, y } = inputToUnit(point('input', pixels, pixels), input);
    if (action === 'pinch') {
      // Midscene's fingers begin a quarter of the short side apart from the middle.
      const scale = Math.min(10, 1 + 4 * Math.max(x, y));
      return { scale: (args.scale as number) > 1 ? scale : 1 / scale };
    }
    const share = args.direction === 'left' || args.direction === 'right' ? x : y;
    return action === 'scroll' ? { pages: share } : { distance: Math.min(1, share) };
  }
}
