import { mkdtempSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { app, session } from 'electron';
import { Adbd } from './adbd/adbd';
import { serveControl } from './control';
import { type Options, readOptions } from './options';
import { PARTITION } from './system/display';
import { Phone } from './system/phone';

const named = app.commandLine.getSwitchValue('user-data-dir');
// The profile is deleted at the end, so a folder that was made for anything else is never taken.
const userData = basename(named).startsWith('tapscope-phone-')
  ? named
  : mkdtempSync(join(tmpdir(), 'tapscope-phone-'));

function exit(code: number, message?: string): void {
  if (message) process.stderr.write(`${message}\n`);
  try {
    rmSync(userData, { recursive: true, force: true });
  } catch {
    // Windows keeps the files that Chromium has open. Whoever named the folder removes it afterwards.
  }
  app.exit(code);
}

async function start(options: Options): Promise<void> {
  await app.whenReady();
  app.dock?.hide();
  session
    .fromPartition(PARTITION)
    .setDisplayMediaRequestHandler(({ frame }, answer) => answer(frame ? { video: frame } : {}));
  const phone = new Phone(options);
  const adbd = new Adbd(phone);
  await phone.reset();
  const port = await adbd.listen(options.port);
  const controlPort = options.forTests ? await serveControl(phone, adbd) : undefined;
  process.stdout.write(`${JSON.stringify({ port, controlPort })}\n`);
}

app.setPath('userData', userData);
// Window pixels must be display pixels on any monitor, and pictures must not depend on a GPU.
app.commandLine.appendSwitch('force-device-scale-factor', '1');
app.commandLine.appendSwitch('force-color-profile', 'srgb');
app.commandLine.appendSwitch('disable-lcd-text');
// Android's WebView keeps all frames of a page in one process.
app.commandLine.appendSwitch('disable-site-isolation-trials');
app.disableHardwareAcceleration();
app.on('render-process-gone', (_event, _page, { reason }) =>
  exit(1, `The virtual phone's screen is gone: ${reason}.`),
);
// Electron turns SIGINT and SIGTERM into a quit.
app.on('before-quit', () => exit(0));
process.on('uncaughtException', (error) => exit(1, `The virtual phone failed: ${error.stack}`));

try {
  const options = readOptions(process.argv.slice(1));
  // Not `process.stdin`, which Electron replaces on Windows with a stream that ends at once.
  if (options.exitWithStdin)
    new Socket({ fd: 0, readable: true, writable: false })
      .on('error', () => {})
      .on('close', () => exit(0))
      .resume();
  start(options).catch((error: Error) => exit(1, error.message));
} catch (error) {
  exit(2, (error as Error).message);
}
