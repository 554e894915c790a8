import type { ReactNode } from 'react';
import type { RunStatus } from '@shared/runs/model';
import { statusLabels } from '@shared/runs/timeline';
import { Badge, type Tone } from '../ui';

export const statusTones: Record<RunStatus, Tone> = {
  passed: 'success',
  unverified: 'neutral',
  failed: 'danger',
  stopped: 'warning',
  running: 'accent',
  interrupted: 'warning',
  unreadable: 'danger',
};

export function StatusBadge({ status }: { status: RunStatus }): ReactNode {
  return <Badge tone={statusTones[status]}>{statusLabels[status]}</Badge>;
}
