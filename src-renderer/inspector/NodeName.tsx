import type { ReactNode } from 'react';
import type { UiNode } from '@shared/tree/model';
import { isInteractive, labelOf, shortClass, shortId } from '@shared/tree/nodes';

export function NodeName({ node }: { node: UiNode }): ReactNode {
  const label = labelOf(node);
  return (
    <span className="node-name truncate">
      <span className="muted" data-interactive={isInteractive(node)}>
        {node.web?.tag ?? shortClass(node)}
      </span>
      {label && <bdi> “{label.slice(0, 200)}”</bdi>}
      {node.id && <span className="muted mono"> #{shortId(node)}</span>}
    </span>
  );
}
