import { BadgeCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check } from '@shared/steps';
import type { UiNode } from '@shared/tree/model';
import { isEditable, labelOf } from '@shared/tree/nodes';
import { bestSelector } from '@shared/tree/rank-selectors';
import { useInspector } from '../inspector/store';
import { setMode, useStage } from '../stage/store';
import { Button, toast } from '../ui';
import { addAssertion, useFlows } from './store';

/** What is worth checking of an element, beyond its being there. */
function stateOf(node: UiNode): Check['state'] {
  if (node.checkable) return { checked: node.checked };
  if (isEditable(node) && !node.password && node.text !== node.hint) return { text: node.text };
  return node.enabled ? undefined : { enabled: false };
}

/** Adds a check of the Inspector's selected element to the flow. */
export function assertSelected(): void {
  const { tree, selected: node } = useInspector.getState();
  if (!tree || !node) return toast('Select an element in the Inspector first.', 'warning');
  const element = bestSelector(tree, node, useStage.getState().geometry);
  const label = node.password ? '' : labelOf(node);
  if (!element && !label)
    return toast('This element cannot be named. Pick one with a label or an id.', 'warning');
  addAssertion(element ? { element, state: stateOf(node) } : { textPresent: label });
  if (useFlows.getState().recording && !useStage.getState().frozen) setMode('drive');
}

export function AssertButton(): ReactNode {
  return (
    <Button small icon={BadgeCheck} title="Add a check of this element to the flow" onClick={assertSelected}>
      Assert this
    </Button>
  );
}
