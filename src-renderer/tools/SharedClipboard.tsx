import { type ReactNode } from 'react';
import { maxTextLength } from '@shared/commands/actions';
import { readClipboard, writeClipboard } from '@shared/commands/clipboard';
import { copyText, readCopiedText } from '@shared/commands/desktop';
import { deviceList } from '@shared/devices';
import { toErrorInfo } from '@shared/errors';
import { clipboardSettings } from '@shared/settings/clipboard';
import { call, type CallOptions, useSettings, useTopic } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { attempt, errorInWindow, toast, Toggle, useWork } from '../ui';

const POLL_MS = 700;
/** The person may just have copied on the phone, or be about to paste elsewhere. */
const HINTS = ['blur', 'focus', 'keyup'];

async function send(text: string, options: CallOptions): Promise<boolean> {
  try {
    await call(writeClipboard, { text }, options);
    return true;
  } catch (error) {
    if (!['usage', 'text-refused'].includes(toErrorInfo(error).code)) throw error;
    toast(
      text.length > maxTextLength
        ? 'The copied text is too long for the phone.'
        : 'The phone did not take the copied text.',
      'warning',
    );
    return false;
  }
}

/**
 * Copies each new text across; what both held at the start stays. It asks the phone in turn with other input,
 * since scrcpy's own announcements would also carry a password that a step pastes.
 */
async function follow(device: string, signal: AbortSignal): Promise<void> {
  const options = { device, signal };
  let here = await call(readCopiedText, {});
  let there = (await call(readClipboard, {}, options)).text;
  let hinted = false;
  const hint = (): void => void (hinted = true);
  for (const name of HINTS) window.addEventListener(name, hint, { signal });
  document.querySelector('main')?.addEventListener('pointerleave', hint, { signal });

  while (!signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const copied = await call(readCopiedText, {});
    if (copied !== here) {
      here = copied;
      if (copied && (await send(copied, options))) there = copied;
    } else if (there !== null || hinted) {
      // An empty clipboard answers by a second of silence, which holds input up, so it is asked only on a hint.
      hinted = false;
      const { text } = await call(readClipboard, {}, options);
      if (text !== null && text !== there) {
        await call(copyText, { text });
        here = await call(readCopiedText, {});
      }
      there = text;
    }
  }
}

export function SharedClipboard(): null {
  const [settings, update] = useSettings(clipboardSettings);
  const device = useWorkspace((workspace) => workspace.device);
  const isReady = useTopic(deviceList)?.devices.some(
    (each) => each.serial === device && each.state === 'ready',
  );
  const share = (signal: AbortSignal): void => {
    if (!settings.follow || !device || !isReady) return;
    follow(device, signal).catch((error: unknown) => {
      if (signal.aborted || toErrorInfo(error).code === 'disconnected') return;
      toast(`The clipboard is no longer shared. ${errorInWindow(error)}`, 'warning');
      attempt(() => update({ follow: false }));
    });
  };
  useWork(share, [settings.follow, device, isReady]);
  return null;
}

export function SharedClipboardSwitch(): ReactNode {
  const [settings, update] = useSettings(clipboardSettings);
  return (
    <Toggle
      label="Share the clipboard"
      hint="Text that you copy on this computer or on the phone can be pasted on the other."
      checked={settings.follow}
      onChange={(on) => update({ follow: on })}
    />
  );
}
