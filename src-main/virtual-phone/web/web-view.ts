import { BrowserWindow, type NativeImage, type WebContents } from 'electron';
import pLimit from 'p-limit';
import type { WebInput, WebPicture, WebViewPlace } from '../page-contract';

/** A session that is kept in memory, apart from the phone's own screens. */
export const PARTITION = 'web';

/** The keys that a page gets: their name there, their Windows code, and what they type or command. */
const KEYS: Record<string, { key: string; code: number; text?: string; commands?: string[] }> = {
  ENTER: { key: 'Enter', code: 13, text: '\r' },
  TAB: { key: 'Tab', code: 9 },
  DEL: { key: 'Backspace', code: 8, commands: ['deleteBackward'] },
  FORWARD_DEL: { key: 'Delete', code: 46, commands: ['deleteForward'] },
  MOVE_HOME: { key: 'Home', code: 36, commands: ['moveToBeginningOfLine'] },
  MOVE_END: { key: 'End', code: 35, commands: ['moveToEndOfLine'] },
  DPAD_LEFT: { key: 'ArrowLeft', code: 37, commands: ['moveLeft'] },
  DPAD_RIGHT: { key: 'ArrowRight', code: 39, commands: ['moveRight'] },
  SELECT_ALL: { key: 'a', code: 65, commands: ['selectAll'] },
};
const TOUCHES = { down: 'touchStart', move: 'touchMove', up: 'touchEnd' };
const AFTER_DRAG_MS = 3000;
/** Chromium takes a finger that has rested this long to have no speed. */
const REST_MS = 100;
const NEXT_FRAME = { expression: 'new Promise(requestAnimationFrame)', awaitPromise: true };
const IS_EDITING = `(() => {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return Boolean(element?.matches(':read-write'));
})()`;

/** One WebView: a Chromium page that is laid out as on a phone, drawn off the screen, and takes real touches and keys. */
export class WebView {
  readonly contents: WebContents;
  place: WebViewPlace;
  readonly #window: BrowserWindow;
  readonly #queue = pLimit(1);
  #touched: Promise<unknown> = Promise.resolve();
  readonly #moves = new Map<number, object>();
  #draggedAt = -Infinity;
  #restsAt = 0;
  #zoom = 1;
  #unshown: NativeImage | null = null;
  #showing: Promise<void> | null = null;

