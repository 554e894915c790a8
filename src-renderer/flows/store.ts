import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { z } from 'zod';
import { flowFromRun, isBad, run, type ExportFormat, type FlowResult } from '@shared/commands/flows';
import * as specs from '@shared/commands/flows-pane';
import { saveFile } from '@shared/commands/runs';
import { call, nameOf, pickOpen, pickSave, subscribe } from '../bridge';
import { readOnly, setter } from '../shell/read-only';
import { showTab } from '../shell/workspace';
import { setMode, unfreeze } from '../stage/store';
import { attempt, toast } from '../ui';

interface Draft {
  /** Null while no flow is open. */
  text: string | null;
  path: string | null;
  /** The text as it was opened or last saved. */
  saved: string;
}

export interface FlowsState extends Draft {
  /** Typed in the pane, and never stored. */
  variables: Record<string, string>;
  /** The folder that is open as a suite. */
  folder: string | null;
  cursorLine: number;
  playing: AbortController | null;
  playingSuite: boolean;
  recording: boolean;
  /** Of the text as it is now. */
  result: FlowResult | null;
  /** Waits for the user to give up unsaved changes. */
  replacement: Draft | null;
}

/** The draft outlives the window, so that closing it loses no recording. */
const store = create<FlowsState>()(
  persist(
    (): FlowsState => ({
      ...{ text: null, path: null, saved: '', variables: {}, folder: null, cursorLine: 1 },
      ...{ playing: null, playingSuite: false, recording: false, result: null, replacement: null },
    }),
    {
      name: 'flow-draft',
      version: 1,
      partialize: ({ text, path, saved, folder }) => ({ text, path, saved, folder }),
    },
  ),
);

export const useFlows = readOnly(store);
export const moveCursor = setter(store, 'cursorLine');

subscribe(specs.recorderState, (state) => {
  if (state && (state.recording || store.getState().recording)) {
    store.setState({ text: state.text, recording: state.recording, result: null });
  }
});

export const flowFiles = [{ name: 'Flow', extensions: ['yaml', 'yml', 'json'] }];

export function fileName({ path }: Draft): string {
  return nameOf(path ?? 'Untitled');
}

export function isUnsaved({ text, saved }: Draft): boolean {
  return text !== null && text.trim() !== '' && text !== saved;
}

export function edit(text: string): void {
  store.setState({ text, result: null });
}

export function replaceDraft(draft: Draft): void {
  store.setState({ ...draft, variables: {}, result: null, replacement: null });
}

export function keepDraft(): void {
  store.setState({ replacement: null });
}

export function setVariable(name: string, value: string): void {
  const { [name]: _old, ...others } = store.getState().variables;
  store.setState({ variables: value === '' ? others : { ...others, [name]: value } });
}

function show(text: string | null, path: string | null, saved: string): void {
  const state = store.getState();
  showTab('flows');
  if (state.recording || state.playing) toast('Finish the recording or the run first.', 'warning');
  else if (isUnsaved(state)) store.setState({ replacement: { text, path, saved } });
  else replaceDraft({ text, path, saved });
}

export function newFlow(): void {
  const text = 'version: 2\nname: New flow\nsteps:\n';
  show(text, null, text);
}

export async function openExample(): Promise<void> {
  const text = await call(specs.exampleFlow, {});
  show(text, null, text);
}

export async function openFlow(given?: string): Promise<void> {
  const path = given ?? (await pickOpen({ title: 'Open a flow', filters: flowFiles }))[0];
  if (!path) return;
  // The editor holds no carriage returns, and the flow would look changed.
  const text = (await call(specs.openFlow, { path })).replace(/\r\n?/g, '\n');
  show(text, path, text);
}

export async function openFolder(): Promise<void> {
  const [folder] = await pickOpen({ title: 'Open a folder of flows', folder: true });
  if (!folder) return;
  store.setState({ folder });
  showTab('flows');
}

export function openRunAsFlow(runId: string): void {
  attempt(async () => show((await call(flowFromRun, { runId })).text, null, ''));
}

export async function saveFlow({ as = false } = {}): Promise<void> {
  const { text, path: known } = store.getState();
  if (text === null) return;
  const path =
    (!as && known) ||
    (await pickSave({ title: 'Save the flow', defaultName: 'flow.yaml', filters: flowFiles }));
  if (!path) return;
  await call(saveFile, { out: path, content: text });
  store.setState({ path, saved: text });
}

export async function exportFlow(to: ExportFormat): Promise<void> {
  const state = store.getState();
  const stem = fileName(state).replace(/\.\w+$/, '');
  const path = await pickSave({
    title: 'Export the flow',
    defaultName: `${stem}.${to === 'maestro' ? 'maestro.yaml' : 'e2e.js'}`,
  });
  if (!path) return;
  const { warnings } = await call(specs.exportFlowText, {
    text: state.text ?? '',
    file: state.path,
    to,
    path,
  });
  toast([`Saved ${path}`, ...warnings].join(' '), warnings.length > 0 ? 'warning' : 'success');
}

/** Adds a check to the end of the open flow, or of the recording. */
export function addAssertion(check: z.input<typeof specs.addAssertion.args>['check']): void {
  attempt(async () => {
    edit(await call(specs.addAssertion, { text: store.getState().text ?? '', check }));
    toast('Added a check to the flow.');
  });
}

export async function toggleRecording(): Promise<void> {
  const { recording, text } = store.getState();
  showTab('flows');
  if (recording) return edit(await call(specs.stopRecording, {}));
  await call(specs.startRecording, { text: text ?? '' });
  unfreeze();
  setMode('drive');
}

async function play(playingSuite: boolean, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const playing = new AbortController();
  store.setState({ playing, playingSuite, result: null });
  unfreeze();
  await work(playing.signal).finally(() => store.setState({ playing: null, playingSuite: false }));
}

export function playFlow(how: {
  stepwise?: boolean;
  fromLine?: number;
  acceptPictures?: boolean;
}): Promise<void> {
  const state = store.getState();
  const args = {
    text: state.text ?? '',
    name: fileName(state),
    file: state.path,
    variables: state.variables,
  };
  return play(false, async (signal) => {
    store.setState({ result: await call(specs.playFlow, { ...args, ...how }, { signal }) });
  });
}

export function playSuite(folder: string): Promise<void> {
  const env = Object.entries(store.getState().variables).map(([name, value]) => `${name}=${value}`);
  return play(true, async (signal) => {
    const result = await call(run, { what: [folder], env }, { signal });
    toast(result.summary, isBad(result) ? 'warning' : 'success');
  });
}

export function closeFolder(): void {
  store.setState({ folder: null });
}
