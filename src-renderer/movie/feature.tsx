import type { ReactNode } from 'react';
import type { Feature } from '../shell/feature';
import { Button, Dialog } from '../ui';
import { useExport } from './store';

function ExportProgress(): ReactNode {
  const { running } = useExport();
  if (!running) return null;
  const cancel = (): void => running.controller.abort();
  return (
    <Dialog title="Making the video" onClose={cancel}>
      <div className="row">
        <progress className="grow" aria-label="Progress" value={running.fraction} />
        <Button onClick={cancel}>Cancel</Button>
      </div>
    </Dialog>
  );
}

export const feature: Feature = { order: 66, Root: ExportProgress };
