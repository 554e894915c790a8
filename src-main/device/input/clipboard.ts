import { setTimeout as sleep } from 'node:timers/promises';
import type { AdbLink } from '@main/adb/link';
import { type ControlChannel, MAX_CLIPBOARD_BYTES } from '@main/mirror/control-channel';
import type { VideoFeed } from '@main/mirror/video-feed';
import { logged } from '@main/support/debug-log';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { parseKey } from '@shared/keys';
import type { InputRoute } from './input-route';

/** How long silence from the server is taken to mean an empty clipboard. */
const EMPTY_CLIPBOARD_MS = 1000;
const READ_BACK_MS = 3000;
/** Nothing tells when an app has read the clipboard, and changing it sooner would paste the wrong text. */
const LANDING_MS = 150;
const SECRET_LANDING_MS = 700;
/** A person's next character is likely to come within this time. */
const LOAN_MS = 2000;
/** Flutter ignores KEYCODE_PASTE, which scrcpy's own paste sends. Views, Compose and Flutter all take this. */
const PASTE = parseKey('ctrl+v');
/** The overlay's animation out. */
const OVERLAY_EXIT_MS = 300;
const FIRST_SDK_WITH_OVERLAY = 33;

interface PasteOptions {
  secret?: boolean;
  /** Pastes although the clipboard cannot be read back. */
  blind: boolean;
  /** The caller calls `giveBack`. */
  keepsClipboard?: boolean;
  /** Runs once the text is on the clipboard, just before it is pasted. */
  before?: () => Promise<void>;
  onBroken: () => Promise<void>;
  signal?: AbortSignal;
}

function refusal(cause: string): TapscopeError {
  return new TapscopeError('text-refused', `${cause} Nothing was typed.`, {
    cure: 'Unlock the phone. Plain ASCII needs no clipboard, and neither does UiAutomator2: choose it as the tree source.',
  });
}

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

/** On some phones any use of the clipboard ends the server: https://github.com/Genymobile/scrcpy/issues/6224 */
async function surviving(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (toErrorInfo(error).code !== 'input-lost') throw error;
    throw refusal("Using the clipboard ends scrcpy's server on this phone.");
  }
}

/** The phone's clipboard, through scrcpy. */
export class Clipboard {
  readonly #adb: AdbLink;
  readonly #route: InputRoute;
  readonly #video: VideoFeed;
  readonly #inApp: () => boolean;
  #sdk: number | undefined;
  /** The last text that was set could not be read back, and nor could any other. */
  #unreadable = false;
  /** What the clipboard held before it was used for pasting, and what it was given instead. */
  #loan: { former: string; text: string } | undefined;
  #loanTimer: NodeJS.Timeout | undefined;

  constructor(adb: AdbLink, route: InputRoute, video: VideoFeed, inApp: () => boolean) {
    this.#adb = adb;
    this.#route = route;
    this.#video = video;
    this.#inApp = inApp;
  }

  async read(): Promise<string | null> {
    await this.giveBack();
    const channel = await this.#channel();
    return (await channel.getClipboard(EMPTY_CLIPBOARD_MS)) || null;
  }

  async write(text: string): Promise<void> {
    requireSendable(text);
    const channel = await this.#channel();
    this.#loan = undefined;
    await surviving(async () => {
      await channel.setClipboard(text);
      await this.#confirm(channel, text);
    });
  }

  /** Borrows the clipboard. After a secret it is given back at once. */
  async paste(channel: ControlChannel, text: string, options: PasteOptions): Promise<void> {
    const { secret, blind, keepsClipboard, before, onBroken, signal } = options;
    this.#sdk ??= Number.parseInt((await this.#adb.run(['getprop', 'ro.build.version.sdk'])).stdout);
    if (blind && !this.#unreadable) throw refusal('The clipboard does not work on this phone.');
    clearTimeout(this.#loanTimer);
    const showVideo = secret && this.#hasOverlay ? this.#video.withhold() : undefined;
    try {
      await surviving(async () => {
        const held = (await channel.setClipboard(text, true)) ?? '';
        const former = this.#loan?.text === held ? this.#loan.former : held;
        this.#loan = { former: secret && former === text ? '' : former, text };
        if (!blind) await this.#confirm(channel, text);
      }).catch(async (error: unknown) => {
        if (toErrorInfo(error).code === 'text-refused') await onBroken();
        throw error;
      });
      signal?.throwIfAborted();
      await this.#route.sendByScrcpy(channel, async () => {
        await before?.();
        await channel.key(PASTE.keyCode, ['down', 'up'], PASTE.meta);
        await sleep(secret ? SECRET_LANDING_MS : LANDING_MS);
      });
    } finally {
      if (secret) await this.giveBack();
      else if (!keepsClipboard)
        this.#loanTimer = setTimeout(() => void this.#route.inOrder(() => this.giveBack()), LOAN_MS).unref();
      await this.#dismissOverlay(showVideo);
    }
  }

  /** Leaves alone what has been copied on the phone meanwhile. */
  async giveBack(): Promise<void> {
    const loan = this.#loan;
    clearTimeout(this.#loanTimer);
    this.#loan = undefined;
    if (!loan || loan.former === loan.text) return;
    // The overlay would show the owner's clipboard to whoever watches.
    const showVideo = loan.former !== '' && this.#hasOverlay ? this.#video.withhold() : undefined;
    await this.#channel()
      .then(async (channel) => {
        const held = await channel.setClipboard(loan.former, true);
        if (held !== null && held !== loan.text) await channel.setClipboard(held);
      })
      .catch(logged('give the clipboard back'));
    await this.#dismissOverlay(showVideo);
  }

  get #hasOverlay(): boolean {
    return (this.#sdk ?? 0) >= FIRST_SDK_WITH_OVERLAY;
  }

  /** The server acknowledges a clipboard that it failed to set, so it is read back. */
  async #confirm(channel: ControlChannel, text: string): Promise<void> {
    if (text === '') return;
    const held = await channel.getClipboard(this.#unreadable ? EMPTY_CLIPBOARD_MS : READ_BACK_MS);
    this.#unreadable = held === null;
    if (held === null) throw refusal("The phone's clipboard cannot be read, or did not take the text.");
    if (held !== text) throw refusal('The phone did not take the text onto its clipboard.');
  }

  /**
   * From Android 13 a new clipboard is shown over the app for six seconds, where it takes taps. SystemUI's
   * ClipboardOverlayController closes on this broadcast. So does the shade, in which a reply may be being typed.
   */
  async #dismissOverlay(showVideo?: () => void): Promise<void> {
    if (this.#hasOverlay && this.#inApp()) {
      await this.#adb
        .run(['am', 'broadcast', '-a', 'android.intent.action.CLOSE_SYSTEM_DIALOGS'])
        .catch(logged('dismiss the clipboard overlay'));
      this.#route.noteInput();
    }
    if (showVideo) await sleep(OVERLAY_EXIT_MS).then(showVideo);
  }

  async #channel(): Promise<ControlChannel> {
    const channel = await this.#route.anyChannel();
    if (channel) return channel;
    throw this.#route.unavailable('The clipboard');
  }
}
