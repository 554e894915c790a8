import { Crosshair } from 'lucide-react';
import type { ReactNode } from 'react';
import { area, centre } from '@shared/geometry/bounds';
import { traceNodePoint } from '@shared/geometry/trace';
import { reach, visibleBounds } from '@shared/tree/hit-test';
import { describeNode } from '@shared/tree/nodes';
import { cssSpaceOf } from '@shared/tree/web/pages';
import { useInspector } from '../inspector/store';
import { useStage } from '../stage/store';
import { IconButton, toast } from '../ui';
import { makeTrace, openTrace, showTrace, useCoordinates, type Trace, type TraceRequest } from './store';

/** Traces the point that a tap on the Inspector's selected node would use. */
function traceSelectedNode(): TraceRequest | null {
  const { tree, selected: node } = useInspector.getState();
  const { geometry } = useStage.getState();
  if (!tree || !node || !geometry) return null;
  const visible = visibleBounds(tree, node, geometry);
  if (area(visible) === 0) return null;
  const reached = reach(tree, node, geometry);
  const [at, middle] = ['point' in reached ? reached.point : centre(visible), centre(node.bounds)];
  const moved =
    at.x !== middle.x || at.y !== middle.y ? 'the middle of a visible, uncovered part' : undefined;
  const how = 'point' in reached ? moved : 'the middle, but the node is covered and a tap would be refused';
  return {
    title: describeNode(node),
    node,
    conversion: traceNodePoint(node.bounds, at, geometry, cssSpaceOf(tree, node), how),
  };
}

export function openSelectedNode(): void {
  const request = traceSelectedNode();
  if (request) openTrace(request);
  else toast('Select an element that is on the screen first.', 'warning');
}

export function TraceNodeButton(): ReactNode {
  return <IconButton small icon={Crosshair} label="Where would a tap land?" onClick={openSelectedNode} />;
}

/** A node that is picked becomes the trace, whether or not the pane is open. */
export function followSelectedNode(): () => void {
  let carrying = false;
  let own: Trace | null = null;
  return useInspector.subscribe(({ tree, selected }, before) => {
    // A new tree selects the same node afresh at once. That may renew a node's trace, but not replace a step's.
    if (tree !== before.tree) {
      carrying = true;
      queueMicrotask(() => (carrying = false));
    }
    if (selected === before.selected || (carrying && useCoordinates.getState().trace !== own)) return;
    const request = traceSelectedNode();
    if (!request) return;
    own = makeTrace(request);
    showTrace(own);
  });
}
