import { ChevronDown, ChevronRight } from 'lucide-react';
import { memo, useEffect, useMemo, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import { clamp } from '@shared/geometry/bounds';
import type { UiNode, UiTree } from '@shared/tree/model';
import { isShown, parentOf } from '@shared/tree/nodes';
import { Badge, useVirtualList } from '../ui';
import { useNodeMenu } from './node-menu';
import { NodeName } from './NodeName';
import type { Rows } from './rows';
import { hover, select, setCollapsed, useInspector } from './store';

const ROW_HEIGHT = 22;
const PAGE = 10;
/** The list follows the pointer on the stage only once it rests. */
const HOVER_SCROLL_MS = 150;

interface RowProps {
  node: UiNode;
  top: number;
  indent: number;
  /** Undefined for a row without children. */
  expanded: boolean | undefined;
}

const Row = memo(function Row({ node, top, indent, expanded }: RowProps): ReactNode {
  const selected = useInspector((state) => state.selected === node);
  const hovered = useInspector((state) => state.hovered === node);
  const Chevron = expanded ? ChevronDown : ChevronRight;
  return (
    <div
      id={`node-${node.index}`}
      className="row node-row"
      role="treeitem"
      aria-level={node.depth + 1}
      aria-selected={selected}
      aria-expanded={expanded}
      data-node={node.index}
      data-hovered={hovered}
      data-shown={isShown(node)}
      style={{ top, height: ROW_HEIGHT, paddingLeft: 4 + indent }}
    >
      <span className="row muted twisty">{expanded !== undefined && <Chevron size={12} aria-hidden />}</span>
      <NodeName node={node} />
      {node.focused && <Badge tone="accent">focused</Badge>}
    </div>
  );
});

export function NodeTree({ tree, rows: { nodes, flat } }: { tree: UiTree; rows: Rows }): ReactNode {
  const selected = useInspector((state) => state.selected);
  const showMenu = useNodeMenu();
  const collapsed = useInspector((state) => state.collapsed);
  const [scroller, list] = useVirtualList(nodes.length, ROW_HEIGHT, {
    overscan: 6,
    scrollPaddingStart: ROW_HEIGHT,
    scrollPaddingEnd: ROW_HEIGHT,
  });
  // Real trees are thirty levels deep, and their labels are at the bottom.
  const step = useMemo(
    () => Math.min(12, 190 / tree.nodes.reduce((most, node) => Math.max(most, node.depth), 1)),
    [tree],
  );
  const expanded = (node: UiNode): boolean | undefined =>
    flat || tree.nodes[node.index + 1]?.parent !== node.index ? undefined : !collapsed.has(node.index);
  const position = useMemo(() => (selected ? nodes.indexOf(selected) : -1), [nodes, selected]);

  useEffect(() => {
    if (position < 0) return undefined;
    // After the details have taken their share of the pane.
    const frame = requestAnimationFrame(() => requestAnimationFrame(() => list.scrollToIndex(position)));
    return () => cancelAnimationFrame(frame);
  }, [list, position]);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const unsubscribe = useInspector.subscribe(({ hovered }, before) => {
      if (hovered === before.hovered) return;
      clearTimeout(timer);
      if (scroller.current?.matches(':hover')) return;
      timer = setTimeout(() => {
        const target = hovered ?? useInspector.getState().selected;
        if (target && nodes.includes(target)) list.scrollToIndex(nodes.indexOf(target));
      }, HOVER_SCROLL_MS);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [list, nodes, scroller]);

  const nodeAt = ({ target }: MouseEvent): UiNode | null =>
    tree.nodes[Number((target as Element).closest<HTMLElement>('[data-node]')?.dataset.node)] ?? null;

  const onClick = (event: MouseEvent): void => {
    const node = nodeAt(event);
    if (!node) return;
    select(node);
    const open = expanded(node);
    if (open !== undefined && (event.detail === 2 || (event.target as Element).closest('.twisty')))
      setCollapsed(node, open);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const go = (to: number): void => select(nodes[clamp(to, 0, nodes.length - 1)] ?? null);
    const open = selected ? expanded(selected) : undefined;
    const moves: Record<string, () => void> = {
      ArrowDown: () => go(position + 1),
      ArrowUp: () => go(position - 1),
      PageDown: () => go(position + PAGE),
      PageUp: () => go(position - PAGE),
      Home: () => go(0),
      End: () => go(nodes.length),
      Escape: () => select(null),
      ArrowRight() {
        if (selected && open === false) setCollapsed(selected, false);
        else if (open) go(position + 1);
      },
      ArrowLeft() {
        if (selected && open) setCollapsed(selected, true);
        else if (selected && !flat) select(parentOf(tree, selected) ?? selected);
      },
    };
    const move = moves[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move();
  };

  return (
    <div
      ref={scroller}
      className="node-tree scroll"
      role="tree"
      aria-label="Nodes"
      aria-activedescendant={position >= 0 ? `node-${selected?.index}` : undefined}
      tabIndex={0}
      onClick={onClick}
      onContextMenu={(event) => showMenu(event, nodeAt(event) ?? selected)}
      onKeyDown={onKeyDown}
      onPointerMove={(event) => hover(nodeAt(event))}
      onPointerLeave={() => hover(null)}
    >
      <div className="virtual-list" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const node = nodes[index];
          return (
            node && (
              <Row
                key={node.index}
                node={node}
                top={start}
                indent={flat ? 0 : node.depth * step}
                expanded={expanded(node)}
              />
            )
          );
        })}
      </div>
    </div>
  );
}
