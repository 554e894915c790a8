import { CircleAlert, Focus, FolderOpen, ListTree, MousePointerClick, SearchX } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { NO_LABELS } from '@shared/tree/format';
import { focusedNode, hasUsableLabels } from '@shared/tree/nodes';
import { pageProblems } from '@shared/tree/web/pages';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { Button, EmptyState, errorInWindow, IconButton, Input, Notice } from '../ui';
import { NearMisses } from './NearMisses';
import { NodeDetails } from './NodeDetails';
import { NodeTree } from './NodeTree';
import { useRows, type Rows } from './rows';
import { chooseSnapshot } from './snapshots';
import { refresh, select, setFollowFocus, setSearch, toggleOption, useInspector, useStale } from './store';

export const SEARCH_FIELD_ID = 'tree-search';

function NoNodes(): ReactNode {
  const tree = useInspector((state) => state.tree);
  const failure = useInspector((state) => state.failure);
  const reading = useInspector(({ live }) => live.reading);
  const frozen = useStage((stage) => stage.frozen !== null);
  const device = useWorkspace((workspace) => workspace.device);
  const open = (
    <Button icon={FolderOpen} run={chooseSnapshot}>
      Open a snapshot
    </Button>
  );
  const again = frozen ? (
    open
  ) : (
    <Button disabled={reading} onClick={refresh}>
      Read again
    </Button>
  );

  if (tree ?? (failure && !frozen)) {
    const title = tree?.status === 'empty' ? 'The tree is empty' : 'The tree could not be read';
    return (
      <EmptyState icon={CircleAlert} title={title} actions={again}>
        {tree ? tree.reason : errorInWindow(failure)}
      </EmptyState>
    );
  }
  if (frozen) {
    return (
      <EmptyState icon={ListTree} title="This picture has no tree" actions={open}>
        Drop its XML on the window to inspect it.
      </EmptyState>
    );
  }
  if (!device) {
    return (
      <EmptyState icon={ListTree} title="Nothing to inspect yet" actions={open}>
        Connect a device, or drop a snapshot, or a picture with its XML.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={ListTree}
      title={reading ? 'Reading the tree' : 'No tree yet'}
      actions={!reading && again}
    >
      {reading ? 'The first reading can take a few seconds.' : 'Choose Inspect, or read it now.'}
    </EmptyState>
  );
}

function SearchBar({ rows }: { rows: Rows }): ReactNode {
  const query = useInspector((state) => state.query);
  const interactiveOnly = useInspector((state) => state.interactiveOnly);
  const followFocus = useInspector((state) => state.followFocus);
  const onKeyDown = ({ key, shiftKey, nativeEvent }: KeyboardEvent): void => {
    if (key !== 'Enter' || nativeEvent.isComposing) return;
    const { selected } = useInspector.getState();
    const at = selected ? rows.nodes.indexOf(selected) : -1;
    select(rows.nodes.at((shiftKey ? Math.max(at, 0) - 1 : at + 1) % rows.nodes.length) ?? null);
  };
  return (
    <div className="toolbar">
      <Input
        id={SEARCH_FIELD_ID}
        className="grow"
        type="search"
        aria-label="Search the tree"
        placeholder="Text, id, or a locator from a test"
        spellCheck={false}
        value={query}
        onText={setSearch}
        onKeyDown={onKeyDown}
      />
      {rows.flat && <output className="muted">{rows.nodes.length} found</output>}
      <IconButton
        icon={MousePointerClick}
        label="Only interactive nodes"
        pressed={interactiveOnly}
        onClick={() => toggleOption('interactiveOnly')}
      />
      <IconButton
        icon={Focus}
        label="Follow the focused node"
        pressed={followFocus}
        onClick={() => setFollowFocus(!followFocus)}
      />
    </div>
  );
}

export function TreeView(): ReactNode {
  const tree = useInspector((state) => state.tree);
  const selected = useInspector((state) => state.selected);
  const followFocus = useInspector((state) => state.followFocus);
  const stale = useStale();
  const rows = useRows();
  const hasNodes = tree !== null && tree.nodes.length > 0;
  return (
    <>
      <SearchBar rows={rows} />
      {!hasNodes && <NoNodes />}
      {hasNodes && tree.status === 'truncated' && <Notice tone="warning">{tree.reason}</Notice>}
      {hasNodes && tree.status === 'ok' && !hasUsableLabels(tree) && <Notice>{NO_LABELS}</Notice>}
      {hasNodes && pageProblems(tree).map((problem) => <Notice key={problem}>{problem}</Notice>)}
      {hasNodes && followFocus && !focusedNode(tree) && (
        <Notice>No node has focus. Press a D-pad key.</Notice>
      )}
      {hasNodes && (
        <div className="fill tree-body" data-stale={stale}>
          {rows.nodes.length > 0 ? (
            <NodeTree tree={tree} rows={rows} />
          ) : rows.nearest?.length ? (
            <NearMisses nearest={rows.nearest} />
          ) : (
            <EmptyState icon={SearchX} title={rows.error ? 'That locator cannot be used' : 'No node matches'}>
              {rows.error ? errorInWindow(rows.error) : 'Change the search, or switch a filter off.'}
            </EmptyState>
          )}
          {selected && <NodeDetails tree={tree} node={selected} />}
        </div>
      )}
    </>
  );
}
