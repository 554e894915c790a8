import { create } from 'zustand';
import { openExampleRun } from '@shared/commands/prompts';
import { readRun } from '@shared/commands/runs';
import type { StoredRun } from '@shared/runs/model';
import { call } from '../bridge';
import { readOnly } from '../shell/read-only';
import { setPresenting, useWorkspace } from '../shell/workspace';
import { scenesOf, type Scene } from './scenes';

export interface Replay {
  run: StoredRun;
  scenes: Scene[];
  position: number;
  playing: boolean;
  isExample: boolean;
  /** Presentation mode was already on, so the end of the replay goes back to the live phone. */
  fromLive: boolean;
}

const store = create<{ replay: Replay | null }>(() => ({ replay: null }));

export const usePresentation = readOnly(store);

useWorkspace.subscribe(({ presentation }, before) => {
  if (before.presentation && !presentation) store.setState({ replay: null });
});

export function leavePresentation(): void {
  setPresenting(false);
}

export function changeReplay(change: Partial<Pick<Replay, 'position' | 'playing'>>): void {
  store.setState(({ replay }) => ({ replay: replay && { ...replay, ...change } }));
}

export function closeReplay(): void {
  if (store.getState().replay?.fromLive) store.setState({ replay: null });
  else leavePresentation();
}

/** Plays a stored run in presentation mode. It needs no phone and no model. */
export async function playRun(runId: string, isExample = false): Promise<void> {
  const run = await call(readRun, { runId });
  const fromLive = useWorkspace.getState().presentation;
  store.setState({
    replay: { run, scenes: scenesOf(run.events), position: 0, playing: true, isExample, fromLive },
  });
  setPresenting(true);
}

export async function playExample(): Promise<void> {
  await playRun((await call(openExampleRun, {})).runId, true);
}
