import type { CrashKind } from '../contract';
import type { NewEntry } from './log';
import type { Phone } from './phone';
import { PROPERTIES } from './properties';

/** An entry of the system's drop box. */
export interface CrashRecord {
  tag: string;
  time: number;
  text: string;
}

const DROP_BOX_TAGS = { java: 'data_app_crash', native: 'data_app_native_crash', anr: 'data_app_anr' };

function report(kind: CrashKind, name: string, pid: number): NewEntry[] {
  if (kind === 'anr') {
    const message = `ANR in ${name} (${name}/.MainActivity)
PID: ${pid}
Reason: Input dispatching timed out (${name} is not responding. Waited 5003ms for MotionEvent)
Load: 1.2 / 0.8 / 0.4`;
    return [{ tag: 'ActivityManager', level: 'E', buffer: 'system', message }];
  }
  if (kind === 'native') {
    const signal = 'signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0';
    const tombstone = `*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***
Build fingerprint: '${PROPERTIES['ro.build.fingerprint']}'
ABI: 'arm64'
Cmdline: ${name}
pid: ${pid}, tid: ${pid}, name: main  >>> ${name} <<<
${signal}
Cause: null pointer dereference
backtrace:
      #00 pc 0000000000012a4c  /data/app/${name}/lib/arm64/libimage.so (decode_tile+44)
      #01 pc 00000000000131f0  /data/app/${name}/lib/arm64/libimage.so (decode+208)`;
    const fatal = { level: 'F', buffer: 'crash' } as const;
    return [
      { ...fatal, tag: 'libc', pid, message: `Fatal ${signal} in tid ${pid} (main), pid ${pid} (${name})` },
      { ...fatal, tag: 'DEBUG', pid: pid + 10_000, message: tombstone },
    ];
  }
  const message = `FATAL EXCEPTION: main
Process: ${name}, PID: ${pid}
java.lang.IllegalStateException: Could not load the order history
\tat ${name}.AccountActivity.showOrders(AccountActivity.kt:87)
\tat android.view.View.performClick(View.java:7659)
\tat android.os.Handler.dispatchMessage(Handler.java:99)
\tat android.os.Looper.loop(Looper.java:294)
\tat android.app.ActivityThread.main(ActivityThread.java:8177)
Caused by: java.lang.NullPointerException: orders must not be null
\tat ${name}.OrderStore.latest(OrderStore.kt:31)
\t... 5 more`;
  return [{ tag: 'AndroidRuntime', level: 'E', buffer: 'crash', pid, message }];
}

/** Logs a crash as Android does, and ends the app. */
export async function crash(phone: Phone, packageName: string, kind: CrashKind): Promise<void> {
  const pid = phone.processes.startApp(packageName);
  const entries = report(kind, packageName, pid);
  for (const entry of entries) phone.log.write(entry);
  const header = `Process: ${packageName}\nPID: ${pid}\nPackage: ${packageName} v1 (1.0)\nForeground: Yes\n\n`;
  const text = header + (entries.at(-1)?.message.replace(/^FATAL.*\n.*\n/, '') ?? '');
  phone.crashes.push({ tag: DROP_BOX_TAGS[kind], time: phone.now(), text });
  await phone.forceStop(packageName);
}
