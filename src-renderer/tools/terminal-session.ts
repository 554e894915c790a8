import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import type { z } from 'zod';
import { openTerminal, sendToTerminal } from '@shared/commands/terminal';
import { call } from '../bridge';
import { copy, errorInWindow } from '../ui';

/**
 * xterm.js writes `<style>` elements, which the window's content security policy forbids, and a constructed
 * style sheet is allowed: https://github.com/xtermjs/xterm.js/issues/4445
 */
function withConstructedStyles(open: () => void): void {
  const create = document.createElement.bind(document);
  const value = (tag: string): HTMLElement => {
    if (tag !== 'style') return create(tag);
    const sheet = new CSSStyleSheet();
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(create('template'), 'textContent', {
      set(css: string) {
        sheet.replaceSync(css);
      },
    });
  };
  // Its `documentOverride` option would not do: the scroll bar's styles ignore that.
  Object.defineProperty(document, 'createElement', { value, configurable: true });
  try {
    open();
  } finally {
    Reflect.deleteProperty(document, 'createElement');
  }
}

/** One device's terminal. It lives on, with its shell, while another pane or device is shown. */
export class TerminalSession {
  readonly #element = document.createElement('div');
  readonly #fit = new FitAddon();
  readonly #device: string;
  readonly #terminal = new Terminal({
    fontFamily: getComputedStyle(document.body).getPropertyValue('--mono'),
    fontSize: 12,
    scrollback: 10_000,
    theme: { background: '#16181d', foreground: '#e3e5ea' },
  });
  #id: string | null = null;

  constructor(device: string) {
    this.#device = device;
    this.#terminal.loadAddon(this.#fit);
    this.#terminal.onResize(({ rows, cols }) => this.#send({ size: { rows, cols } }));
    this.#terminal.onData((keys) => (this.#id ? this.#send({ keys }) : keys === '\r' && void this.#run()));
    this.#terminal.attachCustomKeyEventHandler((event) => {
      const key = event.ctrlKey && event.type === 'keydown' ? event.key.toLowerCase() : '';
      const copies = key === 'c' && this.#terminal.hasSelection();
      if (copies) {
        copy(this.#terminal.getSelection(), 'the selection');
        this.#terminal.clearSelection();
      }
      // Pasting is left to the browser.
      return !copies && key !== 'v';
    });
  }

  /** Shows it until the signal. */
  showIn(parent: HTMLElement, signal: AbortSignal): void {
    const isNew = !this.#terminal.element;
    parent.replaceChildren(this.#element);
    if (isNew) withConstructedStyles(() => this.#terminal.open(this.#element));
    this.#fit.fit();
    if (isNew) void this.#run();
    this.#terminal.focus();
    const observer = new ResizeObserver(() => parent.clientHeight > 0 && this.#fit.fit());
    observer.observe(parent);
    signal.addEventListener('abort', () => observer.disconnect());
  }

  async #run(): Promise<void> {
    const id = (this.#id = crypto.randomUUID());
    const { rows, cols } = this.#terminal;
    const onProgress = (text: string): void =>
      this.#terminal.write(text, () => this.#send({ shown: text.length }));
    const ending = await call(
      openTerminal,
      { id, size: { rows, cols } },
      { device: this.#device, onProgress },
    ).then(() => 'The shell has ended.', errorInWindow);
    this.#id = null;
    this.#terminal.write(`\r\n${ending} Press Enter for a new shell.\r\n`);
  }

  #send(message: Omit<z.input<typeof sendToTerminal.args>, 'id'>): void {
    // A shell that has gone says so through the call that opened it.
    if (this.#id) call(sendToTerminal, { id: this.#id, ...message }).catch(() => {});
  }
}
