import type { ReactNode } from 'react';
import { hasUsableLabels } from '@shared/tree/nodes';
import { useStage } from '../stage/store';
import { Badge, Spinner, useNow } from '../ui';
import { useInspector, useStale } from './store';

function Age({ since }: { since: number }): ReactNode {
  const seconds = Math.max(0, useNow(1000) - since) / 1000;
  if (seconds >= 120) return `${Math.floor(seconds / 60)} min old`;
  return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s old`;
}

/** The tree's state in the pane's toolbar. */
export function TreeStatus(): ReactNode {
  const tree = useInspector((state) => state.tree);
  const reading = useInspector(({ live }) => live.reading && !live.following);
  const frozen = useStage((stage) => stage.frozen !== null);
  const stale = useStale();
  const readAt = useInspector(({ live }) => live.readAt);
  return (
    <div className="row grow muted" data-testid="tree-status">
      {tree && tree.status !== 'ok' && (
        <Badge tone={tree.status === 'failed' ? 'danger' : 'warning'}>{tree.status}</Badge>
      )}
      {tree?.status === 'ok' && !hasUsableLabels(tree) && <Badge tone="warning">no usable labels</Badge>}
      {tree && stale && <Badge title="The screen has changed since this tree was read">out of date</Badge>}
      {tree && tree.status !== 'failed' && (
        <span className="truncate" title={`Read in ${tree.durationMs} ms`}>
          {stale ? <Age key={readAt} since={readAt} /> : `${tree.nodes.length.toLocaleString('en')} nodes`}
        </span>
      )}
      {reading && !frozen && <Spinner label="Reading the tree" size={12} />}
    </div>
  );
}

/** The same in a few words, under the picture, in the modes that use the tree. */
export function TreeAge(): ReactNode {
  const tree = useInspector((state) => state.tree);
  const frozen = useStage((stage) => stage.frozen !== null);
  const stale = useStale();
  const isUsed = useStage(({ mode }) => mode === 'inspect' || mode === 'measure');
  if (!tree || frozen) return null;
  if (tree.status !== 'ok') return <span className="warning">Tree {tree.status}</span>;
  if (!isUsed) return null;
  return stale ? <span className="warning">Tree out of date</span> : <span>Tree up to date</span>;
}
