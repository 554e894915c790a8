import { basename } from 'node:path';
import type { Phone } from '@main/device/phone';
import { within, type CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { withRun } from '@main/steps/run-scope';
import { Variables } from '@main/steps/variables';
import { writeOutput } from '@main/support/write-output';
import { monotonicNow } from '@shared/clock';
import type { FlowResult } from '@shared/commands/flows';
import { describeError, TapscopeError } from '@shared/errors';
import type { RunOutcome } from '@shared/events';
import { secretMask } from '@shared/prompt-secrets';
import type { Ending } from '@main/runs/verdict';
import { countOf } from '@shared/runs/timeline';
import type { LoadedFlow } from './files';
import { everyStep, stepsOf, type Flow, type FlowStep } from './flow';
import { labelOf } from './format/read-flow';
import { fill, unmarkVariables } from './format/variables';
import { vocabularyOf } from './format/vocabulary';
import { Sequencer, type Listeners } from './sequencer';
import { StepPlayer, type PlayerOptions } from './step-player';

export interface PlayOptions extends Listeners, PlayerOptions {
  file?: string;
  /** Leaves out the steps above the one that this line belongs to. */
  fromLine?: number;
}

type Findings = Pick<FlowResult, 'steps' | 'values' | 'warnings'>;

export function bareResult(name: string, serial: string, outcome: RunOutcome, summary: string): FlowResult {
  const absent = { file: null, error: null, runId: null, folder: null, logError: null };
  const empty = {
    steps: [],
    values: {},
    warnings: [],
    incidents: [],
    earlier: [],
    startedAt: Date.now(),
    durationMs: 0,
    flaky: false,
  };
  return { name, serial, outcome, summary, ...absent, ...empty };
}

function from(flow: Flow, line: number): Flow {
  const first = Math.max(...stepsOf(flow).map((step) => (step.line <= line ? step.line : 0)));
  const body = [...(flow.setup ?? []), ...flow.steps];
  const start = first === 0 ? 0 : body.findIndex((step) => step.line === first);
  if (start >= 0) return { ...flow, setup: [], steps: body.slice(start) };
  return { ...flow, setup: [], steps: [], teardown: flow.teardown?.filter((step) => step.line >= first) };
}

/** Names the steps that this phone's Android is too old for, before any has run. An optional one only warns. */
async function refuseTooNew(
  { table }: Engine,
  { adb, serial }: Phone,
  flow: Flow,
  signal: AbortSignal,
): Promise<void> {
  const vocabulary = vocabularyOf(table.specs());
  const needs = everyStep(flow).flatMap(({ action, optional, line, path }) => {
    const minSdk = !optional && vocabulary.get(action)?.spec.traits?.minSdk;
    return minSdk ? { minSdk, place: `${action} at line ${line}${path ? ` of ${basename(path)}` : ''}` } : [];
  });
  if (needs.length === 0) return;
  const sdk = Number.parseInt((await adb.run(['getprop', 'ro.build.version.sdk'], { signal })).stdout);
  const unmet = needs
    .filter(({ minSdk }) => sdk < minSdk)
    .map(({ place, minSdk }) => `${place} needs API ${minSdk}`);
  if (unmet.length === 0) return;
  throw new TapscopeError(
    'unsupported',
    `${unmet.join(', ')}, and ${serial} has API ${sdk}, so nothing was run.`,
    {
      cure: 'Use a newer device, or make the step optional.',
    },
  );
}

async function playSteps(
  engine: Engine,
  context: CommandContext,
  read: LoadedFlow,
  options: PlayOptions,
): Promise<Ending & Findings> {
  const flow = options.fromLine ? from(read.flow, options.fromLine) : read.flow;
  const run = engine.runs.active(context.events.runId);
  const masker = run?.masker;
  const vocabulary = vocabularyOf(engine.table.specs());
  // A text to type is logged only once the tree has shown a plain field for it, and its label follows the log.
  const logsText = new Set<string | null>();
  const stopListening = run?.onEvent((event) => {
    if (event.type === 'step-start' && (event.args as { text?: unknown } | null)?.text !== secretMask)
      logsText.add(event.stepId);
  });
  const label = (step: FlowStep, stepId: string | null): string => {
    const text = labelOf(step, vocabulary.get(step.action)?.spec.traits?.types && !logsText.has(stepId));
    return masker?.text(text) ?? text;
  };
  const playing = flow.countsTypedText ? within(context, { typed: undefined }) : context;
  const player = new StepPlayer(engine, playing, read, (await context.phone()).adb, options);
  const sequencer = new Sequencer(player, context, { ...options, path: read.path, label });
  const failure = await sequencer.play(flow).finally(stopListening);
  const warnings = [...flow.warnings, ...sequencer.warnings];
  await player.close().catch((error: unknown) => warnings.push(describeError(error)));
  warnings.push(...player.warnings);
  await player.subject.log();

  // Wrapped, since the masker leaves keys such as `id` alone outside a `value`.
  const { value: values } = masker?.value({ value: player.reported }) ?? { value: {} };
  if (flow.output) await writeOutput(context.path(flow.output), `${JSON.stringify(values, null, 2)}\n`);
  const { steps, checks } = sequencer;
  const done = countOf(steps.filter(({ status }) => status === 'done').length, 'step');
  const summary = `${done} done, ${checks > 0 ? `${countOf(checks, 'check')} held` : 'nothing checked'}.`;
  return { ...(failure ?? { outcome: 'done', summary }), cleanup: player.cleanup, steps, values, warnings };
}

/** Runs one flow on the caller's device. Throws only when it cannot begin. */
export async function playFlow(
  engine: Engine,
  context: CommandContext,
  read: LoadedFlow,
  options: PlayOptions = {},
): Promise<FlowResult> {
  const { flow, outline, values } = read;
  const { address } = engine.phones.directory.server;
  if (
    flow.adbServer &&
    address.replace('localhost', '127.0.0.1') !== `tcp:${flow.adbServer.replace('localhost', '127.0.0.1')}`
  ) {
    throw new TapscopeError(
      'other-adb-server',
      `The script names the adb server ${flow.adbServer}, and Tapscope is using ${address}.`,
      {
        cure: `Start Tapscope with ADB_SERVER_SOCKET=tcp:${flow.adbServer}.`,
      },
    );
  }
  const started = monotonicNow();
  const phone = await context.phone();
  const { serial } = phone;
  await refuseTooNew(engine, phone, flow, context.signal);
  const known = (variable: string): string | undefined => values(variable) ?? flow.defaults?.[variable];
  const typedAsSecret = outline.variables.flatMap(({ name, secret }) => (secret ? name : []));
  const variables = new Variables(engine.vault, 'flow', undefined, [...flow.secrets, ...typedAsSecret]);
  const names = [...outline.variables.map(({ name }) => name), ...Object.keys(read.forScripts)];
  const secretNames = names.filter((name) => variables.note(name, known(name)));
  const name = unmarkVariables(
    fill(flow.name, (variable) => (secretNames.includes(variable) ? undefined : known(variable))),
  );
  const request = {
    kind: 'flow' as const,
    title: name,
    planner: null,
    variables,
    expectCrash: flow.expectCrash,
  };
  const result = await withRun(engine, context, request, (within) =>
    playSteps(engine, within, read, options),
  );
  const bare = bareResult(name, serial, result.outcome, result.summary);
  const durationMs = monotonicNow() - started;
  return {
    ...bare,
    ...result,
    file: options.file ?? null,
    startedAt: Math.round(Date.now() - durationMs),
    durationMs,
  };
}
