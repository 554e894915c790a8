import { create } from 'zustand';
import { saveFile } from '@shared/commands/runs';
import { call } from '../bridge';
import { readOnly } from '../shell/read-only';
import { toast } from '../ui';
import { encodeMovie, type Movie } from './encode';

const store = create<{ running: { fraction: number; controller: AbortController } | null }>(() => ({
  running: null,
}));

export const useExport = readOnly(store);

/** Writes an MP4, with a dialog that shows the progress and can cancel it. */
export async function saveMovie(movie: Movie, out: string): Promise<void> {
  const controller = new AbortController();
  const onProgress = (fraction: number): void => store.setState({ running: { fraction, controller } });
  onProgress(0);
  try {
    const content = await encodeMovie(movie, { signal: controller.signal, onProgress });
    await call(saveFile, { out, content });
  } finally {
    store.setState({ running: null });
  }
  toast(`Saved ${out}`);
}
