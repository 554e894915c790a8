import type { ReactNode } from 'react';
import type { RunStatus, RunSummary } from '@shared/runs/model';
import { statusLabel } from '@shared/runs/timeline';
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

export function StatusBadge({ run }: { run: RunSummary }): ReactNode {
  return <Badge tone={run.impossible ? 'neutral' : statusTones[run.status]}>{statusLabel(run)}</Badge>;
}
