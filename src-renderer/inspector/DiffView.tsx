import { FolderOpen, GitCompareArrows, Pin } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { diffTrees } from '@shared/tree/diff';
import { Button, EmptyState, Notice } from '../ui';
import { DifferenceList } from './DifferenceList';
import { chooseBaseline } from './snapshots';
import { keepBaseline, useInspector } from './store';

export function DiffView(): ReactNode {
  const tree = useInspector((state) => (state.tree?.status === 'failed' ? null : state.tree));
  const baseline = useInspector((state) => state.baseline);
  const result = useMemo(() => tree && baseline && diffTrees(baseline.tree, tree), [tree, baseline]);
  const keep = (): void => {
    if (tree) keepBaseline(`the tree of ${new Date(tree.capturedAt).toLocaleTimeString()}`, tree);
  };
  const actions = (
    <>
      <Button small icon={Pin} disabled={!tree} onClick={keep}>
        Keep this tree
      </Button>
      <Button small icon={FolderOpen} run={chooseBaseline}>
        From a file
      </Button>
    </>
  );
  if (!baseline) {
    return (
      <EmptyState icon={GitCompareArrows} title="See what changes" actions={actions}>
        Keep this tree, then use the phone. Nodes that come, go, move or change are listed here.
      </EmptyState>
    );
  }
  return (
    <>
      <div className="toolbar">
        <span className="grow truncate">Since {baseline.title}</span>
        {actions}
      </div>
      {[tree, baseline.tree].some((each) => each?.status === 'truncated') && (
        <Notice tone="warning">
          One tree is truncated, so a node listed as added or removed may only be missing from it.
        </Notice>
      )}
      {result ? (
        <DifferenceList result={result} names={['removed', 'added', 'changed']} />
      ) : (
        <EmptyState icon={GitCompareArrows} title="No tree to set against it">
          Read the device's tree, or open a snapshot.
        </EmptyState>
      )}
    </>
  );
}
