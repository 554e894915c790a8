/** Appium's UiAutomator2 server, as `am instrument` runs it. Its port exists only inside the phone. */
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { type AdbStream, asSocket } from '../adbd/stream';
import { type Call, Failure, lines, untilAborted } from '../shell/tool';
import { APPIUM_SERVER } from '../system/processes';
import { takeUiAutomation } from '../tools/uiautomator';
import { AppiumServer } from './server';

const SOCKET = 'tcp:6790';
export const INSTRUMENTATION = `${APPIUM_SERVER}.test/androidx.test.runner.AndroidJUnitRunner`;

export async function instrument(component: string, call: Call): Promise<string> {
  const { phone, signal } = call;
  const isInstalled = [APPIUM_SERVER, `${APPIUM_SERVER}.test`].every((name) => phone.packages.get(name));
  if (!isInstalled || !component.startsWith(`${APPIUM_SERVER}.test/`)) {
    await call.out(
      `INSTRUMENTATION_STATUS: Error=Unable to find instrumentation info for: ComponentInfo{${component}}\n`,
    );
    throw new Failure(`android.util.AndroidException: INSTRUMENTATION_FAILED: ${component}`);
  }
  const crashed = lines(['INSTRUMENTATION_RESULT: shortMsg=Process crashed.', 'INSTRUMENTATION_CODE: 0']);
  if (!takeUiAutomation(call, ['android.app.Instrumentation.getUiAutomation(Instrumentation.java:2410)']))
    return crashed;

  const pid = phone.processes.startApp(APPIUM_SERVER);
  const appium = new AppiumServer({ ...call, pid });
  phone.appium = appium;
  const ended = new AbortController();
  const server = createServer((request, response) => {
    void text(request)
      .catch(() => '')
      .then((body) => appium.answer(request.method ?? '', request.url ?? '', body))
      .then(([status, value]) => {
        const body = JSON.stringify({ sessionId: appium.sessionId, value });
        response.writeHead(status, {
          'content-type': 'application/json',
          'content-length': Buffer.byteLength(body),
        });
        response.end(body, () => appium.isFinished && ended.abort());
      });
  });
  const streams = new Set<AdbStream>();
  phone.sockets.set(SOCKET, (stream) => {
    streams.add(stream);
    stream.closed.addEventListener('abort', () => streams.delete(stream));
    server.emit('connection', asSocket(stream));
  });
  const onStop = (stopped: number): void => {
    if (stopped === pid) ended.abort();
  };
  phone.processes.on('stop', onStop);
  await untilAborted(AbortSignal.any([signal, ended.signal]));

  phone.processes.off('stop', onStop).end(pid);
  phone.appium = null;
  phone.sockets.delete(SOCKET);
  for (const stream of streams) void stream.end();
  return appium.isFinished ? '\nOK (1 test)\n\n' : crashed;
}
