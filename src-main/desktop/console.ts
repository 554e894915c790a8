import { join } from 'node:path';
import { app, dialog, nativeTheme, powerMonitor, session, type BrowserWindow } from 'electron';
import type { ConsoleRequest } from '@main/surfaces/cli/command-line';
import { startHttpServer } from '@main/surfaces/http/start';
import { createHost } from '@main/host/create-host';
import { dataFolder } from '@main/host/home';
import { SocketClient } from '@main/host/socket-client';
import { SocketServer } from '@main/host/socket-server';
import { advanceClockTo } from '@shared/clock';
import { requestedDevice } from '@shared/commands/desktop';
import { settingsState } from '@shared/commands/settings';
import { describeError } from '@shared/errors';
import { appearanceSettings } from '@shared/settings/appearance';
import { logFailure, logged } from '@main/support/debug-log';
import { createDesktopCommands } from './commands';
import { Feeds } from './feeds';
import { connectWindow } from './ipc';
import { KeychainSecrets } from './secrets';
import { createWindow } from './window';
import { WindowState } from './window-state';

/** Whether this process may be the host. A console that is open already is brought to the front instead. */
async function takeOverHosting(home: string, device: string | undefined): Promise<boolean> {
  const other = await SocketClient.connect(home);
  if (!other) return true;
  return other
    .makeWay(device)
    .catch(logged('ask the other host to make way', true))
    .finally(() => other.close());
}

function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}

async function start(home: string, { device, display }: ConsoleRequest): Promise<void> {
  session.defaultSession.setPermissionRequestHandler((_contents, permission, decide) =>
    decide(permission === 'clipboard-sanitized-write'),
  );
  powerMonitor.on('resume', () => advanceClockTo(Date.now()));
  const secrets = new KeychainSecrets(home);
  // A damaged file is reported when a key is asked for.
  await secrets.load().catch(logged('read saved keys'));
  const host = createHost({
    home,
    secrets,
    hasWindow: () => true,
    startHttpServer,
    systemProxy: (url) => session.defaultSession.resolveProxy(url),
  });
  const { bus, table, settings, phones } = host;
  bus.subscribe(settingsState, () => (nativeTheme.themeSource = settings.get(appearanceSettings).theme));
  if (device !== undefined) bus.publish(requestedDevice, { device, display });

  const state = new WindowState(app.getPath('userData'));
  host.onClose(() => state.update());
  const window = createWindow(bus, state);
  const feeds = new Feeds(phones);
  phones.frameSource = feeds;
  table.add(createDesktopCommands(window, bus, state));
  connectWindow(window.webContents, host, feeds);

  const listen = (): Promise<SocketServer | null> =>
    SocketServer.listen(home, {
      table,
      makeWay(asked) {
        if (asked !== undefined) bus.publish(requestedDevice, { device: asked });
        bringToFront(window);
        return false;
      },
    });
  // Another process may have become the host while the window opened.
  const server = (await listen()) ?? ((await takeOverHosting(home, device)) ? await listen() : null);

  // The phones are let go first: no finger stays down, and no server of ours stays on them.
  app.once('will-quit', (event) => {
    event.preventDefault();
    server?.stopListening();
    feeds.close();
    setTimeout(() => app.exit(), 10_000);
    void host.close().finally(() => app.exit());
  });
  app.on('window-all-closed', () => app.quit());
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => app.quit());
}

export async function openConsole(request: ConsoleRequest): Promise<void> {
  const home = dataFolder();
  app.setName('Tapscope');
  app.setPath('userData', join(home, 'window'));
  if (!(await takeOverHosting(home, request.device))) return app.exit();
  // Electron would answer these with a dialog that blocks the main process, and the phone with it.
  process.on('uncaughtException', (error) => {
    console.error(error);
    logFailure('run the window’s process', error);
  });
  app
    .whenReady()
    .then(() => start(home, request))
    .catch((error: unknown) => {
      dialog.showErrorBox('Tapscope cannot start', describeError(error));
      app.exit(1);
    });
}
