/** The two hosts of a seeded run: one in this process, and the real console, whose pictures are video frames. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '@main/commands/command';
import { manualTouch } from '@shared/commands/manual';
import { settingsState, updateSettings } from '@shared/commands/settings';
import type { CommandSpec } from '@shared/commands/spec';
import { runEvents, type RunEvent } from '@shared/events';
import { openConsole } from './console';
import { temporaryFolder } from './environment';
import { startHost } from './host';
import { afterFirstUse } from './live-reader';

export interface Driver {
  home: string;
  call(spec: CommandSpec, args: object, caller?: Partial<Caller>): Promise<any>;
  /** Changes the screen from the phone's side, and waits until the host can have seen that. */
  change(work: () => Promise<unknown>): Promise<void>;
  /** A person touches the stage, and hands back. */
  takeOver?(point: [number, number]): Promise<void>;
  release(): Promise<void>;
  close(): Promise<unknown>;
}

interface DriverOptions {
  device: string;
  source: 'live' | 'dump';
  env: Record<string, string>;
  onEvent: (event: RunEvent) => void;
}

function homeFor(source: string) {
  const home = afterFirstUse(temporaryFolder());
  const settings = { version: 1, inspector: { source }, control: { previewMs: 0 } };
  writeFileSync(join(home, 'settings.json'), JSON.stringify(settings));
  return home;
}

export async function hostDriver({ device, source, env, onEvent }: DriverOptions): Promise<Driver> {
  const host = startHost({ device, home: homeFor(source), hasWindow: () => true });
  host.bus.subscribe(runEvents, onEvent);
  const phone = () => host.phones.get(device);
  await phone();
  return {
    home: host.home,
    call: (spec, args, caller) => host.call(spec, args as never, { env, ...caller }),
    async change(work) {
      const connected = await phone();
      await connected.adb.ensureConnected();
      connected.noteInput();
      await work();
      await connected.settle();
    },
    async takeOver(point) {
      const { epoch } = await (await phone()).geometry();
      for (const phase of ['down', 'up'] as const)
        await host.call(
          manualTouch,
          { phase, finger: 0, point, epoch },
          { surface: 'window', actor: 'person' },
        );
      await (await phone()).settle();
      host.control.handBack(device);
    },
    async release() {
      host.control.handBack(device);
      host.control.claim(device, host.caller(), false);
      await (await phone()).settle({ timeoutMs: 300 }).catch(() => {});
    },
    close: () => host.close(),
  };
}

export async function consoleDriver({ device, source, env, onEvent }: DriverOptions): Promise<Driver> {
  const { page, home, close } = await openConsole({ device, home: homeFor(source), env });
  let onSettings = () => {};
  await page.exposeFunction('onTopic', (name: string, value: RunEvent) =>
    name === runEvents.name ? onEvent(value) : onSettings(),
  );
  await page.evaluate(
    (topics) => {
      const { tapscope, onTopic } = window as any;
      tapscope.listen(({ name, value }: any) => topics.includes(name) && onTopic(name, value));
    },
    [runEvents.name, settingsState.name],
  );
  const call: Driver['call'] = async ({ name }, args) => {
    const outcome = await page.evaluate((sent) => (window as any).tapscope.call(sent), {
      id: -1,
      name,
      args,
      device,
    });
    if ('error' in outcome) throw new Error(outcome.error.message);
    return outcome.value;
  };
  return {
    home,
    call,
    change: (work) => work().then(() => sleep(500)),
    // A call's answer can overtake its events. Topics keep their order, so the one that this causes comes after them.
    async release() {
      const heard = new Promise<void>((resolve) => (onSettings = resolve));
      await Promise.all([heard, call(updateSettings, { section: 'control', patch: {} })]);
    },
    close,
  };
}
