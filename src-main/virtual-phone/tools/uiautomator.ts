import { join } from '../bytes';
import { type Call, Failure, lines, readArguments, sleep, type Tool } from '../shell/tool';
import { FileError } from '../system/files';
import { dumpXml, hasRoot, waitForIdle, windowsXml } from './hierarchy';

const NOISE = lines([
  'java.io.FileNotFoundException: /data/system/theme_config/theme_compatibility.xml: open failed: ENOENT',
  '\tat libcore.io.IoBridge.open(IoBridge.java:574)',
  '\tat java.io.FileInputStream.<init>(FileInputStream.java:160)',
]);

/** Long enough for a rotation to be made meanwhile. */
const SLOW_DUMP_MS = 1000;

export const ALREADY_REGISTERED =
  'java.lang.IllegalStateException: UiAutomationService android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5e2d1c7already registered!';

const DUMP_STACK = [
  'com.android.uiautomator.core.UiAutomationShellWrapper.connect(UiAutomationShellWrapper.java:36)',
  'com.android.commands.uiautomator.DumpCommand.run(DumpCommand.java:78)',
  'com.android.commands.uiautomator.Launcher.main(Launcher.java:83)',
  'com.android.internal.os.RuntimeInit.main(RuntimeInit.java:359)',
];

/** Takes UiAutomation until the process ends. Returns false when somebody else has it. */
export function takeUiAutomation({ phone, pid, signal }: Call, callers: string[]): boolean {
  if (phone.uiAutomationHeld) {
    const message = `FATAL EXCEPTION: main
PID: ${pid}
${ALREADY_REGISTERED}
\tat android.os.Parcel.readException(Parcel.java:3024)
\tat android.app.UiAutomationConnection.registerUiTestAutomationServiceLocked(UiAutomationConnection.java:614)
\tat android.app.UiAutomation.connect(UiAutomation.java:337)
${callers.map((caller) => `\tat ${caller}`).join('\n')}`;
    phone.log.write({ tag: 'AndroidRuntime', level: 'E', buffer: 'crash', pid, message });
    return false;
  }
  phone.uiAutomationInUse = true;
  signal.addEventListener('abort', () => (phone.uiAutomationInUse = false));
  return true;
}

/** Like the real tool, it exits 0 on most failures and then leaves the previous file as it was. */
export const uiautomator: Tool = async ([command, ...args], call) => {
  const { phone, out, err } = call;
  const display = phone.display(0);
  if (command !== 'dump' || !display) return 'Usage: uiautomator <subcommand> [options]\n';
  const given = readArguments(args);
  const path = given.words.at(-1) ?? '/sdcard/window_dump.xml';
  if (!takeUiAutomation(call, DUMP_STACK)) throw new Failure('Killed', 137);
  if (phone.pace.delays.afterDump > 0 || phone.has('dump-restores-rotation')) {
    // It keeps the rotation that shows, not the one that was locked.
    const lock = phone.rotation.lock === null ? null : display.config.rotation;
    call.signal.addEventListener(
      'abort',
      () => void (lock === phone.rotation.lock || phone.rotation.setLock(lock)),
    );
  }
  if (phone.has('dump-noise')) await err(NOISE);
  // A new client has seen no events yet, so even a still screen costs it the quiet second.
  const quiet = phone.pace.delays.dumpQuiet;
  await phone.take('dumpQuiet', call.signal);
  if (phone.has('dump-restores-rotation') && quiet < SLOW_DUMP_MS) await sleep(SLOW_DUMP_MS, call.signal);
  const limits = { quiet, timeout: phone.pace.idleTimeout - quiet };
  if (phone.has('dump-error') || !(await waitForIdle(phone, display, limits, call.signal))) {
    throw new Failure('ERROR: could not get idle state.', 0);
  }
  if (!hasRoot(phone)) throw new Failure('ERROR: null root node returned by UiTestAutomationBridge.', 0);

  const xml = await (given.options.has('--windows') && !display.config.replay && !phone.has('dump-one-window')
    ? windowsXml(phone)
    : dumpXml(phone, display));
  await phone.stage.wasRead('dump');
  await phone.take('afterDump', call.signal);
  call.signal.throwIfAborted();
  try {
    if (path === '/dev/tty' || path === '/dev/stdout') await out(call.hasTerminal ? xml : '');
    else if (!phone.has('dump-unwritable')) phone.files.write(path, join(xml));
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
  }
  if (phone.has('dump-exits-1')) throw new Failure(NOISE, 1);
  return `UI hierchary dumped to: ${path}\n`;
};