  constructor(place: WebViewPlace, show: (picture: WebPicture) => Promise<void>) {
    this.place = place;
    this.#window = new BrowserWindow({
      show: false,
      frame: false,
      enableLargerThanScreen: true,
      backgroundColor: 'white',
      webPreferences: {
        partition: PARTITION,
        offscreen: true,
        backgroundThrottling: false,
        spellcheck: false,
        disableDialogs: true,
      },
    });
    const contents = (this.contents = this.#window.webContents);
    contents.setFrameRate(30);
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('paint', (_event, _dirty, image) => {
      this.#unshown = image;
      this.#showing ??= this.#show(show);
    });
    contents.debugger.attach();
    // Chromium shows its own page for an address that does not load.
    void this.#inTurn(async () => {
      await contents.loadURL('about:blank');
      await Promise.all([this.send('Emulation.setTouchEmulationEnabled', { enabled: true }), this.#fit()]);
      await contents.loadURL(place.url);
    });
  }

  close(): void {
    this.#window.destroy();
  }

  /** A picture that comes while the last is on its way replaces the one that waits. */
  async #show(show: (picture: WebPicture) => Promise<void>): Promise<void> {
    for (let image = this.#unshown; image; image = this.#unshown) {
      this.#unshown = null;
      await show({ ...image.getSize(), pixels: image.toBitmap() });
    }
    this.#showing = null;
  }

  send(method: string, params: object = {}): Promise<unknown> {
    return this.contents.debugger.sendCommand(method, params);
  }

  /** Resolves when the page has loaded and has taken all input so far. */
  async steady(): Promise<void> {
    await this.#queue(() => {});
    await this.#touched;
    await this.#showing;
  }

  /** A phone's page gets input and frames ahead of DevTools, while here a busy computer can starve either alone. */
  async caughtUp(): Promise<void> {
    await this.#touched;
    if (performance.now() - this.#draggedAt > AFTER_DRAG_MS || this.contents.isDestroyed()) return;
    await this.send('Runtime.evaluate', NEXT_FRAME).catch(() => {});
  }

  move(place: WebViewPlace): void {
    this.place = place;
    void this.#inTurn(() => this.#fit());
  }

  /** The phone's window is hidden, and so never has the focus itself. */
  setFocus(enabled: boolean): void {
    void this.#inTurn(() => this.send('Emulation.setFocusEmulationEnabled', { enabled }));
  }

  /** Resolves with whether a text field then has the focus. */
  async take(input: WebInput): Promise<boolean> {
    await this.#inTurn(() => this.#deliver(input));
    if (input.kind !== 'touch' || input.action !== 'up') return false;
    await this.#touched;
    if (this.contents.isDestroyed()) return false;
    return (await this.contents.focusedFrame?.executeJavaScript(IS_EDITING).catch(() => false)) === true;
  }

  /** The view can be closed while something waits for it. */
  #inTurn(work: () => Promise<unknown>): Promise<unknown> {
    return this.#queue(work).catch(() => {});
  }

  #fit(): Promise<unknown> {
    const { bounds, pixelRatio } = this.place;
    const [across, down] = [bounds[2] - bounds[0], bounds[3] - bounds[1]];
    this.#window.setContentSize(across, down);
    // Emulation takes whole CSS pixels, so the picture's scale can differ a little from the ratio.
    const width = Math.max(1, Math.round(across / pixelRatio));
    const scale = across / width;
    const screen = { width, height: Math.ceil(down / scale), deviceScaleFactor: pixelRatio, mobile: true };
    return this.send('Emulation.setDeviceMetricsOverride', { ...screen, scale, dontSetVisibleSize: true });
  }

  async #deliver(input: WebInput): Promise<unknown> {
    // Keys go where the last tap has put the focus.
    if (input.kind !== 'touch') await this.#touched;
    if (input.kind === 'text') return this.send('Input.insertText', { text: input.text });
    if (input.kind === 'key') {
      const known = KEYS[input.key];
      if (!known) return;
      const { code, ...rest } = known;
      await this.send('Input.dispatchKeyEvent', { type: 'keyDown', windowsVirtualKeyCode: code, ...rest });
      return this.send('Input.dispatchKeyEvent', {
        type: 'keyUp',
        windowsVirtualKeyCode: code,
        key: rest.key,
      });
    }
    const [left, top] = this.place.bounds;
    // DevTools multiplies a position by the page's zoom.
    if (input.kind === 'wheel' || input.action === 'down') {
      const metrics = (await this.send('Page.getLayoutMetrics')) as { cssVisualViewport: { scale: number } };
      this.#zoom = metrics.cssVisualViewport.scale;
    }
    const at = { x: (input.x - left) / this.#zoom, y: (input.y - top) / this.#zoom };
    if (input.kind === 'wheel')
      return this.send('Input.dispatchMouseEvent', {
        type: 'mouseWheel',
        ...at,
        deltaX: 0,
        deltaY: input.by,
      });
    // A finger never lets go with speed. Off the screen, nothing ends a fling at the page's end (the views that
    // show call `StopFlingingIfNecessary`), and a tap that stops a fling is no click:
    // https://source.chromium.org/chromium/chromium/src/+/main:components/input/tap_suppression_controller.cc
    if (input.action !== 'up') this.#restsAt = input.action === 'move' ? input.time + REST_MS : 0;
    const touch = {
      type: TOUCHES[input.action],
      touchPoints: [{ ...at, id: input.pointer }],
      timestamp: (input.action === 'up' ? Math.max(input.time, this.#restsAt) : input.time) / 1000,
    };
    if (input.action !== 'move') return this.#touch(touch);
    // As on Android, moves that come while the page is busy are merged.
    this.#draggedAt = performance.now();
    if (this.#moves.size === 0) void this.#touched.then(() => this.#touch());
    return void this.#moves.set(input.pointer, touch);
  }

  /** A finger does not wait for the page. If it did, a busy page would make a long press of a tap. */
  #touch(...touches: object[]): void {
    if (this.contents.isDestroyed()) return;
    for (const touch of [...this.#moves.values(), ...touches])
      this.#touched = this.send('Input.dispatchTouchEvent', touch).catch(() => {});
    this.#moves.clear();
  }
}
