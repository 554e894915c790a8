import type { z } from 'zod';
import type { Instruction } from './literal/grammar';
import { parsePrompt } from './literal/parse';
import { runLiterally } from './literal/planner';
import type { ModelCalls } from './model-calls';
import type { ModelConfig } from './models/config';
import { PlanCache } from './plan-cache';
import { asksForAnswer, planOf, replayPlan, replayProves, withoutAnswer } from './plan-replay';
import { ModelPlanner } from './planning/planner';
import { offerCalibration } from './calibration-offer';
import { Evidence } from './closing/evidence';
import { offerRetry } from './retry-offer';
import { describeConversation } from './conversation';
import { OperatorSteps } from './operator-steps';
import { TimeLimit } from './time-limit';
import { PromptSession } from './session';
import type { AgentRunResult, runAgent } from '@shared/commands/agent';
import { describeError, TapscopeError } from '@shared/errors';
import type { Phone } from '@main/device/phone';
import { isEarned, type Ending } from '@main/runs/verdict';
import { speakBasis } from '@shared/runs/speech';
import { policyOf as callerPolicyOf, type CommandContext } from '@main/steps/caller';
import { gateReadsTree } from '@main/steps/control/gate';
import { agentSettings, type AgentSettings } from '@shared/settings/agent';
import { endingOf, withRun } from '@main/steps/run-scope';
import type { Engine } from '@main/steps/engine';
import { TypedTexts } from '@main/steps/typed-texts';
import { Variables } from '@main/steps/variables';
import { findPlainSecrets, replaceSecrets, secretMask } from '@shared/prompt-secrets';
import { createActionSpace } from '@main/steps/action-space';
import { askerFor, createCalls, findModel, locatorFor, openModel, type PromptContext } from './model-access';

type Request = z.output<typeof runAgent.args>;
type Options = Omit<AgentSettings, 'actionsModule'> & { prompt: string };

interface Brief {
  variables: Variables;
  /** The prompt and its background, with a variable in place of each password that they spelled out. */
  goal: string;
  background: string;
  /** The earlier prompts that this one follows. */
  conversation: string;
}

const noAudit = { steps: 0, byTree: 0, byVision: 0, treeMisses: 0, breaches: [] };
const noWork = {
  basis: null,
  steps: [],
  audit: noAudit,
  usage: { input: 0, output: 0, calls: 0 },
  cachedSteps: 0,
};

function optionsOf(
  engine: Engine,
  context: CommandContext,
  request: Request,
  model: ModelConfig | null,
): Options {
  const saved = engine.settings.trusted(agentSettings);
  // A password that the settings spell out has not been shared.
  const unshared = callerPolicyOf(context).outside ? findPlainSecrets(saved.context) : [];
  const options: Options = {
    prompt: request.prompt,
    policy: request.policy ?? saved.policy,
    locate: request.locate ?? saved.locate,
    strict: request.strict ?? saved.strict,
    // Written steps end by themselves, so only a limit that the call names applies to them.
    maxSteps: request.maxSteps ?? (model ? saved.maxSteps : Infinity),
    maxSeconds: request.maxSeconds ?? (model ? saved.maxSeconds : 86_400),
    maxTokens: request.maxTokens ?? saved.maxTokens,
    cache: request.cache ?? saved.cache,
    context: [replaceSecrets(saved.context, unshared, () => secretMask), request.context]
      .filter(Boolean)
      .join('\n'),
  };
  if (!model) {
    if (request.policy === 'vision-only') {
      throw new TapscopeError('usage', 'Plain steps go by the tree, so they cannot run as "vision only".', {
        cure: 'Set up a model in Settings, or choose another policy.',
      });
    }
    return options.policy === 'vision-only' ? { ...options, policy: 'tree-first' } : options;
  }
  if (model.family.native) {
    if (options.policy === 'tree-only' && options.strict) {
      throw new TapscopeError(
        'usage',
        `${model.family.name} answers only in coordinates, so it cannot keep to "tree only".`,
        {
          cure: 'Choose another model or another policy.',
        },
      );
    }
    return { ...options, policy: 'vision-only' };
  }
  // Whoever sets a locator apart does not want the planner's own coordinates.
  const locator = findModel(engine, context, 'locator');
  const apart = locator?.name !== model.name || locator.baseUrl !== model.baseUrl;
  return apart && options.locate === 'plan' ? { ...options, locate: 'second-call' } : options;
}

