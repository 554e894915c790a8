import { create } from 'zustand';
import { installApp } from '@shared/commands/apps';
import { pullFromDevice, pushToDevice, saveCopy, type Transfer as Copied } from '@shared/commands/files';
import { toErrorInfo, type ErrorInfo } from '@shared/errors';
import { call, type CallOptions, nameOf, pickOpen, pickSave } from '../bridge';
import { readOnly } from '../shell/read-only';
import { useWorkspace } from '../shell/workspace';
import { toast } from '../ui';
import { noteChange } from './store';

export interface Transfer {
  id: number;
  title: string;
  stage: string;
  fraction?: number;
  /** A failure stays until it is dismissed. */
  error?: ErrorInfo;
  /** Offered when the only obstacle is a file of the same name. */
  replace?: () => void;
  cancel(this: void): void;
}

const store = create<{ transfers: Transfer[] }>(() => ({ transfers: [] }));

export const useTransfers = readOnly(store);
let nextId = 1;

function change(id: number, changes: Partial<Transfer> | null): void {
  store.setState(({ transfers }) => ({
    transfers: transfers.flatMap((each) =>
      each.id !== id ? [each] : changes ? [{ ...each, ...changes }] : [],
    ),
  }));
}

/** `work` resolves to what is said when it is done. It stays with the device that was on the stage. */
function transfer(
  title: string,
  work: (options: CallOptions, replace: boolean) => Promise<string>,
  { device = useWorkspace.getState().device ?? undefined, replace = false } = {},
): void {
  const id = nextId++;
  const controller = new AbortController();
  const cancel = (): void => {
    controller.abort();
    change(id, null);
  };
  const again = (): void => {
    cancel();
    transfer(title, work, { device, replace: true });
  };
  store.setState(({ transfers }) => ({
    transfers: [...transfers, { id, title, stage: 'Starting', cancel }],
  }));
  const onProgress = (stage: string, fraction?: number): void => change(id, { stage, fraction });
  work({ device, signal: controller.signal, onProgress }, replace).then(
    (done) => {
      change(id, null);
      toast(done);
      noteChange();
    },
    (thrown: unknown) => {
      const error = toErrorInfo(thrown);
      change(
        id,
        error.code === 'file-exists' ? { error: { ...error, cure: undefined }, replace: again } : { error },
      );
    },
  );
}

export async function install(given?: string[]): Promise<void> {
  const filters = [{ name: 'APK', extensions: ['apk'] }];
  const files =
    given ??
    (await pickOpen({ title: 'Install an APK, or a base with its splits', filters, multiple: true }));
  if (files.length === 0) return;
  const what = files.length === 1 ? files.map(nameOf).join() : `${files.length} APKs`;
  transfer(`Install ${what}`, (options) =>
    call(installApp, { files }, options).then(() => `Installed ${what}`),
  );
}

function report(verb: string, { to, skipped = [] }: Copied): string {
  return `${verb} ${to}${skipped.length > 0 ? `, without these links and special files: ${skipped.join(', ')}` : ''}`;
}

export async function pushFolder(folder: string): Promise<void> {
  await push(folder, await pickOpen({ title: `Push a folder to ${folder}`, folder: true }));
}

export async function pullFolder(file: string): Promise<void> {
  const [to] = await pickOpen({ title: `Pull ${file} into`, folder: true });
  if (to)
    transfer(`Pull ${nameOf(file)}`, async (options, replace) =>
      report('Saved', await call(pullFromDevice, { file, to, replace }, options)),
    );
}

export async function push(folder: string, given?: string[]): Promise<void> {
  for (const file of given ?? (await pickOpen({ title: `Push to ${folder}`, multiple: true }))) {
    transfer(`Push ${nameOf(file)}`, async (options, replace) => {
      return report('Pushed', await call(pushToDevice, { file, to: folder, replace }, options));
    });
  }
}

export async function pull(file: string): Promise<void> {
  const to = await pickSave({ title: `Pull ${file}`, defaultName: nameOf(file) });
  if (!to) return;
  // The dialog has asked about a file of the same name.
  transfer(`Pull ${nameOf(file)}`, (options) =>
    call(pullFromDevice, { file, to, replace: true }, options).then(() => `Saved ${to}`),
  );
}

export async function saveAs(file: string): Promise<void> {
  const to = await pickSave({ title: 'Save a copy', defaultName: nameOf(file) });
  if (!to) return;
  await call(saveCopy, { file, to });
  toast(`Saved ${to}`);
}
