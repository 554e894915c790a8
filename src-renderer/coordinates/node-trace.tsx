import { Crosshair } from 'lucide-react';
import type { ReactNode } from 'react';
import { area, centre } from '@shared/geometry/bounds';
import { traceNodePoint } from '@shared/geometry/trace';
import { reach, visibleBounds } from '@shared/tree/hit-test';
import { describeNode } from '@shared/tree/nodes';
import { useInspector } from '../inspector/store';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { IconButton, toast } from '../ui';
import { openTrace, useCoordinates } from './store';

/** Traces the point that a tap on the Inspector's selected node would use. */
function traceSelectedNode(): void {
  const { tree, selected: node } = useInspector.getState();
  const { geometry } = useStage.getState();
  if (!tree || !node || !geometry) return;
  const visible = visibleBounds(tree, node, geometry);
  if (area(visible) === 0) return toast('No part of this node is on the screen.', 'warning');
  const reached = reach(tree, node, geometry);
  const [at, middle] = ['point' in reached ? reached.point : centre(visible), centre(node.bounds)];
  const moved =
    at.x !== middle.x || at.y !== middle.y ? 'the middle of a visible, uncovered part' : undefined;
  const how = 'point' in reached ? moved : 'the middle, but the node is covered and a tap would be refused';
  openTrace({ title: describeNode(node), node, conversion: traceNodePoint(node.bounds, at, geometry, how) });
}

export function TraceNodeButton(): ReactNode {
  return <IconButton small icon={Crosshair} label="Trace a tap on this node" onClick={traceSelectedNode} />;
}

/** While the trace is in sight, it follows the nodes that are picked on the stage. */
export function followSelectedNode(): () => void {
  return useInspector.subscribe(({ tree, selected }, before) => {
    const watching =
      useWorkspace.getState().tab === 'coordinates' && useCoordinates.getState().view === 'trace';
    // A new tree selects the same node afresh, which is not the user's doing.
    if (watching && selected !== before.selected && tree === before.tree) traceSelectedNode();
  });
}
