import { useDeferredValue, useMemo } from 'react';
import { readLocator } from '@shared/tree/locators/locator';
import { nearestTo, type NearMiss } from '@shared/tree/locators/nearest';
import type { UiNode } from '@shared/tree/model';
import { subtreeEnd } from '@shared/tree/nodes';
import { searchTree } from '@shared/tree/search';
import { useStage } from '../stage/store';
import { passesFilters, useInspector } from './store';

export interface Rows {
  nodes: UiNode[];
  /** A search or a filter gives a list, not a tree. */
  flat: boolean;
  error: unknown;
  /** For a locator that matches nothing. */
  nearest?: NearMiss[];
}

export function useRows(): Rows {
  const tree = useInspector((state) => state.tree);
  const collapsed = useInspector((state) => state.collapsed);
  const interactiveOnly = useInspector((state) => state.interactiveOnly);
  const query = useDeferredValue(useInspector((each) => each.query.trim()));
  const geometry = useStage((stage) => stage.geometry);
  return useMemo(() => {
    const flat = query !== '' || interactiveOnly;
    const nodes: UiNode[] = [];
    if (!tree) return { nodes, flat, error: null };
    if (flat) {
      try {
        const found = query ? searchTree(tree, query, geometry) : tree.nodes;
        const locator = found.length === 0 ? readLocator(query) : null;
        if (locator) return { nodes, flat, error: null, nearest: nearestTo(tree, locator, geometry) };
        return { nodes: found.filter((node) => passesFilters(node, interactiveOnly)), flat, error: null };
      } catch (error) {
        return { nodes, flat, error };
      }
    }
    for (
      let node = tree.nodes[0];
      node;
      node = tree.nodes[collapsed.has(node.index) ? subtreeEnd(tree, node) : node.index + 1]
    ) {
      nodes.push(node);
    }
    return { nodes, flat, error: null };
  }, [tree, collapsed, interactiveOnly, query, geometry]);
}
