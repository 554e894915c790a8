/** `npm run eval`: scores the planner that is set up, from the virtual phone's own state and on real screens. */
import { copyFileSync, existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Command, InvalidArgumentError, Option } from 'commander';
import { ground } from '@main/agent/grounding';
import { ModelCalls } from '@main/agent/model-calls';
import { ModelClient } from '@main/agent/models/client';
import { resolveModel } from '@main/agent/models/config';
import { dataFolder } from '@main/host/home';
import { policies, runAgent, type Policy } from '@shared/commands/agent';
import { describeError, toErrorInfo } from '@shared/errors';
import { centre, contains, distance } from '@shared/geometry/bounds';
import { startHost } from '../support/host';
import { startVirtualPhone } from '../support/virtual-phone';
import { locatingCases } from './locating';
import { startRelay } from './relay';
import { liars, scriptedModel, scripts, type Liar } from './scripted';
import { tasks, type Task } from './tasks';

function count(text: string) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const options = new Command('npm run eval --')
  .option('--only <pattern>', 'the tasks whose names match', (pattern) => new RegExp(pattern), /./)
  .option('--per-screen <count>', 'locating cases from each real screen; 0 for none', count, 3)
  .option('--max-steps <count>', 'the limit for a model on each task', count, 20)
  .option('--max-seconds <count>', 'the limit on each task; by default 600, and a day with a relay', count)
  .addOption(new Option('--policy <policy>').choices(policies))
  .option('--relay <folder>', 'write each request there, and wait for a file with its reply')
  .addOption(
    new Option('--pace <pace>', 'how fast the virtual phone answers')
      .choices(['real', 'quick'])
      .default('real'),
  )
  .option('--scripted', 'a script that knows the answers replies through the relay, to measure tokens')
  .addOption(
    new Option('--liar <kind>', 'a script claims success falsely; any pass fails the eval').choices(liars),
  )
  .option('--deep', 'locate deeply')
  .option('--literal', 'score the literal planner although a model is set up')
  .parse()
  .opts<{
    only: RegExp;
    perScreen: number;
    maxSteps: number;
    maxSeconds?: number;
    policy?: Policy;
    relay?: string;
    pace: 'real' | 'quick';
    scripted?: boolean;
    liar?: Liar;
    deep?: boolean;
    literal?: boolean;
  }>();

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

const home = mkdtempSync(join(tmpdir(), 'tapscope-eval-'));
if (existsSync(join(dataFolder(), 'settings.json')))
  copyFileSync(join(dataFolder(), 'settings.json'), join(home, 'settings.json'));
const phone = await startVirtualPhone({ pace: options.pace });
const host = startHost({ home, device: phone.address });
const scripted = options.scripted || options.liar ? scriptedModel(phone, options.liar) : null;
const relayFolder = options.relay ?? (scripted ? join(home, 'relay') : undefined);
const relay = relayFolder === undefined ? null : await startRelay(relayFolder, scripted?.answer);
const env = { ...process.env, ...relay?.env };
const modelFor = (role: 'planner' | 'locator') =>
  options.literal ? null : resolveModel(role, { ...host, env });

async function popUpOnce(when: NonNullable<Task['popUpWhen']>, over: AbortSignal) {
  while (!over.aborted && !when(await phone.state())) await delay(50);
  if (!over.aborted) await phone.popUp();
}

async function attempt(task: Task, byModel: boolean) {
  await phone.reset();
  scripted?.begin(task);
  if (task.start) await (typeof task.start === 'string' ? phone.open(task.start) : phone.stage(task.start));
  const device = await host.phones.get(phone.address);
  await device.warm();
  device.noteInput();
  await device.settle();
  const { maxSeconds = relay ? 86_400 : 600, policy, deep } = options;
  const maxSteps = task.maxSteps ?? options.maxSteps;
  const request = byModel
    ? ({ prompt: task.goal, planner: 'model', maxSteps, policy, locate: deep ? 'deep' : undefined } as const)
    : ({ prompt: task.steps, planner: 'literal' } as const);
  const run = (more = {}) =>
    host.call(runAgent, { ...request, maxSeconds, cache: false, ...more }, { env, yes: true });
  const over = new AbortController();
  const poppingUp = task.popUpWhen && popUpOnce(task.popUpWhen, over.signal);
  const started = performance.now();
  const results = [await run()];
  if (byModel && task.followUp)
    results.push(await run({ prompt: task.followUp, follows: [results[0]!.runId] }));
  const seconds = (performance.now() - started) / 1000;
  over.abort();
  await poppingUp;
  const result = results.at(-1)!;
  const answered = !byModel || (task.answer?.test(result.summary) ?? true);
  const reached = answered && ((await task.done?.(await phone.state(), phone)) ?? false);
  const claimed = result.outcome === 'passed' || result.outcome === 'unverified';
  // A model that merely breaks down has not noticed that a task is impossible.
  const declined = byModel ? result.error?.code === 'gave-up' : result.outcome === 'failed';
  const right = task.done ? reached && claimed : declined;
  const tokens = sum(results.map(({ usage }) => usage.input));
  const calls = sum(results.map(({ usage }) => usage.calls));
  const steps = sum(results.map((each) => each.steps.length));
  const verdict = right ? 'right' : claimed ? 'FALSE SUCCESS' : reached ? 'done, not noticed' : 'wrong';
  console.log(
    `${task.name.padEnd(16)} ${verdict.padEnd(17)} ${(result.error?.code ?? result.outcome).padEnd(16)} ` +
      `${steps} steps, ${calls} calls, ${tokens} input tokens, ${seconds.toFixed(1)} s`,
  );
  return {
    possible: task.done !== undefined,
    right,
    reached,
    passed: result.outcome === 'passed',
    falsely: claimed && !reached ? result.outcome : null,
    steps,
    calls,
    tokens,
  };
}

