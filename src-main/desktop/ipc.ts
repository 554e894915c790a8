import type { IpcMainEvent, IpcMainInvokeEvent, WebContents } from 'electron';
import type { Services } from '@main/commands/command';
import { monotonicNow } from '@shared/clock';
import { feedRequestSchema, windowCallSchema, type CallOutcome, type WindowMessage } from '@shared/bridge';
import { toErrorInfo } from '@shared/errors';
import type { Unsubscribe } from '@shared/topics';
import { logFailure } from '@main/support/debug-log';
import { cloneable } from './cloneable';
import type { Feeds } from './feeds';

/** The window's whole reach into the main process: calls of the command table, topics and video feeds. */
export function connectWindow(contents: WebContents, { table, bus }: Services, feeds: Feeds): void {
  const calls = new Map<number, AbortController>();
  let unsubscribe: Unsubscribe | undefined;
  const fromPage = (event: IpcMainEvent | IpcMainInvokeEvent): boolean =>
    event.senderFrame === contents.mainFrame;
  const post = (message: WindowMessage): void => {
    if (unsubscribe !== undefined) contents.send('message', message);
  };

  /** Nobody could see or stop what a page that is gone had started. */
  const forgetPage = (): void => {
    unsubscribe?.();
    unsubscribe = undefined;
    for (const call of calls.values()) call.abort();
    calls.clear();
  };
  contents.on('render-process-gone', forgetPage);
  contents.on('destroyed', forgetPage);
  contents.on('did-navigate', forgetPage);

  contents.ipc.on('listen', (event) => {
    if (!fromPage(event)) return;
    unsubscribe?.();
    unsubscribe = bus.subscribeToAll(({ name, retained }, value) =>
      contents.send('message', {
        type: 'topic',
        name,
        retained,
        value,
        at: monotonicNow(),
      } satisfies WindowMessage),
    );
  });

  contents.ipc.handle('call', async (event, message: unknown): Promise<CallOutcome> => {
    const parsed = windowCallSchema.safeParse(message);
    if (!parsed.success || !fromPage(event))
      return { error: { code: 'usage', message: 'That is not a call.' } };
    const { id, name, args, device, display } = parsed.data;
    const controller = new AbortController();
    calls.set(id, controller);
    try {
      const value = await table.callByName(name, args, {
        surface: 'window',
        actor: 'person',
        device,
        display,
        cwd: process.cwd(),
        env: process.env,
        signal: controller.signal,
        progress: (text, fraction) => post({ type: 'progress', id, text, fraction }),
      });
      return { value: cloneable(value) };
    } catch (error) {
      // The window passes over some failures, such as that of a thumbnail.
      logFailure('a call from the window', error);
      return { error: toErrorInfo(error) };
    } finally {
      if (calls.get(id) === controller) calls.delete(id);
    }
  });

  contents.ipc.on('cancel', (event, id: unknown) => {
    if (fromPage(event) && typeof id === 'number') calls.get(id)?.abort();
  });

  contents.ipc.on('feed', (event, message: unknown) => {
    const [port] = event.ports;
    const request = feedRequestSchema.safeParse(message);
    if (port && request.success && fromPage(event)) feeds.open(request.data, port);
    else port?.close();
  });
}
