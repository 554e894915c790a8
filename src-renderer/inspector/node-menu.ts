import { Copy } from 'lucide-react';
import type { MouseEvent } from 'react';
import { formatBounds } from '@shared/geometry/bounds';
import { inspectorSettings } from '@shared/settings/inspector';
import { exportSelectors } from '@shared/tree/export-selectors';
import type { UiNode } from '@shared/tree/model';
import { labelOf } from '@shared/tree/nodes';
import { currentSettings } from '../bridge';
import { useMenu } from '../shell/use-menu';
import { useStage } from '../stage/store';
import { copy, openMenu } from '../ui';
import { select, useInspector } from './store';

/** Selects a node and opens its context menu, in the tree or on the picture. */
export function useNodeMenu(): (event: MouseEvent, node: UiNode | null) => void {
  const offered = useMenu('node');
  return (event, node) => {
    const { tree } = useInspector.getState();
    if (!tree || !node) return;
    select(node);
    const { selectorFormat, appiumLanguage } = currentSettings(inspectorSettings);
    const [selector] = exportSelectors(
      tree,
      node,
      selectorFormat,
      useStage.getState().geometry,
      appiumLanguage,
    );
    const label = node.password ? '' : labelOf(node);
    openMenu(event, 'Element', [
      [
        selector && {
          label: 'Copy the selector',
          icon: Copy,
          run: () => copy(selector.code, 'the selector'),
        },
        label && { label: 'Copy the text', run: () => copy(label) },
        node.id && { label: 'Copy the id', run: () => copy(node.id) },
        { label: 'Copy the bounds', run: () => copy(formatBounds(node.bounds)) },
      ],
      ...offered(),
    ]);
  };
}
