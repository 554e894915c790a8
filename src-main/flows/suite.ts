/** Which flows of a suite run, in what order and on which device. */
import type { TestCase } from '@main/runs/report/junit';
import { within, type CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { isBad, type FlowResult } from '@shared/commands/flows';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { RunOutcome } from '@shared/events';
import type { FlowFile, Suite } from './files';
import { keepResult } from './last-results';
import { bareResult, playFlow, type PlayOptions } from './runner';
import type { Workspace } from './workspace';

export interface Plan {
  /** Those that tags and shards leave out too, since they decide which names are ambiguous. */
  all: FlowFile[];
  /** The flows of one sequence run in order on one device. Most have one flow. */
  sequences: FlowFile[][];
  devices: Array<string | undefined>;
  share?: boolean;
  retries: number;
  continueOnFailure: boolean;
  options: PlayOptions;
}

/** Part i of n takes every nth item from the ith. */
export function shardOf<Item>(items: Item[], shard = '1/1'): Item[] {
  const [part = 1, parts = 1] = shard.split('/').map(Number);
  if (part > parts)
    throw new TapscopeError('usage', `There is no shard ${part} of ${parts}.`, {
      cure: 'Shards count from 1/n to n/n.',
    });
  return items.filter((_, index) => index % parts === part - 1);
}

/** A flow so broken that its tags are unknown is kept, so that it fails the job. */
export function chooseFlows({ flows, workspace }: Suite, tags: string[], excluded: string[]): FlowFile[] {
  const [wanted = [], unwanted = []] = [
    [...tags, ...workspace.includeTags],
    [...excluded, ...workspace.excludeTags],
  ].map((list) => list.flatMap((each) => each.split(',')).flatMap((tag) => tag.trim() || []));
  const chosen = flows.filter(({ outline }) => {
    const has = (tag: string): boolean => outline.tags.includes(tag);
    const isUnread = outline.problems.length > 0 && outline.tags.length === 0;
    return isUnread || ((wanted.length === 0 || wanted.some(has)) && !unwanted.some(has));
  });
  if (chosen.length > 0) return chosen;
  const known = [...new Set(flows.flatMap(({ outline }) => outline.tags))];
  throw new TapscopeError('usage', 'The tags leave no flow to run.', {
    cure: `The flows have these tags: ${known.join(', ') || 'none'}.`,
  });
}

/** As in Maestro, the workspace's order ends at the first name that no flow has. */
export function inOrder(flows: FlowFile[], { executionOrder }: Workspace): FlowFile[][] {
  const order = executionOrder.flowsOrder;
  const named = [...new Set(order)].map((name) => flows.findLast(({ outline }) => outline.name === name));
  const gap = named.indexOf(undefined);
  const first = named.slice(0, gap < 0 ? undefined : gap).filter((flow) => flow !== undefined);
  if (gap === 0 && named.some(Boolean))
    throw new TapscopeError(
      'usage',
      `The workspace's flowsOrder begins with "${order[0]}", and no flow to run has that name.`,
    );
  const others = flows.filter((flow) => !first.includes(flow)).map((flow) => [flow]);
  return first.length > 0 ? [first, ...others] : others;
}

function notRun(
  { outline, file }: FlowFile,
  serial: string | undefined,
  outcome: RunOutcome,
  summary: string,
): FlowResult {
  return { ...bareResult(outline.name, serial ?? 'no device', outcome, summary), file };
}

async function playWithRetries(
  engine: Engine,
  context: CommandContext,
  read: FlowFile,
  plan: Plan,
  lane: number,
): Promise<FlowResult> {
  const { flow, file, outline } = read;
  const serial = plan.devices[lane] ?? flow.device;
  const earlier: FlowResult['earlier'] = [];
  const display = context.display ?? flow.display;
  const there = {
    ...within(context, { device: serial, display }),
    phone: () => engine.phones.get(serial, display),
  };
  const afterStep: PlayOptions['afterStep'] = ({ line, label, status }) =>
    context.progress(`${serial ? `${serial} ` : ''}${outline.name}, line ${line}, ${label}: ${status}`);
  const options = { ...plan.options, file, shardIndex: lane, afterStep };
  for (;;) {
    const result = await playFlow(engine, there, read, options).catch((thrown: unknown): FlowResult => {
      const error = toErrorInfo(thrown);
      return { ...notRun(read, serial, 'failed', error.message), error };
    });
    const { outcome, summary, error, runId } = result;
    const isFinal = outcome !== 'failed' || runId === null || error?.code === 'needs-approval';
    if (isFinal || earlier.length === plan.retries || context.signal.aborted) {
      const last = { ...result, earlier, flaky: earlier.length > 0 && !isBad(result) };
      if (runId !== null) await keepResult(engine, read.path, last);
      return last;
    }
    earlier.push({ summary, error, runId, serial: result.serial });
  }
}

/** Null for an address that the caller did not write and that changes by itself, as wireless debugging's does. */
export function lastingSerial(serial: string, asked: string | undefined): string | null {
  return serial !== asked && /:(?!5555$)\d+$|\._adb-tls-/.test(serial) ? null : serial;
}

function testName({ outline: { name }, file }: FlowFile, result: FlowResult, all: FlowFile[]): string {
  const isTwice = all.filter(({ outline }) => outline.name === name).length > 1;
  return isTwice ? `${result.name} (${file.replaceAll('\\', '/')})` : result.name;
}

/** The results come in the order of the plan, whichever device ended first. After a Stop, the rest are not run. */
export async function playSuite(engine: Engine, context: CommandContext, plan: Plan): Promise<TestCase[]> {
  const { devices, sequences, share } = plan;
  // Devices that share the flows have one queue between them.
  const lanes = (share ? [null] : devices).map(() => ({
    queue: [...sequences],
    done: new Map<FlowFile, FlowResult>(),
  }));
  const absent: string[] = [];

  const work = async (device: string | undefined, lane: number): Promise<void> => {
    const { queue, done } = lanes[share ? 0 : lane] as (typeof lanes)[number];
    let halt: string | null = null;
    while (queue.length > 0) {
      // A device that is gone would fail every flow at once, and leave the others none.
      const trouble =
        share &&
        (await engine.phones.get(device, context.display).then(
          ({ adb }) => (adb.connected ? null : `${device} is disconnected.`),
          (error: unknown) => toErrorInfo(error).message,
        ));
      if (trouble) return void absent.push(trouble);
      let broken: string | null = null;
      for (const read of queue.shift() ?? []) {
        if (context.signal.aborted) halt = 'Stopped before it began.';
        const reason: string | null = halt ?? broken;
        const result: FlowResult = reason
          ? notRun(read, device ?? read.flow.device, 'stopped', reason)
          : await playWithRetries(engine, context, read, plan, lane);
        done.set(read, result);
        if (!reason && result.outcome === 'stopped') halt = 'Stopped before it began.';
        if (result.outcome === 'failed' && !plan.continueOnFailure)
          broken = `Not run, because ${result.name} failed before it.`;
      }
    }
  };
  await Promise.all(devices.map(work));
  for (const trouble of absent) context.progress(`Warning: a device took no further flows. ${trouble}`);

  return lanes.flatMap(({ done }, lane) =>
    sequences.flat().map((read) => {
      const result =
        done.get(read) ?? notRun(read, undefined, 'failed', `No device was left. ${absent.join(' ')}`);
      const serial = share ? null : lastingSerial(result.serial, devices[lane] ?? read.flow.device);
      return {
        suite: serial ?? (lanes.length > 1 ? `flows on device ${lane + 1}` : 'flows'),
        name: testName(read, result, plan.all),
        result,
        flow: read.flow,
      };
    }),
  );
}
