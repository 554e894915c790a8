import { setTimeout as sleep } from 'node:timers/promises';
import type { AdbLink } from '@main/adb/link';
import { type ControlChannel, MAX_CLIPBOARD_BYTES } from '@main/mirror/control-channel';
import { TapscopeError } from '@shared/errors';

/** How long silence from the server is taken to mean an empty clipboard. */
export const EMPTY_CLIPBOARD_MS = 1000;
const READ_BACK_MS = 3000;
/** Nothing tells when an app has read the clipboard, and changing it sooner would paste the wrong text. */
const LANDING_MS = 150;
const SECRET_LANDING_MS = 700;
const FIRST_SDK_WITH_PASTE_KEY = 24;

export function requireSendable(text: string): void {
  if (/\p{Cs}|\0/u.test(text)) {
    throw new TapscopeError(
      'text-refused',
      'The text holds a NUL or half of a surrogate pair. Nothing was typed.',
    );
  }
  if (Buffer.byteLength(text) > MAX_CLIPBOARD_BYTES) {
    throw new TapscopeError(
      'text-refused',
      `The text is over ${MAX_CLIPBOARD_BYTES} bytes. Nothing was typed.`,
      {
        cure: 'Send it in parts.',
      },
    );
  }
}

/** The server acknowledges a clipboard that it failed to set, so it is read back. */
export async function setClipboard(channel: ControlChannel, text: string): Promise<void> {
  await channel.setClipboard(text, false);
  if (text === '' || (await channel.getClipboard(READ_BACK_MS)) === text) return;
  throw new TapscopeError(
    'text-refused',
    'The phone did not take the text onto its clipboard. Nothing was typed.',
    {
      cure: 'Unlock the phone. Plain ASCII needs no clipboard.',
    },
  );
}

export async function canPaste(adb: AdbLink): Promise<boolean> {
  const { stdout } = await adb.run(['getprop', 'ro.build.version.sdk']);
  return !(Number.parseInt(stdout) < FIRST_SDK_WITH_PASTE_KEY);
}

/** The only way to type what no key produces. After a secret, the clipboard gets its former text back. */
export async function paste(
  channel: ControlChannel,
  text: string,
  { secret = false, signal }: { secret?: boolean; signal?: AbortSignal },
): Promise<void> {
  const former = secret ? await channel.getClipboard(EMPTY_CLIPBOARD_MS) : null;
  try {
    await setClipboard(channel, text);
    signal?.throwIfAborted();
    await channel.setClipboard(text, true);
    await sleep(secret ? SECRET_LANDING_MS : LANDING_MS);
  } finally {
    if (secret) await channel.setClipboard(former === text ? '' : (former ?? ''), false);
  }
}
