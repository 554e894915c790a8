/** The window's side of the bridge: calls of the command table, topics and settings. */
import { useCallback, useSyncExternalStore } from 'react';
import type { z } from 'zod';
import { advanceClockTo } from '@shared/clock';
import type { Bridge } from '@shared/bridge';
import { chooseFiles, chooseSavePath, noteFailure } from '@shared/commands/desktop';
import { settingsState, updateSettings } from '@shared/commands/settings';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import { logFailure, sendFailuresTo } from '@shared/failures';
import type { SettingsSection } from '@shared/settings/section';
import { Bus, type Topic, type Unsubscribe } from '@shared/topics';
import { useWorkspace } from './shell/workspace';

const { tapscope: bridge } = window as unknown as { tapscope: Bridge };

export const { onDrop, pathOf } = bridge;

export interface CallOptions {
  /** By default the device and display on the stage. */
  device?: string;
  display?: number;
  signal?: AbortSignal;
  onProgress?: (text: string, fraction?: number) => void;
}

const bus = new Bus();
const latest = new Map<string, unknown>();
const progressListeners = new Map<number, CallOptions['onProgress']>();
let nextId = 1;

bridge.listen((message) => {
  if (message.type === 'progress') return progressListeners.get(message.id)?.(message.text, message.fraction);
  advanceClockTo(message.at);
  latest.set(message.name, message.value);
  bus.publish(message, message.value);
});

export const forwardFailure = (line: string): void => void call(noteFailure, { line }).catch(() => {});
sendFailuresTo(forwardFailure);
addEventListener('unhandledrejection', ({ reason }) => logFailure('work of the window', reason));

/** Rejects with a `TapscopeError`, which main has already written to the debug log. */
export async function call<Args extends z.ZodObject, Result>(
  spec: CommandSpec<Args, Result>,
  args: z.input<Args>,
  { device, display, signal, onProgress }: CallOptions = {},
): Promise<Result> {
  signal?.throwIfAborted();
  const id = nextId++;
  const current = useWorkspace.getState();
  const cancel = (): void => bridge.cancel(id);
  signal?.addEventListener('abort', cancel);
  progressListeners.set(id, onProgress);
  const outcome = await bridge.call({
    id,
    name: spec.name,
    args,
    device: device ?? current.device ?? undefined,
    display: display ?? (device === undefined || device === current.device ? current.display : undefined),
  });
  signal?.removeEventListener('abort', cancel);
  progressListeners.delete(id);
  if ('error' in outcome) throw TapscopeError.from(outcome.error);
  return outcome.value as Result;
}

/** Until the signal, or until the returned function is called. */
export function subscribe<Value>(
  topic: Topic<Value>,
  listener: (value: Value) => void,
  signal?: AbortSignal,
): Unsubscribe {
  const unsubscribe = bus.subscribe(topic, listener);
  signal?.addEventListener('abort', unsubscribe);
  return unsubscribe;
}

/** The topic's last value; undefined until there is one. */
export function useTopic<Value>(topic: Topic<Value>): Value | undefined {
  return useSyncExternalStore(
    useCallback((changed) => subscribe(topic, changed), [topic]),
    () => latest.get(topic.name) as Value | undefined,
  );
}

/** For an action. A component uses `useSettings`. */
export function currentSettings<Schema extends z.ZodObject>(
  section: SettingsSection<Schema>,
): z.output<Schema> {
  const state = latest.get(settingsState.name) as { sections: Record<string, unknown> } | undefined;
  return section.schema.parse(state?.sections[section.name] ?? {});
}

export function useSettings<Schema extends z.ZodObject>(
  section: SettingsSection<Schema>,
): [z.output<Schema>, (patch: Partial<z.input<Schema>>) => Promise<void>] {
  const stored = useTopic(settingsState)?.sections[section.name] as z.output<Schema> | undefined;
  const update = useCallback(
    (patch: Partial<z.input<Schema>>) => call(updateSettings, { section: section.name, patch }),
    [section],
  );
  return [stored ?? section.schema.parse({}), update];
}

/** The paths chosen; none when the dialog is cancelled. */
export function pickOpen(options: z.input<typeof chooseFiles.args>): Promise<string[]> {
  return call(chooseFiles, options);
}

export function pickSave(options: z.input<typeof chooseSavePath.args>): Promise<string | null> {
  return call(chooseSavePath, options);
}

export function nameOf(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
