import { RefreshCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ErrorNotice, IconButton, Spinner } from '../ui';
import type { Reading } from './use-reading';

export function RefreshButton({ reading }: { reading: Reading<unknown> }): ReactNode {
  return reading.busy ? (
    <IconButton icon={X} label="Cancel the reading" onClick={reading.cancel} />
  ) : (
    <IconButton icon={RefreshCw} label="Read again" onClick={reading.again} />
  );
}

export function Answer<Value>({
  reading,
  children,
}: {
  reading: Reading<Value>;
  children: (value: Value) => ReactNode;
}): ReactNode {
  if (reading.value !== null) return children(reading.value);
  return (
    <div className="padded">
      {reading.busy ? (
        <p className="row muted">
          <Spinner /> Reading from the device…
        </p>
      ) : (
        <ErrorNotice error={reading.error} choices={{ 'Try again': reading.again }} />
      )}
    </div>
  );
}
