import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ErrorNotice, IconButton, Notice } from '../ui';
import { type Transfer, useTransfers } from './transfers';

function TransferNotice({ title, stage, fraction, error, replace, cancel }: Transfer): ReactNode {
  if (error) {
    return (
      <ErrorNotice error={{ ...error, message: `${title}: ${error.message}` }} choices={{ Replace: replace }}>
        <IconButton small icon={X} label={`Dismiss ${title}`} onClick={cancel} />
      </ErrorNotice>
    );
  }
  return (
    <Notice tone="accent" action={<IconButton small icon={X} label={`Cancel ${title}`} onClick={cancel} />}>
      {title} <span className="muted">{stage}</span>
      <progress className="tools-progress" aria-label={title} value={fraction} />
    </Notice>
  );
}

export function TransferNotices(): ReactNode {
  const { transfers } = useTransfers();
  return (
    <>
      {transfers.slice(0, 3).map((transfer) => (
        <TransferNotice key={transfer.id} {...transfer} />
      ))}
      {transfers.length > 3 && <Notice>{transfers.length - 3} more transfers</Notice>}
    </>
  );
}
