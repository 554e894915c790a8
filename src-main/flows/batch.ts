import { join } from 'node:path';
import type { z } from 'zod';
import { htmlReport } from '@main/runs/report/html-report';
import { junitReport, type TestCase } from '@main/runs/report/junit';
import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { endingOf } from '@main/steps/run-scope';
import { replaceFile } from '@main/support/write-output';
import { agentOptions, runAgent, type AgentRunResult } from '@shared/commands/agent';
import {
  isBad,
  type BatchResult,
  type FlowProblem,
  type FlowResult,
  type Reports,
  type run,
} from '@shared/commands/flows';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { RunOutcome } from '@shared/events';
import { statusLabels } from '@shared/runs/timeline';
import { isPath, loadSuite, parseVariables, type FlowFile } from './files';
import { refuseProblems } from './format/read-flow';
import { vocabularyOf } from './format/vocabulary';
import { chooseActions } from './presets';
import type { AgentOptions } from './prompts';
import { bareResult } from './runner';
import { chooseFlows, inOrder, lastingSerial, playSuite, shardOf } from './suite';

type RunArgs = z.output<typeof run.args>;

interface SuiteRequest extends RunArgs {
  /** Where screenshots and recordings go. The workspace's folder comes between these two. */
  testOutputDir?: string;
  debugOutput?: string;
  /** Given, the JUnit file has Maestro's names. */
  testSuiteName?: string;
}

const worstFirst: RunOutcome[] = ['failed', 'stopped', 'unverified', 'passed'];

async function writeReports(
  engine: Engine,
  entries: TestCase[],
  args: SuiteRequest,
  context: CommandContext,
  folder: string | null,
): Promise<Reports> {
  const place = (given: string | undefined, name: string): string | null =>
    given ? context.path(given) : folder && join(folder, name);
  const [junit, report] = [place(args.junit, 'junit.xml'), place(args.report, 'report.html')];
  const results = entries.map(({ result }) => result);
  const write = (path: string, text: string): Promise<void> =>
    replaceFile(path, text).catch((cause: unknown) => {
      const outcomes = results.map(({ name, outcome }) => `${name}: ${outcome}`).join(', ');
      throw new TapscopeError(
        'write-failed',
        `${path} cannot be written: ${toErrorInfo(cause).message}. The runs are stored (${outcomes}).`,
        {
          cure: 'Choose another place. `tapscope runs report` writes the HTML report of stored runs.',
          windowCure: 'Choose another place.',
        },
      );
    });
  if (junit) await write(junit, junitReport(entries, args.testSuiteName));
  if (report) {
    const notRun = results.flatMap(({ runId, name, serial, summary }) =>
      runId ? [] : { title: name, serial, reason: summary },
    );
    const earlier = new Map(results.map((each) => [each.runId, each.earlier.map(({ summary }) => summary)]));
    const runIds = results.flatMap(({ runId }) => runId ?? []);
    await write(report, await htmlReport(engine.runs, runIds, notRun, earlier));
  }
  return { junit, report };
}

function summarize(runs: FlowResult[]): Pick<BatchResult, 'outcome' | 'summary'> {
  const tally = worstFirst
    .map((outcome) => ({ outcome, count: runs.filter((each) => each.outcome === outcome).length }))
    .filter(({ count }) => count > 0);
  const flaky = runs.filter((each) => each.flaky).length;
  const counts = tally.map(({ outcome, count }) => `${statusLabels[outcome]}: ${count}.`);
  return {
    outcome: tally[0]?.outcome ?? 'unverified',
    summary: [...counts, ...(flaky > 0 ? [`Flaky: ${flaky}.`] : [])].join(' ') || 'This shard has no flows.',
  };
}

const agentOptionsIn = (args: RunArgs): AgentOptions =>
  Object.fromEntries(Object.entries(args).filter(([key]) => key in agentOptions));

