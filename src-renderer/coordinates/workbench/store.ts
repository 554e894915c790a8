import { create } from 'zustand';
import type { Reading } from '@shared/commands/coordinates';
import type { DisplayGeometry } from '@shared/geometry/spaces';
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

export const useWorkbench = create<WorkbenchState>(() => ({
  answer: '',
  family: 'all',
  shrink: '1',
  asSent: false,
  screen: { size: '', density: '' },
  result: null,
  stage: 1,
}));
