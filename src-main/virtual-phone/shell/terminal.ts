import { createInterface } from 'node:readline';
import { Readable, Writable } from 'node:stream';
import { join } from '../bytes';
import type { Phone } from '../system/phone';
import { Shell } from './run';
import type { Io, Output } from './tool';

const PROMPT = 'virtual:/ $ ';

/** An interactive shell on a pseudo-terminal: a prompt, line editing, history, Ctrl+C and Ctrl+D. */
export async function runTerminal(phone: Phone, io: Io): Promise<number> {
  const out: Output = (data) =>
    io.out(Buffer.from(join(data).toString('latin1').replace(/\r*\n/g, '\r\n'), 'latin1'));
  const output = new Writable({
    write: (chunk: Buffer, _encoding, done) => void out(chunk).then(() => done()),
  });
  const editor = createInterface({ input: Readable.from(io.stdin), output, terminal: true, prompt: PROMPT });
  const shell = new Shell(phone);
  let running: AbortController | undefined;
  let [exitCode, isOpen] = [0, true];
  editor.on('close', () => (isOpen = false));
  editor.on('SIGINT', () => {
    output.write('^C\n');
    if (running) return running.abort();
    editor.write(null, { ctrl: true, name: 'u' });
    editor.prompt();
  });
  editor.prompt();
  for await (const line of editor) {
    running = new AbortController();
    const signal = AbortSignal.any([io.signal, running.signal]);
    // Through the editor's own output, so that it follows the echo of the line.
    const write: Output = (data) => new Promise((resolve) => output.write(join(data), () => resolve()));
    exitCode = await shell.run([line], {
      ...io,
      out: write,
      err: write,
      signal,
      stdin: Readable.from([]),
      hasTerminal: true,
    });
    running = undefined;
    if (shell.hasExited) break;
    if (isOpen) editor.prompt();
  }
  editor.close();
  return exitCode;
}
