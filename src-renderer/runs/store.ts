import { create } from 'zustand';
import * as specs from '@shared/commands/runs';
import type { Observation } from '@shared/observation';
import type { RunSummary } from '@shared/runs/model';
import { buildTimeline, type TimelineStep } from '@shared/runs/timeline';
import { call, pickOpen, pickSave } from '../bridge';
import { readOnly, setter } from '../shell/read-only';
import { showTab } from '../shell/workspace';
import { freeze, takeOffStage } from '../stage/store';
import { attempt, toast } from '../ui';

export type Side = 'before' | 'after';

export interface RunsState {
  /** The run that is open; the list shows when there is none. */
  runId: string | null;
  search: string;
  selected: { step: TimelineStep; side: Side } | null;
  /** What the stage shows of the selected step. Null while it loads, and when no screen is stored. */
  shown: Observation | null;
}

const store = create<RunsState>(() => ({ runId: null, search: '', selected: null, shown: null }));

export const useRuns = readOnly(store);
export const setSearch = setter(store, 'search');

const runFiles = [{ name: 'Tapscope run', extensions: ['tapscope'] }];
const importable = [
  { name: 'Tapscope run or bug report', extensions: ['tapscope', 'zip', 'tgz', 'gz', 'tar'] },
];

export function deselect(): void {
  takeOffStage(store.getState().shown);
  store.setState({ selected: null, shown: null });
}

/** Puts one side of a step on the stage, where the inspector and the readout work on it. */
export function selectStep(step: TimelineStep, side: Side): void {
  const selected = { step, side };
  const { runId } = store.getState();
  const stored = step[side];
  // Another step's screen must not stand in for one that is not stored.
  if (!stored) deselect();
  store.setState({ selected });
  if (!stored) return;
  attempt(async () => {
    const isWanted = (): boolean => store.getState().selected === selected;
    const shown = await call(specs.loadObservation, { runId, observationId: stored.id }).catch(
      (error: unknown) => {
        if (isWanted()) deselect();
        throw error;
      },
    );
    if (!isWanted()) return;
    store.setState({ shown });
    freeze(`Step ${step.number}, ${side}: ${step.caption}`, shown);
  });
}

/** Shows the run at this step, or else at the one that failed it. */
export function openRun(runId: string, stepId?: string): void {
  deselect();
  store.setState({ runId });
  showTab('runs');
  attempt(async () => {
    const { summary, events } = await call(specs.readRun, { runId });
    const { steps } = buildTimeline(events);
    const failure =
      summary.status === 'failed' && steps.findLast(({ result }) => result?.status === 'failed');
    const step = stepId ? steps.find((each) => each.stepId === stepId) : failure;
    if (step && store.getState().runId === runId) selectStep(step, step.before ? 'before' : 'after');
  });
}

export function closeRun(): void {
  deselect();
  store.setState({ runId: null });
}

export async function importRuns(paths?: string[]): Promise<void> {
  for (const file of paths ??
    (await pickOpen({ title: 'Open a run or a bug report', filters: importable, multiple: true }))) {
    openRun((await call(specs.importRun, { file })).id);
  }
}

export async function exportRun({ id }: RunSummary): Promise<void> {
  const out = await pickSave({ title: 'Export the run', defaultName: `${id}.tapscope`, filters: runFiles });
  if (out) toast(`Saved ${(await call(specs.exportRun, { runId: id, out })).file}`);
}

export async function saveReport({ id }: RunSummary): Promise<void> {
  const filters = [{ name: 'Web page', extensions: ['html'] }];
  const out = await pickSave({ title: 'Save the report', defaultName: `${id}.html`, filters });
  if (out) toast(`Saved ${(await call(specs.reportRuns, { runIds: [id], out })).file}`);
}
