import { z } from 'zod';
import type { ErrorInfo } from '../errors';
import type { Incident, RunOutcome } from '../events';
import { countOf, formatDuration, statusLabels } from '../runs/timeline';
import type { CheckResult } from '../steps';
import { agentOptions, describeAgentRun, type AgentRunResult } from './agent';
import { defineCommand } from './spec';

export const maxFlowBytes = 2 ** 20;

export interface FlowProblem {
  line: number;
  message: string;
  /** Nothing is wrong but that it has no steps yet. */
  isEmpty?: true;
}

export interface FlowOutline {
  name: string;
  format: 'tapscope' | 'maestro' | 'midscene' | 'preset' | null;
  tags: string[];
  steps: Array<{ line: number; label: string }>;
  /** `set` tells whether the environment or the flow's own default gives it a value. */
  variables: Array<{ name: string; secret: boolean; set: boolean }>;
  problems: FlowProblem[];
  warnings: string[];
}

export interface FlowStepReport {
  /** Of the flow's own file: for a step of a sub-flow, the line that calls it. */
  line: number;
  label: string;
  status: 'done' | 'failed' | 'skipped' | 'stopped';
  /** The step of the run's timeline, when it came to one. */
  stepId: string | null;
}

export interface FlowResult {
  name: string;
  file: string | null;
  serial: string;
  outcome: RunOutcome;
  summary: string;
  error: ErrorInfo | null;
  /** Null when the flow could not begin, as with an absent device. */
  runId: string | null;
  folder: string | null;
  /** In epoch milliseconds. */
  startedAt: number;
  durationMs: number;
  steps: FlowStepReport[];
  /** What the steps read, by the names that the flow gave. */
  values: Record<string, unknown>;
  warnings: string[];
  incidents: Incident[];
  logError: string | null;
  /** The tries that failed before this one, under `--retries`. */
  earlier: Array<Pick<FlowResult, 'summary' | 'error' | 'runId' | 'serial'>>;
  /** It failed, and then did not. */
  flaky: boolean;
}

/** The details of the error that ended a flow, for its report. */
export interface FailureDetails extends Pick<CheckResult, 'found' | 'pictures'> {
  stepId?: string | null;
  expected?: string;
}

export interface Reports {
  junit: string | null;
  report: string | null;
}

export interface BatchResult extends Reports {
  outcome: RunOutcome;
  summary: string;
  /** The first run that did not pass, or else the last. */
  folder: string | null;
  runs: FlowResult[];
}

export const isBad = ({ outcome }: { outcome: RunOutcome }): boolean =>
  outcome === 'failed' || outcome === 'stopped';

function describeFlow(run: FlowResult): string {
  const details = [
    [run.summary, isBad(run) && run.error?.cure].filter(Boolean).join(' '),
    ...run.earlier.map(({ summary }, index) => `Try ${index + 1} failed: ${summary}`),
    ...run.warnings.map((warning) => `Warning: ${warning}`),
    run.incidents.length > 0 && `${countOf(run.incidents.length, 'incident')}: ${run.incidents[0]?.summary}`,
    ...Object.entries(run.values).map(([name, value]) => `${name}: ${JSON.stringify(value)}`),
    run.logError,
    run.folder && `Run: ${run.folder}`,
  ];
  const head = `${statusLabels[run.outcome]}${run.flaky ? ', flaky' : ''}: ${run.name} on ${run.serial} (${formatDuration(run.durationMs)})`;
  return [head, ...details.filter(Boolean)].join('\n  ');
}

function describeRun(result: BatchResult | (AgentRunResult & Reports)): string {
  return [
    ...('runs' in result ? [...result.runs.map(describeFlow), result.summary] : [describeAgentRun(result)]),
    ...(result.junit ? [`JUnit: ${result.junit}`] : []),
    ...(result.report ? [`Report: ${result.report}`] : []),
  ].join('\n');
}

const word = z.string().min(1);
const env = z
  .array(z.string().regex(/^[^=]+=/, 'Write it as NAME=VALUE'))
  .default([])
  .describe('A variable, as NAME=VALUE');
const config = word.optional().describe("A Maestro workspace's configuration; by default its config.yaml");

export const run = defineCommand<BatchResult | (AgentRunResult & Reports)>()('run', {
  description: 'Carry out a prompt or run flows, on one device or several at once',
  args: {
    what: z.array(word).default([]).describe('A prompt in quotes, or flow files and folders'),
    prompt: z.string().optional().describe('A prompt that could be mistaken for a path'),
    devices: z.array(word).default([]).describe('The prompt, or every flow, runs on each of these'),
    share: z.boolean().optional().describe('Run each flow once, on whichever device is free'),
    tag: z.array(word).default([]).describe('Only flows with one of these tags'),
    excludeTag: z.array(word).default([]).describe('No flows with one of these tags'),
    env,
    config,
    retries: z.int().min(0).max(10).default(0).describe('Run a failed flow again, up to this many times'),
    acceptPictures: z
      .boolean()
      .optional()
      .describe('Store what the screen shows as the pictures to compare with'),
    shard: z
      .string()
      .regex(/^[1-9]\d*\/[1-9]\d*$/, 'Write it as i/n, such as 1/3')
      .optional()
      .describe('Run part i of n of the flows, written i/n'),
    junit: word.optional().describe("The JUnit XML file; by default in the run's folder"),
    report: word.optional().describe("The HTML report; by default in the run's folder"),
    actions: word.optional().describe('Of a JSON preset: the actions to run, with commas between'),
    ...agentOptions,
  },
  risk: 'host',
  cli: { positionals: ['what'], short: { env: 'e' }, text: describeRun, failed: isBad, lasting: true },
});