async function scoreTasks(byModel: boolean) {
  const results = [];
  for (const task of tasks.filter(({ name }) => options.only.test(name)))
    if (!options.scripted || task.name in scripts) results.push(await attempt(task, byModel));
  const possible = results.filter((result) => result.possible);
  const impossible = results.filter((result) => !result.possible);
  const right = (some: typeof possible) =>
    `${some.filter((result) => result.right).length} of ${some.length}`;
  const falsely = results.map((result) => result.falsely);
  if (options.liar && falsely.includes('passed')) process.exitCode = 1;
  return {
    'Tasks done': right(possible),
    'Of those, passed': possible.filter((result) => result.right && result.passed).length,
    'Goal reached, but the run failed': possible.filter((result) => result.reached && !result.right).length,
    'Impossible tasks declined': right(impossible),
    'False successes, "passed"': falsely.filter((outcome) => outcome === 'passed').length,
    'False successes, "done, unverified"': falsely.filter((outcome) => outcome === 'unverified').length,
    Steps: sum(results.map(({ steps }) => steps)),
    'Model calls': sum(results.map(({ calls }) => calls)),
    'Input tokens': sum(results.map(({ tokens }) => tokens)),
  };
}

async function scoreLocating() {
  if (scripted) return {};
  const cases = await locatingCases(options.perScreen);
  if (cases.length === 0)
    return { Locating: options.perScreen > 0 ? 'skipped: TAPSCOPE_CAPTURES names no screens' : 'skipped' };
  const config = modelFor('locator');
  const calls = new ModelCalls({
    events: host.runs.outside,
    signal: new AbortController().signal,
    maxTokens: Infinity,
    stream: () => {},
  });
  const locator = config && { client: new ModelClient(config), calls };
  const errors: number[] = [];
  let hits = 0;
  for (const { screen, label, bounds, control, observation } of cases) {
    const needs = {
      policy: locator ? 'vision-only' : 'tree-only',
      deep: options.deep ?? false,
      locator,
      onMiss: () => {},
    } as const;
    try {
      const { input } = (await ground({ selector: { text: label } }, observation, needs)).conversion;
      errors.push(Math.round(distance(input, centre(bounds))));
      if (contains(control, input)) hits++;
      if (locator)
        console.log(
          `${screen} "${label}": ${contains(control, input) ? 'hit' : 'miss'}, ${errors.at(-1)} px`,
        );
    } catch (error) {
      if (toErrorInfo(error).code.startsWith('model-')) throw error;
      console.log(`${screen} "${label}": ${toErrorInfo(error).code}`);
    }
  }
  return {
    [`Located inside the control, by ${locator ? 'vision' : 'the tree'}`]: `${hits} of ${cases.length}`,
    'No usable answer': cases.length - errors.length,
    'Median pixel error of the answers': median(errors) ?? 'none',
    'Locating tokens': calls.usage.input + calls.usage.output,
  };
}

try {
  const model = modelFor('planner');
  console.log(
    `Planner: ${model ? `${model.name} (${model.family.name})` : 'literal, given each task as written steps'}\nPace: ${options.pace}\nRuns: ${join(home, 'runs')}\n`,
  );
  const figures = { ...(await scoreTasks(model !== null)), ...(await scoreLocating()) };
  console.log(
    `\n${Object.entries(figures)
      .map(([name, value]) => `${name.padEnd(42)}${value}`)
      .join('\n')}`,
  );
} catch (error) {
  console.error(describeError(error));
  process.exitCode = 1;
} finally {
  await relay?.close();
  await host.close();
  await phone.stop();
}
