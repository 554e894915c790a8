import { create } from 'zustand';
import type { Reading } from '@shared/commands/coordinates';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { readOnly } from '../../shell/read-only';
import type { TypedScreen } from '../ScreenFields';
import type { Trace } from '../store';

export type WorkbenchResult =
  | { kind: 'one'; trace: Trace; throughDp: NonNullable<Reading['landing']>['throughDp'] }
  | { kind: 'all'; readings: Reading[]; geometry: DisplayGeometry }
  | { kind: 'refused'; error: unknown };

interface WorkbenchState {
  answer: string;
  family: string;
  shrink: string;
  asSent: boolean;
  screen: TypedScreen;
  result: WorkbenchResult | null;
  stage: number;
}

const store = create<WorkbenchState>(() => ({
  answer: '',
  family: 'all',
  shrink: '1',
  asSent: false,
  screen: { size: '', density: '' },
  result: null,
  stage: 1,
}));

export const useWorkbench = readOnly(store);

export function editWorkbench(change: Partial<Omit<WorkbenchState, 'result'>>): void {
  store.setState(change);
}

export function showResult(result: WorkbenchResult | null): void {
  const last = result?.kind === 'one' ? result.trace.conversion.stages.length - 1 : 1;
  store.setState(({ stage }) => ({ result, stage: Math.min(stage, last) }));
}
