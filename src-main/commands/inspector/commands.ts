import type { z } from 'zod';
import { exactScreen } from '@main/device/exact-screen';
import type { Phone } from '@main/device/phone';
import { runJob } from '@main/support/jobs';
import { writeOutput } from '@main/support/write-output';
import * as specs from '@shared/commands/inspector';
import { TapscopeError } from '@shared/errors';
import type { Observation } from '@shared/observation';
import { compareSources } from '@shared/tree/diff';
import { encodeSnapshot } from '@shared/tree/snapshot';
import { implement, onPhone, type Command, type CommandContext, type Services } from '../command';
import { diffJob, findJob, isLargeTree, loadWhole, type GivenTree } from './find';
import { follow } from './follow';
import { openFiles } from './saved-files';
import { readSaved, treeOf } from './saved-trees';

export function createInspectorCommands(services: Services): Command[] {
  const withoutSecrets = (seen: Observation, phone?: Phone): Observation => ({
    ...seen,
    tree: seen.tree && services.vault.hideTree(seen.tree, phone?.secrets.areas),
  });
  return [
    implement(specs.readTree, async (origin, context) => {
      const given = await treeAt(origin, context);
      return (typeof given === 'string' ? await treeOf(readSaved(given, context.signal)) : given).tree;
    }),

    implement(specs.findNodes, async ({ from, source, ...search }, context) => {
      const given = await treeAt({ from, source }, context);
      return runJob(findJob, [given, search], { isLarge: await isLargeTree(given), signal: context.signal });
    }),

    implement(specs.diffTreeFiles, async (paths, context) => {
      const [before, after] = [context.path(paths.before), await treeAt({ from: paths.after }, context)];
      const isLarge = (await isLargeTree(before)) || (await isLargeTree(after));
      return runJob(diffJob, [before, after], { isLarge, signal: context.signal });
    }),

    onPhone(specs.compareTreeSources, async (phone, { first, second }, context) => {
      const one = await loadWhole(await treeAt({ source: first }, context));
      const other = await loadWhole(await treeAt({ source: second }, context));
      const screenChanged = phone.screen.changedSince(one.capturedAt);
      return { ...compareSources(one, other), screenChanged };
    }),

    onPhone(specs.takeSnapshot, async (phone, { out }, context) => {
      const { observation, hasMoved } = await exactScreen(phone, context.signal);
      const saved = await save(withoutSecrets(observation, phone), context.path(out));
      if (hasMoved) saved.warnings.push('The screen changed meanwhile, so the tree may not fit the picture.');
      return saved;
    }),

    implement(specs.saveSnapshot, ({ out, observation }, context) =>
      save(withoutSecrets(observation), context.path(out)),
    ),
    implement(specs.openSnapshot, ({ paths }, context) => openFiles(paths, context)),
    onPhone(specs.followTree, (phone, { fresh }, { signal }) => follow(services, phone, fresh, signal)),
  ];
}

type Origin = z.output<typeof specs.readTree.args>;

async function treeAt({ from, source }: Origin, context: CommandContext): Promise<GivenTree> {
  if (from !== undefined && source !== undefined) {
    throw new TapscopeError('usage', 'A saved tree has no source to choose.', {
      cure: 'Give --from or --source, not both.',
    });
  }
  if (from !== undefined) return context.path(from);
  const phone = await context.phone();
  const tree = await phone.trees.read({ source, signal: context.signal });
  return { tree, geometry: tree.status === 'failed' ? null : await phone.geometry() };
}

async function save(observation: Observation, path: string): Promise<specs.SavedSnapshot> {
  await writeOutput(path, encodeSnapshot(observation));
  const { tree, picture } = observation;
  const warnings = [
    ...(tree?.reason ? [`The tree is saved as ${tree.status}. ${tree.reason}`] : []),
    ...(picture?.blank ? [`The picture is blank (${picture.blank.cause}).`] : []),
  ];
  return { path, nodes: tree?.nodes.length ?? 0, warnings };
}
