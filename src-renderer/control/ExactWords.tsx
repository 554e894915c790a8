import type { ReactNode } from 'react';
import type { OperatorRequest } from '@shared/commands/control';
import { Pre } from '../ui';

/** What a request will run, and what to beware of. */
export function ExactWords({ request: { detail, warnings } }: { request: OperatorRequest }): ReactNode {
  return (
    <>
      {detail && <Pre>{detail}</Pre>}
      {warnings.map((warning) => (
        <p key={warning} className="warning">
          {warning}
        </p>
      ))}
    </>
  );
}
