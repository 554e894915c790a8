import { sight, type Screen } from '@shared/tree/hit-test';
import { nodesWithText } from '@shared/tree/labels';
import type { Nodes } from '@shared/tree/nodes';

/** Whether a person can see the text. */
export function hasText(tree: Nodes, text: string, screen: Screen | null = null): boolean {
  const [node] = nodesWithText(tree, text, screen);
  return node !== undefined && sight(tree, node, screen).state !== 'covered';
}
