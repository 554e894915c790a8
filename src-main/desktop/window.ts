import { BrowserWindow, nativeTheme, screen, type Rectangle } from 'electron';
import { logged } from '@main/support/debug-log';
import { installedPath } from '@main/support/installation';
import { monotonicNow } from '@shared/clock';
import { desktopNotice } from '@shared/commands/desktop';
import type { Bus } from '@shared/topics';
import type { WindowState } from './window-state';

/** A page that crashes again this soon would only loop, so its reload waits. */
const crashLoopMs = 3000;

/** The monitor that the window was on may be gone, or smaller now. */
function fitToScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea;
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width));
  const y = Math.max(area.y, Math.min(bounds.y, area.y + area.height - height));
  return { x, y, width, height };
}

export function createWindow(bus: Bus, state: WindowState): BrowserWindow {
  const { bounds, maximised } = state.value;
  const window = new BrowserWindow({
    title: 'Tapscope',
    ...(bounds ? fitToScreen(bounds) : { width: 1440, height: 900 }),
    minWidth: 960,
    minHeight: 600,
    icon: installedPath('resources/icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e1116' : '#eef0f4',
    webPreferences: {
      preload: installedPath('out/preload/bridge.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      // The agent takes its pictures from this window's decoder, also while the window is hidden.
      backgroundThrottling: false,
    },
  });
  if (maximised) window.maximize();
  window.on(
    'close',
    () => void state.update({ bounds: window.getNormalBounds(), maximised: window.isMaximized() }),
  );
  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-frame-navigate', (event) => event.preventDefault());

  let crashedAt = 0;
  const load = (): void => {
    if (!window.isDestroyed())
      window.loadFile(installedPath('out/renderer/index.html')).catch(logged('load the window'));
  };
  webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'clean-exit') return;
    bus.publish(
      desktopNotice,
      `The window's process ended (${reason}) and was restarted. What it had started was stopped; its runs are kept.`,
    );
    setTimeout(load, Math.max(0, crashedAt + crashLoopMs - monotonicNow()));
    crashedAt = monotonicNow();
  });
  load();
  return window;
}