async function playAndReport(
  engine: Engine,
  context: CommandContext,
  args: SuiteRequest,
): Promise<BatchResult> {
  const source = { variables: parseVariables(args.env), config: args.config };
  const suite = await loadSuite(vocabularyOf(engine.table.specs()), context, args.what, source);
  const { workspace } = suite;
  const chosen = chooseFlows(suite, args.tag, args.excludeTag);
  const own = shardOf(inOrder(chosen, workspace), args.shard);
  const problemsOf = (read: FlowFile): FlowProblem[] =>
    read.outline.problems.length === 0 && own.flat().includes(read) ? read.missing : read.outline.problems;
  refuseProblems(chosen.map((read) => ({ file: read.file, problems: problemsOf(read) })));
  const names = args.actions?.split(',').map((name) => name.trim());
  const entries = await playSuite(engine, context, {
    all: suite.flows,
    sequences: names ? own.map((flows) => flows.map((read) => chooseActions(read, names))) : own,
    devices: args.devices.length > 0 ? [...new Set(args.devices)] : [context.device],
    ...{ share: args.share, retries: args.retries },
    continueOnFailure: workspace.executionOrder.continueOnFailure,
    options: {
      agent: agentOptionsIn(args),
      acceptPictures: args.acceptPictures,
      output: args.testOutputDir ?? workspace.testOutputDir ?? args.debugOutput,
    },
  });
  const runs = entries.map(({ result }) => result);
  const begun = runs.filter(({ folder }) => folder !== null);
  const main = begun.find(isBad) ?? begun.at(-1);
  const folder = main?.folder ?? null;
  // A folder whose log could not be written has no room for reports either.
  const reports = await writeReports(engine, entries, args, context, main?.logError ? null : folder);
  return { ...summarize(runs), folder, runs, ...reports };
}

export function runFlows(engine: Engine, context: CommandContext, args: SuiteRequest): Promise<BatchResult> {
  return engine.runs.holding(() => playAndReport(engine, context, args));
}

type PromptEnding = Pick<AgentRunResult, 'outcome' | 'summary' | 'error' | 'runId' | 'folder'>;

/** The prompt itself may hold a password, so its name is the stored run's title. */
async function promptCase(engine: Engine, ending: PromptEnding, device?: string): Promise<TestCase> {
  const { outcome, summary, error, runId, folder } = ending;
  const stored = runId ? (await engine.runs.read(runId)).summary : null;
  const { title = 'Prompt', serial = device ?? 'no device' } = stored ?? {};
  const times = stored && { startedAt: stored.startedAt, durationMs: stored.durationMs ?? 0 };
  const result = { ...bareResult(title, serial, outcome, summary), error, runId, folder, ...times };
  return { suite: lastingSerial(serial, device) ?? 'prompts', name: title, result };
}

type RunResult = BatchResult | (AgentRunResult & Reports);

async function runPrompt(
  engine: Engine,
  context: CommandContext,
  args: RunArgs,
  prompt: string,
): Promise<RunResult> {
  const forFlows = Object.entries({
    ...{ '--shard': args.shard, '--actions': args.actions, '--share': args.share, '--retries': args.retries },
    ...{ '--tag': args.tag.length, '--exclude-tag': args.excludeTag.length, '--env': args.env.length },
    ...{ '--config': args.config, '--accept-pictures': args.acceptPictures },
  }).flatMap(([flag, given]) => (given ? flag : []));
  if (forFlows.length > 0) {
    throw new TapscopeError('usage', `${forFlows.join(', ')}: that is for flows, and this is a prompt.`, {
      cure: 'Put the prompt in a flow, as "- ai: PROMPT".',
    });
  }
  const runOn = (device?: string): Promise<AgentRunResult> =>
    context.call(runAgent, { ...agentOptionsIn(args), prompt }, { device });
  const devices = [...new Set(args.devices)];
  if (devices.length < 2) {
    const device = devices[0] ?? context.device;
    const result = await runOn(device);
    if (!result.runId || !(args.junit ?? args.report)) return { ...result, junit: null, report: null };
    const entry = await promptCase(engine, result, device);
    return { ...result, ...(await writeReports(engine, [entry], args, context, null)) };
  }
  const entries = await Promise.all(
    devices.map(async (device) => {
      const ending = await runOn(device).catch((error: unknown) => ({
        ...endingOf(error, context.signal),
        ...{ runId: null, folder: null },
      }));
      return promptCase(engine, ending as PromptEnding, device);
    }),
  );
  const runs = entries.map(({ result }) => result);
  const folder = (runs.find(isBad) ?? runs.at(-1))?.folder ?? null;
  return { ...summarize(runs), folder, runs, ...(await writeReports(engine, entries, args, context, null)) };
}

export function runFromCommandLine(
  engine: Engine,
  context: CommandContext,
  args: RunArgs,
): Promise<RunResult> {
  const { what, prompt } = args;
  const [first, ...rest] = what;
  const hasPath = what.some((word) => isPath(word, context));
  if (hasPath && prompt === undefined) return runFlows(engine, context, args);
  const only = prompt === undefined ? rest.length === 0 && first : first === undefined && prompt;
  if (only) return engine.runs.holding(() => runPrompt(engine, context, args, only));
  throw new TapscopeError('usage', 'Give one prompt, or flow files and folders.', {
    cure: 'A prompt of several words needs quotes: tapscope run "open Settings".',
  });
}
