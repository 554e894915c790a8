import { create } from 'zustand';
import { captureVariants, saveSheet, SHEET_FILE } from '@shared/commands/variants';
import { USUAL_VARIANTS } from '@shared/variants/conditions';
import type { Sheet } from '@shared/variants/model';
import { call, pickSave } from '../bridge';
import { readOnly, setter } from '../shell/read-only';
import { toast } from '../ui';

export interface Choices {
  /** Null for the phones on the stage. */
  devices: string[] | null;
  variants: string[];
  languages: string;
  ignore: string;
  flow: string | null;
}

interface VariantsState extends Choices {
  isOpen: boolean;
  work: { stop: AbortController; progress: string } | null;
  sheet: Sheet | null;
  error: unknown;
}

const store = create<VariantsState>(() => ({
  devices: null,
  variants: USUAL_VARIANTS,
  languages: '',
  ignore: '',
  flow: null,
  isOpen: false,
  work: null,
  sheet: null,
  error: null,
}));

export const useVariants = readOnly(store);

export const choose = (choices: Partial<Choices>): void => store.setState(choices);

/** Closing stops nothing, since a flow may need an answer in the window behind. */
export const setOpen = setter(store, 'isOpen');

export const stopCapture = (): void => store.getState().work?.stop.abort();

export async function capture(devices: string[]): Promise<void> {
  const { variants, languages, ignore, flow } = store.getState();
  const stop = new AbortController();
  const onProgress = (progress: string): void => store.setState({ work: { stop, progress } });
  store.setState({ error: null, work: { stop, progress: 'Starting' } });
  const args = {
    devices,
    flow: flow ?? undefined,
    with: [...variants, ...(languages.match(/[^\s,]+/g) ?? []).map((tag) => `language=${tag}`)],
    ignore: ignore.split(',').flatMap((label) => label.trim() || []),
  };
  try {
    store.setState({ sheet: await call(captureVariants, args, { signal: stop.signal, onProgress }) });
  } catch (error) {
    if (!stop.signal.aborted) store.setState({ error, sheet: null });
  } finally {
    store.setState({ work: null, ...(!stop.signal.aborted && { isOpen: true }) });
  }
}

export async function save(): Promise<void> {
  const out = await pickSave({ title: 'Save the contact sheet', defaultName: SHEET_FILE });
  if (!out) return;
  await call(saveSheet, { out });
  toast(`Saved ${out}`);
}
