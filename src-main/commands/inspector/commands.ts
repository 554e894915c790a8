import { replaceFile } from '@main/support/write-output';
import { auditScreen } from '@shared/accessibility/audit';
import {
  compareTreeSources,
  diffTreeFiles,
  findNodes,
  followTree,
  openSnapshot,
  readTree,
  saveSnapshot,
  takeSnapshot,
  type SavedSnapshot,
} from '@shared/commands/inspector';
import { describeError, TapscopeError } from '@shared/errors';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { compareSources, diffTrees } from '@shared/tree/diff';
import { exportSelectors } from '@shared/tree/export-selectors';
import { readLocator } from '@shared/tree/locators/locator';
import { nearestTo } from '@shared/tree/locators/nearest';
import { SOURCE_NAMES, type PhoneSource, type UiTree } from '@shared/tree/model';
import { searchTree } from '@shared/tree/search';
import { encodeSnapshot } from '@shared/tree/snapshot';
import { implement, type Command, type CommandContext } from '../command';
import type { Services } from '../services';
import { exactScreen } from './exact-screen';
import { follow } from './follow';
import { openFiles, readTreeFile } from './saved-files';

export function createInspectorCommands(services: Services): Command[] {
  return [
    implement(readTree, async (origin, context) => (await load(origin, context)).tree),

    implement(findNodes, async ({ query, format, language, flagged, limit, ...origin }, context) => {
      const { tree, geometry } = await load(origin, context);
      if (tree.status === 'failed') throw unusable(tree);
      const density = geometry?.density ?? null;
      const { findings } = auditScreen(tree, geometry);
      const withFinding = new Set(findings.map(({ node }) => node));
      const matches = searchTree(tree, query, geometry);
      const locator = matches.length === 0 ? readLocator(query) : null;
      const nearest = locator ? nearestTo(tree, locator, geometry) : [];
      const nodes = matches.filter((node) => !flagged || withFinding.has(node.index));
      const found = nodes.slice(0, limit).map((node) => ({
        node,
        selectors: exportSelectors(tree, node, format, geometry, language),
        flags: findings.filter((finding) => finding.node === node.index),
      }));
      const unjudged = flagged && density === null ? 'The density is unknown, so no size was judged.' : null;
      return { status: tree.status, reason: tree.reason ?? unjudged, total: nodes.length, found, nearest };
    }),

    implement(diffTreeFiles, async ({ before, after }, context) =>
      diffTrees(await loadWhole({ from: before }, context), await loadWhole({ from: after }, context)),
    ),

    implement(compareTreeSources, async ({ first, second }, context) => {
      const phone = await context.phone();
      const one = await loadWhole({ source: first }, context);
      const other = await loadWhole({ source: second }, context);
      const screenChanged = phone.screen.changedSince(one.capturedAt);
      return { ...compareSources(one, other), screenChanged };
    }),

    implement(takeSnapshot, async ({ out }, context) => {
      const { observation, hasMoved } = await exactScreen(await context.phone(), context.signal);
      const saved = await save(observation, context.path(out));
      if (hasMoved) saved.warnings.push('The screen changed meanwhile, so the tree may not fit the picture.');
      return saved;
    }),

    implement(saveSnapshot, ({ out, observation }, context) => save(observation, context.path(out))),
    implement(openSnapshot, ({ paths }, context) => openFiles(paths.map((path) => context.path(path)))),
    implement(followTree, async ({ fresh }, context) =>
      follow(services, await context.phone(), fresh, context.signal),
    ),
  ];
}

interface Origin {
  from?: string;
  source?: PhoneSource;
}

async function load(
  { from, source }: Origin,
  context: CommandContext,
): Promise<{ tree: UiTree; geometry: DisplayGeometry | null }> {
  if (from !== undefined && source !== undefined) {
    throw new TapscopeError('usage', 'A saved tree has no source to choose.', {
      cure: 'Give --from or --source, not both.',
    });
  }
  if (from !== undefined) {
    const { tree, opened } = await readTreeFile(context.path(from));
    return { tree, geometry: opened?.geometry ?? null };
  }
  const phone = await context.phone();
  const tree = await phone.trees.read({ source, signal: context.signal });
  return { tree, geometry: tree.status === 'failed' ? null : await phone.geometry() };
}

/** Nodes missing from a cut tree would be reported as differences. */
async function loadWhole(origin: Origin, context: CommandContext): Promise<UiTree> {
  const { tree } = await load(origin, context);
  if (tree.status === 'failed' || tree.status === 'truncated') throw unusable(tree, origin.from);
  return tree;
}

function unusable({ status, source, reason }: UiTree, name = SOURCE_NAMES[source]): TapscopeError {
  return new TapscopeError(
    status === 'truncated' ? 'tree-truncated' : 'tree-failed',
    `No whole tree came from ${name}. ${reason}`,
  );
}

async function save(observation: Observation, path: string): Promise<SavedSnapshot> {
  try {
    await replaceFile(path, encodeSnapshot(observation));
  } catch (cause) {
    throw new TapscopeError('write-failed', `${path} cannot be written (${describeError(cause)}).`, {
      cure: 'Choose another place.',
      cause,
    });
  }
  const { tree, picture } = observation;
  const warnings = [
    ...(tree?.reason ? [`The tree is saved as ${tree.status}. ${tree.reason}`] : []),
    ...(picture?.blank ? [`The picture is blank (${picture.blank.cause}).`] : []),
  ];
  return { path, nodes: tree?.nodes.length ?? 0, warnings };
}
