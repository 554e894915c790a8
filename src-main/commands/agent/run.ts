import type { z } from 'zod';
import type { Instruction } from '@main/agent/literal/grammar';
import { parsePrompt } from '@main/agent/literal/parse';
import { runLiterally } from '@main/agent/literal/planner';
import type { ModelCalls } from '@main/agent/model-calls';
import type { ModelConfig } from '@main/agent/models/config';
import { PlanCache } from '@main/agent/plan-cache';
import { planOf, replayPlan } from '@main/agent/plan-replay';
import { ModelPlanner } from '@main/agent/planning/planner';
import { promptSecrets } from '@main/agent/prompt-secrets';
import { Session } from '@main/agent/session';
import type { AgentRunResult, runAgent } from '@shared/commands/agent';
import { describeError, TapscopeError } from '@shared/errors';
import type { Verdict } from '@shared/runs/model';
import { agentSettings, type AgentSettings } from '@shared/settings/agent';
import type { CommandContext } from '../command';
import { verdictOf, withRun } from '../run-scope';
import type { Services } from '../services';
import { createActionSpace } from '../steps/action-space';
import { screensDiffer } from '../steps/compare';
import { Sight } from '../steps/sight';
import { createCalls, findModel, locatorFor, openModel, runningPrompts } from './models';
import type { UserActions } from './user-actions';

type Request = z.output<typeof runAgent.args>;
type Options = Omit<AgentSettings, 'actionsModule'> & { prompt: string };

const noAudit = { steps: 0, byTree: 0, byVision: 0, treeMisses: 0, breaches: [] };
const noWork = { steps: [], audit: noAudit, usage: { input: 0, output: 0, calls: 0 }, cachedSteps: 0 };

function optionsOf(
  services: Services,
  context: CommandContext,
  request: Request,
  model: ModelConfig | null,
): Options {
  const saved = services.settings.get(agentSettings);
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
    context: [saved.context, request.context].filter(Boolean).join('\n'),
  };
  if (!model) {
    if (request.policy === 'vision-only') {
      throw new TapscopeError(
        'usage',
        'The literal planner goes by the tree, so it cannot run as "vision only".',
        {
          cure: 'Set up a model in Settings, or choose another policy.',
        },
      );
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
  const locator = findModel(services, context, 'locator');
  const apart = locator?.name !== model.name || locator.baseUrl !== model.baseUrl;
  return apart && options.locate === 'plan' ? { ...options, locate: 'second-call' } : options;
}

/** One prompt inside a run, from its first look to its audit. */
class PromptRun {
  readonly #services: Services;
  readonly #context: CommandContext;
  readonly #options: Options;
  readonly #session: Session;
  readonly #calls: ModelCalls;
  #cachedSteps = 0;

  constructor(services: Services, context: CommandContext, options: Options, sight: Sight, serial: string) {
    const { events, signal, progress } = context;
    this.#services = services;
    this.#context = context;
    this.#options = options;
    this.#calls = createCalls(services, context, options.maxTokens);
    this.#session = new Session({
      ...options,
      actions: createActionSpace(services, context),
      events,
      signal,
      progress,
      ready: () => services.control.ready(serial, signal),
      look: ({ tree }) => sight.look({ tree, picture: true }),
    });
  }

  get work(): Pick<AgentRunResult, keyof typeof noWork> {
    const { steps, audit } = this.#session;
    return {
      steps: steps.map(({ result }) => result),
      audit,
      usage: this.#calls.usage,
      cachedSteps: this.#cachedSteps,
    };
  }

  async carryOut(instructions: Instruction[] | null): Promise<Verdict> {
    const { events } = this.#context;
    const { policy, cache } = this.#options;
    runningPrompts.set(events, { calls: this.#calls, policy });
    try {
      if (instructions) return await runLiterally(this.#session, instructions);
      // A cached plan goes by the tree.
      return await (cache && policy !== 'vision-only' ? this.#planWithCache() : this.#plan());
    } finally {
      runningPrompts.delete(events);
      events.emit({ type: 'audit', audit: this.#session.audit });
    }
  }

  #plan(): Promise<Verdict> {
    const { prompt: goal, context, locate } = this.#options;
    const calls = this.#calls;
    const client = openModel(this.#services, this.#context, 'planner');
    const locator = locatorFor(this.#services, this.#context, calls);
    return new ModelPlanner(this.#session, {
      goal,
      context,
      locate,
      client,
      calls,
      locator,
      differ: screensDiffer,
    }).run();
  }

  async #planWithCache(): Promise<Verdict> {
    const { prompt, context } = this.#options;
    const { home, runs } = this.#services;
    const session = this.#session;
    const cache = new PlanCache(home);
    const key = await cache.keyOf(prompt, context);
    const plan = await cache.read(key);
    if (plan?.steps.length) {
      session.note('This prompt passed before, so its cached plan is replayed.');
      const fitted = await replayPlan(session, plan, prompt);
      this.#cachedSteps = session.steps.filter(({ result }) => result.status === 'done').length;
      if (fitted && plan.whole) return session.done('The cached plan was replayed, and its check passed.');
    }
    const verdict = await this.#plan();
    const { masker } = runs.active(this.#context.events.runId) ?? runs.outside;
    const fresh =
      verdict.outcome === 'passed' && planOf(session.steps, prompt, (text) => masker.text(text) !== text);
    await (fresh ? cache.write(key, fresh) : cache.forget(key)).catch((error: unknown) =>
      session.note(`The plan was not cached: ${describeError(error)}`, 'warning'),
    );
    return verdict;
  }
}

export async function runPrompt(
  services: Services,
  userActions: UserActions,
  request: Request,
  caller: CommandContext,
): Promise<AgentRunResult> {
  if (request.planner === 'model') openModel(services, caller, 'planner');
  const model = request.planner === 'literal' ? null : findModel(services, caller, 'planner');
  const options = optionsOf(services, caller, request, model);
  const planner = model?.name ?? 'literal';
  if (model) await userActions.load();
  const joined = services.runs.active(caller.events.runId) !== undefined;
  const secrets = promptSecrets(request.prompt);

  const info = { kind: 'agent' as const, title: request.prompt, planner, secrets };
  const { outcome, summary, error, runId, folder, ...work } = await withRun(
    services,
    caller,
    info,
    async (scope) => {
      for (const secret of secrets) scope.events.secret(secret);
      const instructions = model ? null : parsePrompt(request.prompt);
      const deadline = AbortSignal.timeout(Math.ceil(options.maxSeconds * 1000));
      const signal = AbortSignal.any([scope.signal, deadline]);
      const actor = model ? 'model' : caller.actor === 'person' ? 'flow' : caller.actor;
      const context: CommandContext = { ...scope, signal, actor };
      const phone = await scope.phone();
      const run = new PromptRun(
        services,
        context,
        options,
        new Sight(phone, scope.events, signal),
        phone.serial,
      );
      const verdict = await run.carryOut(instructions).catch((thrown: unknown) => {
        const late = new TapscopeError(
          'time-limit',
          `The limit of ${options.maxSeconds} s was reached before the prompt was done.`,
          {
            cure: 'Raise the limit with --max-seconds or in Settings.',
          },
        );
        return verdictOf(deadline.aborted ? late : thrown, scope.signal);
      });
      return { ...verdict, ...run.work };
    },
  );
  return { ...noWork, ...work, outcome, summary, error, runId, folder: joined ? null : folder, planner };
}
