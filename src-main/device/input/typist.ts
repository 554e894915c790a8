import type { ControlChannel } from '@main/mirror/control-channel';
import { logged } from '@main/support/debug-log';
import { TYPING_ROUTES, type TypingRoute } from '@shared/devices';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { KEY, parseKey } from '@shared/keys';
import type { UiNode } from '@shared/tree/model';
import type { Device } from '../device';
import type { Clipboard } from './clipboard';
import type { InputRoute } from './input-route';
import { markingInterruption } from './interrupted';

export interface TextOptions {
  /** Unless this is false, the text is kept out of shell lines. A secret is also kept out of logs and pictures. */
  secret?: boolean;
  /** The field that takes the text, or null where the tree shows none. A person's typing names none. */
  field?: UiNode | null;
  /** The text takes the place of what the field holds: at most `length` characters, where that is known. */
  replacing?: { length: number | null };
  /** The text belongs at the end of the field, or the field is empty. */
  atEnd?: boolean;
  /** The caller reads the field back, so a paste may be risked from a clipboard that cannot be read. */
  readsBack?: boolean;
  /** The caller calls `returnClipboard` once the text has landed. Otherwise a timer does. */
  keepsClipboard?: boolean;
  /** Routes that have already failed for this text. */
  skip?: TypingRoute[];
  signal?: AbortSignal;
}

/** Longer text is pasted: a key press a character is slow, and gives the keyboard app more to rewrite. */
const MAX_KEYED_LENGTH = 300;
/** People change keyboards, so a route that failed gets another turn after this. */
const AVOID_MS = 24 * 3600_000;
const SELECT_ALL = parseKey('ctrl+a');
/** Sogou, Baidu, iFlytek, Tencent and others, by their component names. */
const COMPOSING_KEYBOARDS =
  /pinyin|zhuyin|cangjie|japanese|mozc|korean|sogou|baidu|iflytek|wetype|trime|fcitx/i;

const isKeyable = (text: string): boolean => /^[ -~]*$/.test(text);

/** Chooses the route for a text, and remembers which routes fail on this phone. */
export class Typist {
  readonly #device: Device;
  readonly #displayId: number;
  readonly #route: InputRoute;
  readonly #clipboard: Clipboard;

  constructor(device: Device, displayId: number, route: InputRoute, clipboard: Clipboard) {
    this.#device = device;
    this.#displayId = displayId;
    this.#route = route;
    this.#clipboard = clipboard;
  }

  /** Sends the text by the first route that takes it. A route that refuses has typed and erased nothing. */
  async type(text: string, options: TextOptions): Promise<TypingRoute> {
    const refusals: unknown[] = [];
    for (const route of this.#routesFor(text, options)) {
      try {
        if (route === 'keys') await this.#press(text, options);
        else if (route === 'uiautomator2') await this.#set(text, options);
        else await this.#paste(text, options, route === 'blind-paste');
        return route;
      } catch (error) {
        if (toErrorInfo(error).code !== 'text-refused') throw error;
        refusals.push(error);
      }
    }
    throw refusals[0] ?? new TapscopeError('text-refused', 'No other way to type this text is left.');
  }

  /** After a read-back: `worked` typed what the `failed` routes could not. */
  async learn(worked: TypingRoute | null, failed: TypingRoute[]): Promise<void> {
    const { memory } = this.#device;
    const before = memory.value.typingFailedAt;
    if (failed.length === 0 && !(worked && before[worked])) return;
    const kept = Object.entries(before).filter(([route]) => route !== worked);
    const typingFailedAt = Object.fromEntries([
      ...kept,
      ...failed.map((route) => [route, Date.now()] as const),
    ]);
    await memory.update({ typingFailedAt }).catch(logged('remember a typing route'));
  }

  /** Whether the keyboard app is one that holds letters back until a word is picked. */
  async composes(signal?: AbortSignal): Promise<boolean> {
    const words = ['settings', 'get', 'secure', 'default_input_method'];
    return COMPOSING_KEYBOARDS.test((await this.#device.adb.run(words, { signal })).stdout);
  }

  #routesFor(text: string, { secret, replacing, atEnd, readsBack, skip = [] }: TextOptions): TypingRoute[] {
    const { sources, memory } = this.#device;
    const { allowsServer, released } = sources.access;
    const possible: Record<TypingRoute, boolean | undefined> = {
      keys: isKeyable(text),
      paste: text !== '',
      // The server writes the text to logcat, and takes a backslash and "n" at its end for Enter:
      // https://github.com/appium/appium-uiautomator2-server/blob/master/app/src/main/java/io/appium/uiautomator2/handler/SendKeysToElement.java
      uiautomator2:
        allowsServer &&
        !released &&
        this.#displayId === 0 &&
        secret === false &&
        (!!replacing || atEnd) &&
        !text.endsWith('\\n'),
      'blind-paste': text !== '' && readsBack && !secret,
    };
    // A single key is a person's, who sees the keyboard. A secret stays off the clipboard if it can.
    const keysFirst = secret || text.length <= 1;
    const rank = (route: TypingRoute): number => {
      if (route === 'keys' && keysFirst) return 0;
      if (route === 'blind-paste') return 3;
      if (Date.now() - (memory.value.typingFailedAt[route] ?? 0) < AVOID_MS) return 2;
      return route === 'paste' && text.length > MAX_KEYED_LENGTH ? -1 : 0;
    };
    return TYPING_ROUTES.filter((route) => possible[route] && !skip.includes(route)).sort(
      (a, b) => rank(a) - rank(b),
    );
  }

  async #press(text: string, { secret, replacing, signal }: TextOptions): Promise<void> {
    const channel = await this.#route.channel({ simple: secret === false && !replacing, signal });
    signal?.throwIfAborted();
    await this.#route.send(
      channel,
      async (open) => {
        if (replacing) await selectAll(open, signal);
        await (text === '' ? open.key(KEY.DEL, ['down', 'up'], 0) : open.type(text));
      },
      async (shell) => {
        if (replacing?.length === null) {
          await shell.key(SELECT_ALL.keyCode, SELECT_ALL.meta, signal);
          await shell.key(KEY.DEL, 0, signal);
        } else if (replacing) await shell.erase(replacing.length, signal);
        await shell.text(text, { hidden: secret !== false, signal });
      },
    );
  }

  async #paste(text: string, options: TextOptions, blind: boolean): Promise<void> {
    const { secret, replacing, keepsClipboard, signal } = options;
    const kind = /[\n\r\t]/.test(text) ? 'Text with line breaks or tabs' : 'Text beyond plain ASCII';
    const channel = await this.#route.channel({ signal });
    if (!channel) throw this.#route.unavailable(kind, 'text-refused');
    const before = replacing ? (): Promise<void> => selectAll(channel, signal) : undefined;
    const onBroken = (): Promise<void> => this.learn(null, ['paste']);
    await this.#clipboard.paste(channel, text, { secret, blind, keepsClipboard, before, onBroken, signal });
  }

  async #set(text: string, { replacing, signal = new AbortController().signal }: TextOptions): Promise<void> {
    const { adb, sources } = this.#device;
    this.#route.noteInput();
    await markingInterruption(adb, () => sources.setText(text, !!replacing, signal));
    this.#route.noteInput();
  }
}

async function selectAll(channel: ControlChannel, signal?: AbortSignal): Promise<void> {
  await channel.key(SELECT_ALL.keyCode, ['down', 'up'], SELECT_ALL.meta);
  signal?.throwIfAborted();
}
