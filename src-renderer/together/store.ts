import { create } from 'zustand';
import { run, type BatchResult } from '@shared/commands/flows';
import { maxPhonesTogether } from '@shared/commands/together';
import { call } from '../bridge';
import { useDevices, type NamedDevice } from '../shell/devices';
import { readOnly, setter } from '../shell/read-only';

interface TogetherState {
  leftOut: string[];
  /** The phones under Drive all. One that is plugged in meanwhile does not join them. */
  driven: string[] | null;
  running: AbortController | null;
  result: BatchResult | null;
}

const store = create<TogetherState>(() => ({ leftOut: [], driven: null, running: null, result: null }));

export const useTogether = readOnly(store);
export const setDriven = setter(store, 'driven');

export function useChosenPhones(): NamedDevice[] {
  const { leftOut, driven } = useTogether();
  return useDevices()
    .filter(
      ({ serial, state }) => driven?.includes(serial) ?? (state === 'ready' && !leftOut.includes(serial)),
    )
    .slice(0, maxPhonesTogether);
}

/** It ends Drive all, whose phones stay the same from its start. */
export function choosePhone(serial: string, chosen: boolean): void {
  store.setState(({ leftOut }) => ({
    leftOut: [...leftOut.filter((each) => each !== serial), ...(chosen ? [] : [serial])],
    driven: null,
  }));
}

export function forgetResult(): void {
  store.setState({ result: null });
}

/** `devices` are at least two, so the result is always a summary. */
export async function runOnAll(
  devices: string[],
  what: { prompt: string } | { what: string[] },
): Promise<void> {
  const running = new AbortController();
  store.setState({ running, result: null, driven: null });
  try {
    const result = await call(run, { ...what, devices }, { signal: running.signal });
    if ('runs' in result) store.setState({ result });
  } finally {
    store.setState({ running: null });
  }
}
