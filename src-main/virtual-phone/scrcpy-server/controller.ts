import type { AdbStream } from '../adbd/stream';
import { bigEndian, ByteReader, EndOfStream, join } from '../bytes';
import type { Input, TouchAction } from '../contract';
import { INJECT_DENIED, isTypable, type Origin } from '../system/input';
import type { Phone } from '../system/phone';
import type { Session } from './session';
import type { VideoSender } from './video';

const KEY = { back: 4, power: 26, cut: 277, copy: 278, paste: 279 };
const TOUCH_ACTIONS: TouchAction[] = ['down', 'up', 'move', 'up'];
const MAX_POINTERS = 10;
const MAX_CLIPBOARD_BYTES = 262_139;
const MAX_MESSAGE_BYTES = 1 << 18;
const SCROLL_NOTCH = 2048;
const DENIED_LOG_MS = 3000;

const CLIPBOARD_EXCEPTION = `Exception on thread Thread[control-recv,5,main]
java.lang.SecurityException: Package android does not belong to 2000
\tat android.content.ClipboardManager.getPrimaryClip(ClipboardManager.java:244)`;

class ThreadDeath extends Error {}

/** Reads control messages and acts on them. None is ever answered but the clipboard's. */
export class Controller {
  readonly #session: Session;
  readonly #phone: Phone;
  readonly #stream: AdbStream;
  readonly #reader: ByteReader;
  readonly #video: VideoSender | undefined;
  readonly #origin: Origin;
  readonly #pointers = new Set<number>();
  #lastDenial = -Infinity;
  #isSettingClipboard = false;

  constructor(session: Session, stream: AdbStream, video: VideoSender | undefined) {
    this.#session = session;
    this.#phone = session.call.phone;
    this.#stream = stream;
    this.#reader = new ByteReader(stream.input);
    this.#video = video;
    this.#origin = { source: 'scrcpy', display: session.displayId, pid: session.call.pid };
  }

  async run(): Promise<void> {
    const session = this.#session;
    const onCopy = (): void => {
      if (!this.#isSettingClipboard) this.#sendClipboard();
    };
    if (session.flag('clipboard_autosync', true)) this.#phone.on('clipboard', onCopy);
    if (session.flag('power_on', true) && !this.#phone.screenOn) void this.#phone.power.setAwake(true);
    try {
      for (;;) await this.#handle((await this.#reader.read(1)).readUInt8());
    } catch (error) {
      if (error instanceof ThreadDeath) await session.log('ERROR', error.message);
      else if (!(error instanceof EndOfStream))
        await session.log('ERROR', `Controller error: ${(error as Error).message}`);
    } finally {
      this.#phone.off('clipboard', onCopy);
    }
  }

  async #handle(type: number): Promise<void> {
    const read = (length: number): Promise<Buffer> => this.#reader.read(length);
    switch (type) {
      case 0: {
        const body = await read(13);
        return this.#key(body.readUInt8(), body.readUInt32BE(1), body.readUInt32BE(9));
      }
      case 1:
        return this.#type(await this.#readText(4));
      case 2:
        return this.#touch(await read(31));
      case 3: {
        const body = await read(20);
        const [horizontal, vertical] = [
          body.readInt16BE(12) / SCROLL_NOTCH,
          body.readInt16BE(14) / SCROLL_NOTCH,
        ];
        return void this.#injectAt(body, (x, y) => ({ kind: 'scroll', x, y, horizontal, vertical }));
      }
      case 4: {
        const action = (await read(1)).readUInt8();
        if (this.#phone.screenOn) this.#key(action, KEY.back);
        else if (action === 0) this.#press(KEY.power);
        return;
      }
      case 5:
      case 6:
      case 7:
        return this.#phone.setShade(type !== 7);
      // The keyboard's settings: this phone has none.
      case 15:
        return;
      case 8:
        return this.#getClipboard((await read(1)).readUInt8());
      case 9:
        return this.#setClipboard(await read(9), await this.#readText(4));
      // The backlight, which no capture shows.
      case 10:
        await read(1);
        return;
      case 11:
        return this.#rotate();
      case 16:
        return this.#startApp(await this.#readText(1));
      case 17:
        void this.#session.log('INFO', 'Video capture reset');
        return this.#video?.restart();
      default:
        throw new Error(`Unknown event type: ${type}`);
    }
  }

  /** It locks the other rotation and then gives auto-rotate back, which springs back to the sensor's. */
  async #rotate(): Promise<void> {
    const display = this.#phone.display(this.#origin.display);
    const rotation = ((display?.config.rotation ?? 0) & 1) ^ 1;
    if (display?.id !== 0) return display?.change({ rotation });
    const wasFree = this.#phone.rotation.lock === null;
    await this.#phone.rotation.setLock(rotation);
    if (wasFree) await this.#phone.rotation.setLock(null);
  }

  /** https://github.com/Genymobile/scrcpy/issues/6224 */
  #touchClipboard(): void {
    if (this.#phone.has('clipboard-kills-control')) throw new ThreadDeath(CLIPBOARD_EXCEPTION);
  }

  async #readText(lengthBytes: number): Promise<string> {
    const length = (await this.#reader.read(lengthBytes)).readUIntBE(0, lengthBytes);
    if (length > MAX_MESSAGE_BYTES) throw new Error(`Message of ${length} bytes`);
    return String(await this.#reader.read(length));
  }

  #inject(input: Input): void {
    if (this.#phone.input.inject(input, this.#origin) || performance.now() - this.#lastDenial < DENIED_LOG_MS)
      return;
    this.#lastDenial = performance.now();
    void this.#session.log('ERROR', INJECT_DENIED);
    void this.#session.log(
      'ERROR',
      'Make sure you have enabled "USB debugging (Security Settings)" and then rebooted your device.',
    );
  }

  #key(action: number, keycode: number, meta = 0): void {
    this.#inject({ kind: 'key', action: action === 0 ? 'down' : 'up', keycode, meta });
  }

