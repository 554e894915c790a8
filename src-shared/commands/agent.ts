import { z } from 'zod';
import type { ErrorInfo } from '../errors';
import type { Audit, ModelCall, RunOutcome, TokenUsage } from '../events';
import type { Conversion } from '../geometry/spaces';
import { isImpossible, statusLabel } from '../runs/timeline';
import { describeStep, type StepResult, type Target } from '../steps';
import { defineTopic } from '../topics';
import type { UiNode } from '../tree/model';
import { stepPresentation } from './actions';
import { defineCommand, windowCommand, type CommandSpec } from './spec';

const maxPromptLength = 100_000;

export const policies = ['tree-first', 'tree-only', 'vision-only'] as const;
export type Policy = (typeof policies)[number];

/** Where a visual target comes from: the plan itself, a second call, or a second call on an enlarged crop. */
export const locateModes = ['plan', 'second-call', 'deep'] as const;

const policy = z.enum(policies).optional().describe('Where targets may come from');
const wording = z.string().trim().min(1).max(10_000);

/** What a run may set for itself. Whatever is absent comes from the settings. */
export const agentOptions = {
  planner: z.enum(['literal', 'model']).optional().describe('By default the model, when one is set up'),
  policy,
  locate: z.enum(locateModes).optional().describe('How visual targets are found'),
  strict: z.boolean().optional().describe('Fail the run when the policy is breached'),
  maxSteps: z.int().min(1).max(10_000).optional().describe('The most steps to take'),
  maxSeconds: z.number().gt(0).max(86_400).optional().describe('The most time to take'),
  maxTokens: z.int().min(1).optional().describe('The most model tokens to spend'),
  cache: z.boolean().optional().describe('Replay a prompt that passed before, with no model calls'),
  context: z.string().max(maxPromptLength).optional().describe('Background for the model'),
};

export interface AgentRunResult {
  outcome: RunOutcome;
  summary: string;
  error: ErrorInfo | null;
  /** What a model's ending rests on: an independent look, or a check that the run made true. */
  basis: string | null;
  runId: string | null;
  /** Null when the prompt ran inside another run, such as a flow's. */
  folder: string | null;
  /** `literal`, or the model's name. */
  planner: string;
  steps: StepResult[];
  audit: Audit;
  usage: TokenUsage & { calls: number };
  /** How many of the steps came from the plan cache. */
  cachedSteps: number;
}

export function describeAudit({ steps, byTree, byVision, treeMisses, breaches }: Audit): string {
  return `steps ${steps}, by tree ${byTree}, by vision ${byVision}, tree misses ${treeMisses}, breaches ${breaches.length}`;
}

export function describeAgentRun(result: AgentRunResult): string {
  const label = statusLabel({ status: result.outcome, impossible: isImpossible(result.error) });
  return [
    ...result.steps.flatMap((step, index) => [
      `${index + 1}. ${describeStep(step).split('\n')[0]}`,
      ...step.warnings.map((warning) => `   Warning: ${warning}`),
    ]),
    `${label.toLowerCase()}: ${[result.summary, result.basis, result.error?.cure].filter(Boolean).join(' ')}`,
    `Planner: ${result.planner}. Audit: ${describeAudit(result.audit)}.`,
    ...result.audit.breaches.map((breach) => `Breach: ${breach}`),
    ...(result.folder ? [`Run: ${result.folder}`] : []),
  ].join('\n');
}

/** A run that fails or is stopped is a result; only a wrong call throws. */
export const runAgent = defineCommand<AgentRunResult>()('agent.run', {
  description: 'Carry out a prompt on the phone, step by step',
  args: {
    prompt: z.string().trim().min(1).max(maxPromptLength).describe('What to do'),
    ...agentOptions,
    follows: z
      .array(z.string().min(1))
      .max(100)
      .optional()
      .describe('The ids of earlier runs that this prompt continues, oldest first'),
  },
  risk: 'input',
  offeredTo: ['api'],
});

export interface Located {
  by: 'tree' | 'vision';
  /** Ready for any action. For vision, pass `[conversion]` as the step's `vision` as well. */
  target: Target;
  conversion: Conversion;
  /** The matched node, or the one under the visual point. */
  node: UiNode | null;
  /** Where the tree and the model disagree. */
  warnings: string[];
  modelCallIds: string[];
}

const locateArgs = z.strictObject({
  description: wording.describe('A label, or what the element looks like'),
  deep: z.boolean().optional().describe('Look again at an enlarged crop'),
  policy,
});

/** With `exact`, only one element with that very label spares the model: one that holds the words may be another. */
export const flowLocateArgs = locateArgs.extend({
  exact: z.boolean().default(true),
  context: agentOptions.context,
});

