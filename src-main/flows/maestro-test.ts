/** `maestro test`, as a run of ours. */
import { join } from 'node:path';
import type { z } from 'zod';
import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { listDevices } from '@shared/commands/devices';
import type { BatchResult, maestroTest } from '@shared/commands/flows';
import { TapscopeError } from '@shared/errors';
import { runFlows } from './batch';

/** As in Maestro, the first so many of those that are named, or else of those that are connected. */
async function chooseDevices(context: CommandContext, given: string[], count?: number): Promise<string[]> {
  const named = [...new Set(given.flatMap((list) => list.split(',')).map((serial) => serial.trim()))];
  if (count === undefined) return named.slice(0, 1);
  const listed = named.length > 0 ? [] : (await context.call(listDevices, {})).devices;
  const all = [...named, ...listed.flatMap(({ serial, state }) => (state === 'ready' ? serial : []))];
  if (all.length >= count) return all.slice(0, count);
  throw new TapscopeError('usage', `${count} shards need as many devices, and there are ${all.length}.`, {
    cure: 'Connect more, or name them: --device A,B.',
  });
}

export async function runAsMaestro(
  engine: Engine,
  context: CommandContext,
  args: z.output<typeof maestroTest.args>,
): Promise<BatchResult> {
  const { what, env, config, output, shardAll, testOutputDir, debugOutput, testSuiteName } = args;
  const split = args.shards ?? args.shardSplit;
  if (split && shardAll) throw new TapscopeError('usage', 'Give either --shard-split or --shard-all.');
  if (args.continuous)
    throw new TapscopeError('usage', '--continuous is not offered.', {
      cure: 'Leave it out, or open the flow in the Flows pane.',
    });
  if (args.analyze)
    context.progress("Warning: --analyze is a service of Maestro's cloud, and is passed over.");
  const format = args.format?.toLowerCase();
  const folder = testOutputDir ?? debugOutput;
  return runFlows(engine, context, {
    ...{ what, env, config, testOutputDir, debugOutput, testSuiteName, retries: 0 },
    devices: await chooseDevices(context, args.devices, split ?? shardAll),
    share: split !== undefined,
    tag: args.includeTags,
    excludeTag: args.excludeTags,
    junit: format === 'junit' ? (output ?? 'report.xml') : undefined,
    report: format?.startsWith('html') ? (output ?? 'report.html') : folder && join(folder, 'report.html'),
  });
}