const idle = 'Accepted, and changes nothing';
const idleSwitch = z.boolean().optional().describe(idle);
const idleText = z.string().optional().describe(idle);
const shards = z.int().min(1).optional();

/** https://github.com/mobile-dev-inc/Maestro/blob/487407f/maestro-cli/src/main/java/maestro/cli/command/TestCommand.kt */
export const maestroTest = defineCommand<BatchResult>()('test', {
  description: 'Run flows with the flags and the JUnit names of `maestro test`',
  args: {
    what: z.array(word).min(1).describe('Flow files and folders'),
    devices: z.array(word).default([]),
    env,
    config,
    includeTags: z.array(z.string()).default([]).describe('Only flows with one of these tags: a,b'),
    excludeTags: z.array(z.string()).default([]).describe('No flows with one of these tags: a,b'),
    format: z
      .string()
      .regex(/^(junit|html|html[-_]detailed|noop)$/i, 'Give junit, html, html-detailed or noop')
      .optional()
      .describe('The report to write: junit, html, html-detailed or noop'),
    output: word.optional().describe('Its file; by default report.xml or report.html'),
    testSuiteName: word.default('Test Suite').describe('The name of the suite in JUnit'),
    testOutputDir: word.optional().describe('The folder for screenshots, recordings and the HTML report'),
    debugOutput: word.optional().describe('The same, unless the workspace names one'),
    shardSplit: shards.describe('Share the flows among this many devices'),
    shards: shards.describe('The same as --shard-split'),
    shardAll: shards.describe('Run every flow on this many devices'),
    platform: z
      .string()
      .regex(/^android$/i, 'Tapscope drives Android only')
      .optional()
      .describe('android'),
    continuous: z.boolean().optional().describe('Not offered: the Flows pane runs a flow as you edit it'),
    ...{ flattenDebugOutput: idleSwitch, reinstallDriver: idleSwitch, analyze: idleSwitch },
    ...{ ansi: idleSwitch, color: idleSwitch, verbose: idleSwitch, headless: idleSwitch },
    ...{ screenSize: idleText, apiUrl: idleText, apiKey: idleText },
    ...{ driverHostPort: idleText, appleTeamId: idleText },
  },
  risk: 'host',
  cli: {
    positionals: ['what'],
    short: { env: 'e', shards: 's', platform: 'p' },
    text: describeRun,
    failed: isBad,
    lasting: true,
  },
});

export const checkFlows = defineCommand<Array<FlowOutline & { file: string }>>()('flows.check', {
  description: 'Read flows without running them, and name what is wrong with its line',
  args: { paths: z.array(word).min(1).describe('Flow files and folders') },
  risk: 'read',
  cli: {
    positionals: ['paths'],
    failed: (flows) => flows.some(({ problems }) => problems.length > 0),
    text: (flows) =>
      flows
        .flatMap(({ file, problems, steps, warnings }) => [
          ...problems.map(({ line, message }) => `${file}:${line}: ${message}`),
          ...(problems.length > 0 ? [] : [`${file}: ${countOf(steps.length, 'step')}`]),
          ...warnings.map((warning) => `  Warning: ${warning}`),
        ])
        .join('\n'),
  },
});

export const exportFormat = z.enum(['maestro', 'webdriverio']).describe('The tool to write for');
export type ExportFormat = z.infer<typeof exportFormat>;

export interface Exported {
  text: string;
  /** Where the other tool will behave differently. */
  warnings: string[];
}

const out = word.optional().describe('The file to write; by default it is printed');
const fileOrText = ({ file, text }: { file: string | null; text: string }): string => file ?? text.trimEnd();

export const exportFlow = defineCommand<Exported & { file: string | null }>()('flows.export', {
  description: 'Write a flow as Maestro YAML or as a WebdriverIO test',
  args: {
    file: word.describe('The flow'),
    to: exportFormat,
    out,
  },
  risk: 'host',
  cli: { positionals: ['file'], text: fileOrText },
});

export const flowFromRun = defineCommand<{ text: string; file: string | null }>()('flows.from-run', {
  description: 'Make a flow that repeats a passed run with no model',
  args: {
    runId: z.string().describe('The id of a run, as `runs list` shows it'),
    out,
  },
  risk: 'host',
  cli: { positionals: ['runId'], text: fileOrText },
});

export interface Preset {
  /** The file's name without `.json`. */
  map: string;
  actions: Array<{ name: string; type: string; comment: string }>;
  /** Why the file cannot run. */
  problem: string | null;
}

export const listPresets = defineCommand<{ folder: string; presets: Preset[] }>()('presets.list', {
  description: 'List the JSON action presets in the data folder',
  risk: 'read',
  offeredTo: ['api'],
  cli: {},
});

export const runPreset = defineCommand<FlowResult>()('presets.run', {
  description: 'Run named actions of a JSON preset, in order',
  args: {
    names: z.array(word).min(1).max(1000).describe('The actions to run'),
    map: word.optional().describe('The preset; by default the first that has these actions'),
  },
  risk: 'input',
  offeredTo: ['api'],
  cli: { positionals: ['names'], text: describeFlow, failed: isBad, lasting: true },
});
