import { takeScreenshot } from '@shared/commands/desktop';
import { takeShot } from '@shared/commands/devices';
import { manualRotate } from '@shared/commands/manual';
import { call, pickSave } from '../bridge';
import { toast } from '../ui';

export function rotate(): Promise<void> {
  return call(manualRotate, {});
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