/** Throws `not-found` when neither the tree nor the model finds it. */
export const locateElement = defineCommand<Located>()('locate', {
  description: 'Find an element from its description: in the tree first, then by vision',
  args: locateArgs.shape,
  flow: { args: flowLocateArgs },
  risk: 'read',
  offeredTo: ['api', 'flow'],
  traits: { needsModel: true },
  cli: {
    positionals: ['description'],
    text: ({ by, conversion: { input }, warnings }) =>
      [`${input.x},${input.y} (${by})`, ...warnings.map((warning) => `Warning: ${warning}`)].join('\n'),
  },
});

export const judge = defineCommand<StepResult>()('judge', {
  description: 'Have the model check a statement about the screen, when no exact text can',
  args: {
    statement: wording.describe('What must be true'),
    timeoutMs: z.int().min(0).max(600_000).default(0).describe('Keep looking this long, to wait for it'),
  },
  risk: 'read',
  offeredTo: ['planner', 'api'],
  traits: { step: true, checks: true, needsModel: true, passive: true },
  caption: ({ statement, timeoutMs }, say) =>
    `${timeoutMs > 0 ? 'Wait until' : 'Check that'} ${say.foreign(statement)}`,
  sample: { statement: 'The chart shows three bars' },
  cli: { ...stepPresentation, positionals: ['statement'] },
});

/** The answer is the step's `value`. */
export const query = defineCommand<StepResult>()('query', {
  description: 'Read data from the screen',
  args: {
    question: wording.describe('What to read'),
    schema: z.record(z.string(), z.unknown()).optional().describe('A JSON Schema that the answer must fit'),
  },
  risk: 'read',
  offeredTo: ['planner', 'api'],
  traits: { step: true, needsModel: true, passive: true },
  caption: ({ question }, say) => `Read: ${say.foreign(question)}`,
  sample: { question: 'The total price', schema: { type: 'number' } },
  cli: {
    ...stepPresentation,
    positionals: ['question'],
    text: (result) => (result.status === 'done' ? JSON.stringify(result.value) : describeStep(result)),
  },
});

export const watch = defineCommand<StepResult>()('watch', {
  description: 'Watch for something that vanishes, such as a toast, and check the frames that changed',
  args: {
    text: z.string().min(1).optional().describe('This text appears'),
    statement: wording.optional().describe('The model finds this true of the frames'),
    ms: z.int().min(100).max(600_000).default(4000).describe('How long to watch, in milliseconds'),
  },
  risk: 'read',
  offeredTo: ['planner', 'api'],
  traits: { step: true, checks: true, needsModel: true },
  caption: ({ text, statement = '' }, say) =>
    text ? `Watch for ${say.quote(text)}` : `Watch whether ${say.foreign(statement)}`,
  sample: { text: 'Saved' },
  cli: { ...stepPresentation, positionals: ['text'] },
});

export interface RetryResult {
  model: string;
  family: string;
  thought: string;
  reply: string;
  action: string;
  args: Record<string, unknown>;
  /** Where it would have touched. `distance` is in input pixels, from where the stored step did. */
  targets: Array<{
    by: 'tree' | 'vision';
    conversion: Conversion;
    node: UiNode | null;
    distance: number | null;
  }>;
  observationId: string;
}

export function describeRetry({ model, family, action, args, targets }: RetryResult): string {
  const places = targets.map(({ by, conversion: { input }, distance }) => {
    const apart = distance === null ? '' : `, ${distance} px from the stored step`;
    return `at ${input.x},${input.y} (${by}${apart})`;
  });
  return `${model} (${family}) would ${action} ${places.join(' and ') || JSON.stringify(args)}`;
}

export const retryStep = defineCommand<RetryResult>()('retry', {
  description: 'Ask another model or family for a stored step, without the phone',
  args: {
    runId: z.string().min(1).describe('The id of a run, as `runs list` shows it'),
    step: z.string().min(1).describe('The number of the step, from 1, or its id'),
    model: z.string().min(1).optional().describe('The model; by default the one that is set up'),
    family: z.string().min(1).optional().describe('Its family'),
    policy,
  },
  risk: 'host',
  traits: { needsModel: true },
  cli: { positionals: ['runId', 'step'], text: describeRetry },
});

export const checkUserActions = defineCommand<string[]>()('agent.actions', {
  description: 'Load the module of your own actions, and list them',
  risk: 'host',
  cli: {},
});

export const clearPlanCache = defineCommand()('agent.clear-cache', {
  description: 'Forget every cached plan',
  risk: 'host',
  cli: { text: () => 'The plan cache is empty.' },
});

export const agentSpecs: CommandSpec[] = [
  locateElement,
  judge,
  query,
  watch,
  retryStep,
  checkUserActions,
  clearPlanCache,
];

/** The end of a model's reasoning so far, from the moment it is asked. The whole of it is in the `model-call` event that follows. */
export const reasoningStream = defineTopic<{
  runId: string | null;
  callId: string;
  role: ModelCall['role'];
  text: string;
}>('agent-reasoning');

/** Start what the first step needs, while its prompt is being written. */
export const preparePrompt = windowCommand()('agent.prepare');
