/** Searches and compares trees. A saved one is given by its path, so that a thread reads it as well. */
import { isLargeFile, LARGE_NODES } from '@main/support/jobs';
import { auditScreen } from '@shared/accessibility/audit';
import type { findNodes, FoundNodes } from '@shared/commands/inspector';
import { TapscopeError } from '@shared/errors';
import { diffTrees, type TreeDifferences } from '@shared/tree/diff';
import { exportSelectors } from '@shared/tree/export-selectors';
import { readLocator } from '@shared/tree/locators/locator';
import { nearestTo } from '@shared/tree/locators/nearest';
import { SOURCE_NAMES, type UiTree } from '@shared/tree/model';
import { searchTree } from '@shared/tree/search';
import type { z } from 'zod';
import { readSavedJob, treeOf, type LoadedTree } from './saved-trees';

export type GivenTree = string | LoadedTree;
type Search = Omit<z.output<typeof findNodes.args>, 'from' | 'source'>;

export async function isLargeTree(given: GivenTree): Promise<boolean> {
  return typeof given === 'string' ? isLargeFile(given) : given.tree.nodes.length > LARGE_NODES;
}

async function load(given: GivenTree): Promise<LoadedTree> {
  return typeof given === 'string' ? treeOf(readSavedJob.run(given)) : given;
}

function unusable({ status, source, reason }: UiTree, name = SOURCE_NAMES[source]): TapscopeError {
  return new TapscopeError(
    status === 'truncated' ? 'tree-truncated' : 'tree-failed',
    `No whole tree came from ${name}. ${reason}`,
  );
}

/** Nodes missing from a cut tree would be reported as differences. */
export async function loadWhole(given: GivenTree): Promise<UiTree> {
  const { tree } = await load(given);
  if (tree.status !== 'failed' && tree.status !== 'truncated') return tree;
  throw unusable(tree, typeof given === 'string' ? given : undefined);
}

export const findJob = {
  name: 'search a tree',
  async run([given, { query, format, language, flagged, limit }]: [GivenTree, Search]): Promise<FoundNodes> {
    const { tree, geometry } = await load(given);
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
  },
};

export const diffJob = {
  name: 'compare two trees',
  async run([before, after]: [GivenTree, GivenTree]): Promise<TreeDifferences> {
    return diffTrees(await loadWhole(before), await loadWhole(after));
  },
};
