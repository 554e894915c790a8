import type { ReactNode } from 'react';
import type { NearMiss } from '@shared/tree/locators/nearest';
import { CopyButton } from '../ui';
import { NodeName } from './NodeName';
import { hover, select } from './store';

export function NearMisses({ nearest }: { nearest: NearMiss[] }): ReactNode {
  return (
    <section className="scroll near-misses" aria-label="Nearest elements">
      <p className="muted">The locator matches nothing. These come nearest:</p>
      <ul>
        {nearest.map(({ node, difference, working }) => (
          <li key={node.index} onPointerEnter={() => hover(node)} onPointerLeave={() => hover(null)}>
            <button type="button" className="row" onClick={() => select(node)}>
              <NodeName node={node} />
            </button>
            <p className="muted">{difference}</p>
            {working && (
              <p className="row">
                <code className="grow verbatim">{working}</code>
                <CopyButton label="Copy the locator that works" text={working} what="the locator" />
              </p>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
