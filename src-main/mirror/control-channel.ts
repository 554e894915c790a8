import type { AndroidKeyCode, AndroidKeyEventMeta } from '@yume-chan/scrcpy';
import type { AdbLink } from '@main/adb/link';
import { Changes, sharedAbort, unless, within } from '@main/support/waiting';
import { TapscopeError } from '@shared/errors';
import type { Point, Size } from '@shared/geometry/spaces';
import { type Channel, type ScrcpyServer, startServer } from './server';

export type TouchPhase = 'down' | 'move' | 'up';

export interface Touch {
  phase: TouchPhase | 'cancel';
  finger: number;
  point: Point<'input'>;
}

/** What fits in one message of the server's, 256 KiB with its header. */
export const MAX_CLIPBOARD_BYTES = 2 ** 18 - 14;
const ACTIONS = { down: 0, up: 1, move: 2, cancel: 3 } as const;
const GET_CLIPBOARD = Uint8Array.of(8, 0);
const MAX_NOTCHES = 16;
const ANSWER_MS = 10_000;
const FIRST_SDK_WITH_DISPLAY_INPUT = 29;

/** A scrcpy server with no video. It takes display pixels as they are, where one with video scales and rounds. */
export class ControlChannel {
  readonly #server: ScrcpyServer;
  readonly #channel: Channel;
  readonly #ended = sharedAbort();
  readonly #received = new Changes();
  #sequence = 0n;
  #acknowledged = 0n;
  #clipboard: string | null = null;

  static async start(
    adb: AdbLink,
    displayId: number,
    signal: AbortSignal,
    onDenied: () => void,
  ): Promise<ControlChannel> {
    if (displayId !== 0) {
      // On an older Android the server starts, and drops all input for such a display.
      const { stdout } = await adb.run(['getprop', 'ro.build.version.sdk'], { signal });
      if (Number.parseInt(stdout) < FIRST_SDK_WITH_DISPLAY_INPUT) {
        throw new TapscopeError('unsupported', `Input on display ${displayId} needs Android 10 or newer.`, {
          cure: 'Use the main display.',
        });
      }
    }
    const onLog = (text: string): void => {
      if (/INJECT_EVENTS? permission/.test(text)) onDenied();
    };
    const server = await startServer(adb, { init: { video: false, displayId }, signal, onLog });
    return new ControlChannel(server, server.channels[0] as Channel);
  }

  private constructor(server: ScrcpyServer, channel: Channel) {
    this.#server = server;
    this.#channel = channel;
    unless(this.#read(), server.ended).catch((error: unknown) => void this.close(error));
  }

  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  /** All in one write, so that a tap's release cannot be held up behind its press. */
  touch(touches: Touch[], screen: Size): Promise<void> {
    return this.#send(
      touches.map(({ phase, finger, point }) =>
        this.#server.messages.injectTouch({
          ...position(point, screen),
          action: ACTIONS[phase],
          pointerId: BigInt(finger),
          pressure: phase === 'up' ? 0 : 1,
          actionButton: 0,
          buttons: 0,
        }),
      ),
    );
  }

  wheel(point: Point<'input'>, screen: Size, right: number, down: number): Promise<void> {
    const parts = Math.ceil(Math.max(Math.abs(right), Math.abs(down)) / MAX_NOTCHES);
    // Android's vertical axis is positive upwards.
    const scroll = { ...position(point, screen), scrollX: right / parts, scrollY: -down / parts, buttons: 0 };
    return this.#send(
      Array.from({ length: parts }).flatMap(() => this.#server.messages.injectScroll(scroll) ?? []),
    );
  }

  key(keyCode: number, phases: Array<'down' | 'up'>, meta: number): Promise<void> {
    const key = { keyCode: keyCode as AndroidKeyCode, metaState: meta as AndroidKeyEventMeta, repeat: 0 };
    return this.#send(
      phases.map((phase) => this.#server.messages.injectKeyCode({ ...key, action: ACTIONS[phase] })),
    );
  }

  /** As key presses, so for ASCII alone. The protocol's nominal limit is 300 bytes a message. */
  type(text: string): Promise<void> {
    return this.#send((text.match(/.{1,300}/gs) ?? []).map((part) => this.#server.messages.injectText(part)));
  }

  rotate(): Promise<void> {
    return this.#send([this.#server.messages.rotateDevice()]);
  }

  /**
   * Gives the text that was there, if `asksFormer`: the server answers in order, so an empty clipboard costs no wait.
   * Written by hand: the server answers a request for the clipboard only with autosync off, and Tango then
   * cannot set it. The acknowledgement comes even if setting failed.
   */
  async setClipboard(text: string, asksFormer = false): Promise<string | null> {
    this.#clipboard = null;
    const sequence = ++this.#sequence;
    const header = Buffer.alloc(14);
    header.writeUInt8(9, 0);
    header.writeBigUInt64BE(sequence, 1);
    header.writeUInt32BE(Buffer.byteLength(text), 10);
    await this.#send([...(asksFormer ? [GET_CLIPBOARD] : []), header, Buffer.from(text)]);
    if (!(await this.#received.until(() => this.#acknowledged >= sequence, ANSWER_MS, this.ended)))
      this.#giveUp();
    return this.#clipboard;
  }

  /** The server says nothing when there is no text, so that case takes the whole of `patienceMs`. */
  async getClipboard(patienceMs: number): Promise<string | null> {
    this.#clipboard = null;
    await this.#send([GET_CLIPBOARD]);
    await this.#received.until(() => this.#clipboard !== null, patienceMs, this.ended);
    const text = this.#clipboard;
    this.#clipboard = null;
    return text;
  }

  async close(reason?: unknown): Promise<void> {
    const lost = new TapscopeError('input-lost', 'The scrcpy server that takes input has stopped.', {
      cure: 'Try again: it restarts by itself.',
    });
    this.#ended.abort(reason instanceof TapscopeError && reason.code === 'disconnected' ? reason : lost);
    await this.#server.stop();
  }

  async #send(messages: Uint8Array[]): Promise<void> {
    this.ended.throwIfAborted();
    const written = this.#channel.socket.write(Buffer.concat(messages)).catch((error: unknown) => {
      void this.close(error);
      throw this.ended.reason;
    });
    await within(ANSWER_MS, unless(written, this.ended), () => this.#giveUp());
  }

  #giveUp(): never {
    void this.close();
    throw this.ended.reason;
  }

  async #read(): Promise<never> {
    const take = async (length: number): Promise<Buffer> =>
      Buffer.from(length > 0 ? await this.#channel.reader.readExactly(length) : []);
    for (;;) {
      const [type] = await take(1);
      if (type === 1) this.#acknowledged = (await take(8)).readBigUInt64BE();
      else {
        const length = type === 0 ? (await take(4)).readUInt32BE() : Infinity;
        if (length > 2 ** 18) throw new Error('The control stream is damaged.');
        this.#clipboard = (await take(length)).toString();
      }
      this.#received.announce();
    }
  }
}

function position(
  { x, y }: Point<'input'>,
  { width, height }: Size,
): Record<'pointerX' | 'pointerY' | 'videoWidth' | 'videoHeight', number> {
  return { pointerX: x, pointerY: y, videoWidth: width, videoHeight: height };
}
