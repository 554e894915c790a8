import { takeScreenshot } from '@shared/commands/desktop';
import { takeShot } from '@shared/commands/devices';
import { manualRotate } from '@shared/commands/manual';
import { call, pickSave } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { toast } from '../ui';
import { useStage } from './store';

function whyNotDriven(): string | null {
  const { frozen, mode } = useStage.getState();
  const { maximised, presentation } = useWorkspace.getState();
  if (frozen) return 'a stored picture is shown. Choose Back to live first.';
  if (mode === 'watch') return 'Watch mode leaves the phone alone. Choose Drive first.';
  if (!presentation && (maximised ?? 'stage') !== 'stage') {
    return 'its picture is out of sight. Bring it back first.';
  }
  return null;
}

/** A key or a menu entry sends input only to a phone that the person can see and is not just watching. */
export async function drive(send: () => unknown): Promise<void> {
  const reason = whyNotDriven();
  if (reason) toast(`Nothing was sent to the phone, because ${reason}`, 'warning');
  else await send();
}

export function rotate(): Promise<void> {
  return drive(() => call(manualRotate, {}));
}

export async function saveScreenshot(): Promise<void> {
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
  const out = await pickSave({
    title: 'Save a screenshot',
    defaultName: `screenshot-${stamp}.png`,
    filters: [{ name: 'Pictures', extensions: ['png', 'jpg'] }],
  });
  if (out === null) return;
  const { file, blank } = await call(takeShot, { out });
  toast(
    blank ? `Saved ${file}, but it is blank (${blank.cause}).` : `Saved ${file}`,
    blank ? 'warning' : 'success',
  );
}

export async function copyScreenshot(): Promise<void> {
  const { bytes, mime, blank } = await call(takeScreenshot, {});
  await navigator.clipboard.write([
    new ClipboardItem({ [mime]: new Blob([bytes as BlobPart], { type: mime }) }),
  ]);
  toast(
    blank ? `Copied, but the screen is blank (${blank.cause}).` : 'Copied a screenshot',
    blank ? 'warning' : 'success',
  );
}