/** One prompt inside a run, from its first look to its audit. */
class PromptRun {
  readonly #engine: Engine;
  readonly #context: CommandContext;
  readonly #options: Options & Brief;
  readonly #session: PromptSession;
  readonly #calls: ModelCalls;
  readonly #operator: OperatorSteps;
  readonly #evidence: Evidence;
  readonly #serial: string;
  #cachedSteps = 0;

  constructor(
    engine: Engine,
    context: CommandContext,
    options: Options & Brief,
    { serial, screen, trees }: Phone,
  ) {
    const { events, signal, progress } = context;
    this.#engine = engine;
    this.#context = context;
    this.#options = options;
    const { maxTokens, goal, background } = options;
    this.#calls = createCalls(engine, context, {
      maxTokens,
      written: `${goal} ${background}`,
      offerRetry: (error) => offerRetry(engine, context, serial, error),
    });
    this.#evidence = new Evidence(trees);
    this.#operator = new OperatorSteps(engine.runs.active(events.runId) ?? engine.runs.outside);
    this.#serial = serial;
    const within: PromptContext = { ...context, prompt: { calls: this.#calls, policy: options.policy } };
    this.#session = new PromptSession({
      ...options,
      actions: createActionSpace(engine, within),
      events,
      signal,
      progress,
      ready: () => engine.control.ready(serial, signal),
      screen,
      since: context.calledAt,
      gateReadsTree: gateReadsTree(callerPolicyOf(context), engine.control.mode),
    });
  }

  get work(): Pick<AgentRunResult, keyof typeof noWork> {
    const { steps, audit, closingLook } = this.#session;
    return {
      basis: closingLook && closingLook.answer !== 'no' ? speakBasis(closingLook) : null,
      steps: steps.map(({ result }) => result),
      audit,
      usage: this.#calls.usage,
      cachedSteps: this.#cachedSteps,
    };
  }

  async carryOut(instructions: Instruction[] | null): Promise<Ending> {
    const { events } = this.#context;
    const { policy, cache, conversation } = this.#options;
    try {
      if (instructions) return await runLiterally(this.#session, instructions);
      // A cached plan goes by the tree, and what a follow-up means depends on the prompts before it.
      return await (cache && policy !== 'vision-only' && !conversation
        ? this.#planWithCache()
        : this.#plan());
    } finally {
      this.#operator.dispose();
      this.#evidence.dispose();
      events.emit({ type: 'audit', audit: this.#session.audit });
    }
  }

  #plan(): Promise<Ending> {
    const { goal, background, conversation, locate, policy } = this.#options;
    const [engine, context, calls] = [this.#engine, this.#context, this.#calls];
    return new ModelPlanner(this.#session, {
      goal,
      context: background,
      conversation,
      locate,
      openModels: () => ({
        client: openModel(engine, context, 'planner'),
        locator: locatorFor(engine, context, calls),
      }),
      offerCalibration: () =>
        offerCalibration(engine, context, locate === 'plan' ? 'planner' : 'locator', this.#serial),
      calls,
      operator: this.#operator,
      evidence: this.#evidence,
      openJudge: () => askerFor(engine, { ...context, prompt: { calls, policy } } as PromptContext),
    }).run();
  }

  async #planWithCache(): Promise<Ending> {
    const { prompt, context } = this.#options;
    const { home, runs } = this.#engine;
    const session = this.#session;
    const cache = new PlanCache(home);
    const key = await cache.keyOf(prompt, context);
    const stored = cache.read(key);
    const plan = stored && asksForAnswer(prompt) ? withoutAnswer(stored) : stored;
    if (plan?.steps.length) {
      session.note('This prompt passed before, so its cached plan is replayed.');
      const fitted = await replayPlan(session, plan, prompt);
      this.#cachedSteps = session.steps.filter(({ result }) => result.status === 'done').length;
      if (fitted && plan.whole && (await replayProves(session)))
        return session.done('The cached plan was replayed, and its check passed.');
    }
    const ending = await this.#plan();
    const { masker } = runs.active(this.#context.events.runId) ?? runs.outside;
    // What a person did by hand is not among the steps, so they would not do the task alone.
    const proved =
      session.closingLook !== null &&
      isEarned(session.closingLook) &&
      session.steps.every(({ result }) => result.status !== 'skipped') &&
      !this.#operator.intervened &&
      planOf(session.steps, prompt, (text) => masker.text(text) !== text);
    const fresh = proved && asksForAnswer(prompt, ending.summary) ? withoutAnswer(proved) : proved;
    await (fresh ? cache.write(key, fresh) : cache.forget(key)).catch((error: unknown) =>
      session.note(`The plan was not cached: ${describeError(error)}`, 'warning'),
    );
    return ending;
  }
}

export async function runPrompt(
  engine: Engine,
  userActions: { load(): Promise<unknown> },
  request: Request,
  caller: CommandContext,
): Promise<AgentRunResult> {
  if (request.planner === 'model') openModel(engine, caller, 'planner');
  const model = request.planner === 'literal' ? null : findModel(engine, caller, 'planner');
  const options = optionsOf(engine, caller, request, model);
  const planner = model?.name ?? 'literal';
  if (model) await userActions.load();
  const joined = engine.runs.active(caller.events.runId) !== undefined;
  const conversation = model
    ? await describeConversation(request.follows ?? [], (runId) => engine.runs.events(runId))
    : '';
  const variables = new Variables(engine.vault, 'prompt', caller.variables);
  const written = [request.prompt, model ? options.context : ''];
  variables.admit(written.join(' '), caller);
  variables.admit(conversation, caller, true);
  const [goal = '', background = ''] = written.map((text) => variables.protect(text));
  variables.hideEarlierSecrets(written.join(' '));

  const info = {
    kind: 'agent' as const,
    title: request.prompt,
    planner,
    follows: request.follows,
    variables,
  };
  const { outcome, summary, error, runId, folder, ...work } = await withRun(
    engine,
    caller,
    info,
    async (scope) => {
      const instructions = model ? null : parsePrompt(request.prompt);
      const phone = await scope.phone();
      const limit = new TimeLimit(options.maxSeconds, engine.bus, phone.serial);
      const signal = AbortSignal.any([scope.signal, limit.signal]);
      const actor = model ? 'model' : caller.actor === 'person' ? 'flow' : caller.actor;
      // A flow may count typed text as proof, but a model's own never is.
      const typed = scope.typed ?? (model ? new TypedTexts() : undefined);
      const context: CommandContext = { ...scope, signal, actor, typed };
      const run = new PromptRun(
        engine,
        context,
        { ...options, variables, goal, background, conversation },
        phone,
      );
      const ending = await run.carryOut(instructions).catch((thrown: unknown) => {
        const late = new TapscopeError(
          'time-limit',
          `The limit of ${options.maxSeconds} s was reached before the prompt was done.`,
          {
            cure: 'Raise the limit with --max-seconds or in Settings.',
            windowCure: 'Raise the limit in Settings.',
          },
        );
        return endingOf(limit.signal.aborted ? late : thrown, scope.signal);
      });
      limit.dispose();
      return { ...ending, ...run.work };
    },
  );
  return { ...noWork, ...work, outcome, summary, error, runId, folder: joined ? null : folder, planner };
}
