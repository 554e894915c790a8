import type { Difference, TreeDifferences } from './diff';
import { SOURCE_NAMES, type UiNode, type UiTree } from './model';
import { describeNode, hasUsableLabels } from './nodes';
import { describeFallback } from './sources';
import { pageProblems } from './web/pages';

export const NO_LABELS =
  'No node has a usable label, as in a game, a canvas or a map. Tap points, or use a vision model.';

const STATES = ['clickable', 'scrollable', 'checked', 'selected', 'focused', 'password'] as const;

export function formatNode(node: UiNode): string {
  const states = [...STATES.filter((state) => node[state]), ...(node.enabled ? [] : ['disabled'])];
  return [describeNode(node), ...(node.web ? [`<${node.web.tag}>`] : []), ...states].join(' ');
}

export function formatTree(tree: UiTree): string {
  const note = tree.reason ?? (hasUsableLabels(tree) ? '' : NO_LABELS);
  return [
    ...tree.nodes.map((node) => '  '.repeat(node.depth) + formatNode(node)),
    `${tree.status}: ${tree.nodes.length} nodes from ${SOURCE_NAMES[tree.source]}. ${note}`.trim(),
    ...pageProblems(tree),
    ...(tree.fallback ? [describeFallback(tree.fallback)] : []),
  ].join('\n');
}

export function formatDifferences({ same, differences }: TreeDifferences): string {
  return [...differences.map(formatDifference), `${differences.length} differ, ${same} the same.`].join('\n');
}

function formatDifference({ before, after, changes }: Difference): string {
  if (!after) return `- ${before ? describeNode(before) : ''}`;
  const fields = changes.map(
    (change) => `\n    ${change.field}: ${JSON.stringify(change.before)} → ${JSON.stringify(change.after)}`,
  );
  return `${before ? '~' : '+'} ${describeNode(after)}${fields.join('')}`;
}