  #press(keycode: number): void {
    this.#key(0, keycode);
    this.#key(1, keycode);
  }

  #type(given: string): void {
    let text = '';
    // One UTF-16 unit at a time, as Java does.
    for (const unit of given.split('')) {
      if (isTypable(unit)) text += unit;
      else
        void this.#session.log(
          'WARN',
          `Could not inject char u+${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
        );
    }
    if (text) this.#inject({ kind: 'text', text });
  }

  #touch(body: Buffer): void {
    const action = TOUCH_ACTIONS[body.readUInt8()];
    const pointer = Number(body.readBigInt64BE(1));
    // Hovering reaches no app here.
    if (!action) return;
    if (!this.#pointers.has(pointer) && this.#pointers.size >= MAX_POINTERS) {
      return void this.#session.log('WARN', 'Too many pointers for touch event');
    }
    if (!this.#injectAt(body.subarray(9), (x, y) => ({ kind: 'touch', action, pointer, x, y }))) return;
    if (action === 'up') this.#pointers.delete(pointer);
    else this.#pointers.add(pointer);
  }

  /** With video, a position counts only if it names the current video size. Without, it is in display pixels. */
  #injectAt(position: Buffer, toInput: (x: number, y: number) => Input): boolean {
    const [x, y] = [position.readInt32BE(0), position.readInt32BE(4)];
    const [width, height] = [position.readUInt16BE(8), position.readUInt16BE(10)];
    const { video, display } = this.#video?.mapping ?? {};
    if (!video || !display) this.#inject(toInput(x, y));
    else if (video.width === width && video.height === height) {
      this.#inject(
        toInput(Math.trunc((x * display.width) / width), Math.trunc((y * display.height) / height)),
      );
    } else {
      this.#phone.input.drop(toInput(x, y), this.#origin, 'size-mismatch');
      const sizes = `${width}x${height} (current size is ${video.width}x${video.height})`;
      void this.#session.log('VERBOSE', `Ignore positional event generated for size ${sizes}`);
      return false;
    }
    return true;
  }

  #sendClipboard(): void {
    const text = Buffer.from(this.#phone.clipboard).subarray(0, MAX_CLIPBOARD_BYTES);
    if (text.length > 0 && !this.#phone.has('clipboard-unreadable'))
      void this.#stream.write(join(Buffer.of(0), bigEndian(text.length), text));
  }

  async #getClipboard(copyKey: number): Promise<void> {
    if (copyKey > 0) {
      this.#press(copyKey === 1 ? KEY.copy : KEY.cut);
      await this.#phone.display(this.#origin.display)?.state();
    }
    if (this.#session.flag('clipboard_autosync', true)) return;
    this.#touchClipboard();
    this.#sendClipboard();
  }

  #setClipboard(head: Buffer, text: string): void {
    this.#touchClipboard();
    if (!this.#phone.has('clipboard-unwritable')) {
      this.#isSettingClipboard = true;
      this.#phone.setClipboard(text);
      this.#isSettingClipboard = false;
      void this.#session.log('INFO', 'Device clipboard set');
    }
    if (head.readUInt8(8) !== 0) this.#press(KEY.paste);
    if (head.readBigUInt64BE() !== 0n) void this.#stream.write(join(Buffer.of(1), head.subarray(0, 8)));
  }

  async #startApp(request: string): Promise<void> {
    const [, stop, search, name = ''] = /^(\+?)(\??)(.*)$/s.exec(request) ?? [];
    const [app, ...others] = this.#phone.packages
      .all()
      .filter((each) =>
        search ? each.label.toLowerCase().startsWith(name.toLowerCase()) : each.name === name,
      );
    if (!app || others.length > 0) {
      return this.#session.log(
        'WARN',
        `No ${app ? 'unique ' : ''}app found for ${search ? 'name' : 'package'} "${name}"`,
      );
    }
    if (stop) await this.#phone.forceStop(app.name);
    await this.#phone.display(this.#origin.display)?.page.launch(app.name);
  }
}
