import { type ReactNode } from 'react';
import type { Difference, TreeDifferences } from '@shared/tree/diff';
import { Badge, useVirtualList } from '../ui';
import { NodeName } from './NodeName';
import { hover, select, showInspectorView, useInspector } from './store';

const LINE_HEIGHT = 20;

interface DifferenceListProps {
  result: TreeDifferences;
  /** What to call a node that only the first tree has, only the second has, and that differs. */
  names: [string, string, string];
}

/** Pointing at a row outlines both places on the stage. */
export function DifferenceList({ result: { same, differences }, names }: DifferenceListProps): ReactNode {
  const [scroller, list] = useVirtualList(differences.length, 2 * LINE_HEIGHT);
  const show = ({ before, after }: Difference): void => hover(after, before?.bounds ?? null);
  const open = ({ after }: Difference): void => {
    if (!after || useInspector.getState().tree?.nodes[after.index] !== after) return;
    hover(null);
    select(after);
    showInspectorView('tree');
  };
  return (
    <>
      <output className="difference-count muted">
        {differences.length === 0 ? 'No differences' : `${differences.length} differ`}, {same} the same
      </output>
      <div ref={scroller} className="differences scroll" onPointerLeave={() => hover(null)}>
        <ul className="virtual-list" aria-label="Differences" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const difference = differences[index];
            const node = difference?.after ?? difference?.before;
            if (!difference || !node) return null;
            const kind = difference.after ? (difference.before ? 2 : 1) : 0;
            return (
              <li key={index} ref={list.measureElement} data-index={index} style={{ top: start }}>
                <button
                  type="button"
                  className="wide-button"
                  onPointerEnter={() => show(difference)}
                  onFocus={() => show(difference)}
                  onBlur={() => hover(null)}
                  onClick={() => open(difference)}
                >
                  <span className="row">
                    <Badge tone={(['danger', 'success', 'warning'] as const)[kind]}>{names[kind]}</Badge>
                    <NodeName node={node} />
                  </span>
                  {difference.changes.map(({ field, before, after }) => (
                    <span key={field} className="change mono">
                      <span className="muted">{field}</span> <del>{before || '(none)'}</del> →{' '}
                      <ins>{after || '(none)'}</ins>
                    </span>
                  ))}
                </button>
              </li>
            );
          })}
        </ul>
      </div>
    </>
  );
}
