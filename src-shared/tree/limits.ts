import { failedTree, type ParsedTree } from './model';

/** Far above real screens, which have a few hundred nodes and are some thirty levels deep. */
export const TREE_LIMITS = { nodes: 20_000, bytes: 32 * 1024 * 1024, depth: 500 } as const;

const CURE = 'Show a smaller screen, or point at the picture instead.';

export const OVER_LIMIT = {
  nodes: `The tree has more than 20,000 nodes, which is the limit. ${CURE}`,
  bytes: `The tree is larger than 32 MB, which is the limit. ${CURE}`,
  depth: `The tree is more than 500 levels deep, which is the limit. ${CURE}`,
} as const;

export function oversizedTree(limit: keyof typeof OVER_LIMIT): ParsedTree {
  return { ...failedTree(OVER_LIMIT[limit]), overLimit: true };
}
