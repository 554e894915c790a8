import type { z } from 'zod';
import { parseAddress } from '@main/adb/tcp';
import { unless } from '@main/support/waiting';
import { connectThroughServer, pair, requireAddress } from '@main/adb/wireless';
import { readDisplays } from '@main/device/displays/read-display';
import { lockOf, wake } from '@main/device/lock';
import { logged } from '@main/support/debug-log';
import { takeThumbnail } from '@shared/commands/coordinates';
import * as specs from '@shared/commands/devices';
import type { DeviceInfo } from '@shared/devices';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { capLongSide } from '@shared/geometry/sizes';
import { deviceSettings } from '@shared/settings/devices';
import { implement, onPhone, type Command, type Services } from '../command';
import { changedSettingsCommands, keepAwake } from './changed-settings';
import { examine } from './doctor';
import { createTreeAccessCommands } from './tree-access';
import { writeOutput } from '@main/support/write-output';

/** A phone that already trusts the key, or accepts it unasked, has answered by then. */
const PROMPT_GRACE_MS = 1000;
const RECENT_ADDRESSES = 8;

export function createDeviceCommands(services: Services): Command[] {
  const { phones, settings, control } = services;
  const { directory } = phones;
  const { server } = directory;
  const updateAwake = keepAwake(services);

  /** A phone is connected or shown even when that cannot be saved. */
  function remember(patch: Partial<z.output<typeof deviceSettings.schema>>): Promise<void> {
    return settings.update(deviceSettings, patch).catch(logged('remember the devices'));
  }

  /** A phone that is still asking its user counts as reached: its entry says what to do. */
  async function reach(serial: string): Promise<DeviceInfo> {
    await phones.connect(serial, PROMPT_GRACE_MS).catch((error: unknown) => {
      if (toErrorInfo(error).code !== 'unauthorised') throw error;
    });
    return directory.link(serial).info;
  }

  return [
    implement(specs.listDevices, async (_, { device }) => {
      const failure = device && (await reach(device).then(() => null, toErrorInfo));
      const list = await directory.list();
      if (!failure || list.devices.some(({ serial }) => serial === device)) return list;
      const problem = { message: failure.message, cure: failure.cure ?? '' };
      const named: DeviceInfo = { serial: device, state: 'offline', model: null, transport: null, problem };
      return { ...list, devices: [...list.devices, named] };
    }),
    implement(specs.followDevices, async () => {
      directory.follow();
      const { connected, lastShown } = settings.get(deviceSettings);
      for (const address of connected) phones.device(address);
      const { devices } = await directory.list();
      return { lastShown: devices.find(({ serial }) => serial === lastShown)?.serial ?? null };
    }),
    implement(specs.selectDevice, ({ serial, displayId }) => {
      phones.current = serial === null ? null : { serial, displayId };
      if (serial !== null) phones.device(serial);
      updateAwake();
      if (serial !== null && serial !== settings.get(deviceSettings).lastShown)
        void remember({ lastShown: serial });
    }),
    implement(specs.readDeviceFacts, async ({ serial }, { signal }) => {
      // The window may ask just after Disconnect, and a link would bring the phone back.
      if (!directory.snapshot.devices.some((it) => it.serial === serial))
        return { android: null, screen: null };
      const adb = directory.link(serial);
      const [release, sizes] = await Promise.all([
        adb.run(['getprop', 'ro.build.version.release'], { signal }),
        adb.run(['wm', 'size'], { signal }),
      ]);
      // An override comes last.
      const [, width, height] = [...sizes.stdout.matchAll(/size: (\d+)x(\d+)/g)].at(-1) ?? [];
      return {
        android: /^[\w.]+$/.exec(release.stdout.trim())?.[0] ?? null,
        screen: width ? { width: Number(width), height: Number(height) } : null,
      };
    }),
    implement(specs.connectDevice, async (args, { signal }) => {
      const address = /^([\w.-]+|\[.+\])$/.test(args.address) ? `${args.address}:5555` : args.address;
      requireAddress(address);
      await server.attach();
      if (server.running && !directory.has(address)) await connectThroughServer(server, address, { signal });
      const info = await reach(address);
      const { recentAddresses, connected } = settings.get(deviceSettings);
      const first = (list: string[]): string[] => [...new Set([address, ...list])].slice(0, RECENT_ADDRESSES);
      await remember({ recentAddresses: first(recentAddresses), connected: first(connected) });
      return info;
    }),
    implement(specs.disconnectDevice, async ({ serial }) => {
      await server.attach();
      const listed = server.find(serial);
      const { connected } = settings.get(deviceSettings);
      if (connected.includes(serial)) await remember({ connected: connected.filter((it) => it !== serial) });
      else if (!listed && !directory.has(serial)) {
        throw new TapscopeError('no-device', `There is no device "${serial}".`, {
          cure: 'See `tapscope devices`.',
          windowCure: '',
        });
      }
      control.stop(serial);
      await phones.disconnect(serial);
      if (listed && (parseAddress(serial) || serial.includes('._adb-tls-connect.'))) {
        await server.ask(`host:disconnect:${serial}`, 5000);
      }
      return { serial };
    }),
    implement(specs.pairDevice, async ({ address, code, connectPort }, { signal, progress }) =>
      reach(await pair(server, address, code, { connectPort, signal, onStage: progress })),
    ),
    implement(specs.listDisplays, async (_, context) => {
      // The display that the caller is on may be the one that has just gone.
      const phone = await phones.get(context.device, 0);
      const displays = (await readDisplays(phone.adb)).filter((display) => !display.private);
      if (displays.length > 0)
        return displays.map(({ id, name, size, rotation, on }) => ({ id, name, size, rotation, on }));
      const { input: size, rotation } = await phone.geometry();
      return [{ id: 0, name: 'Screen', size, rotation, on: true }];
    }),
    implement(specs.takeShot, async ({ out }, context) => {
      const file = context.path(out);
      if (/\.(webp|gif|bmp|tiff?|avif|heic|pdf|svg)$/i.test(file)) {
        throw new TapscopeError('usage', `A screenshot is a PNG or a JPEG, which ${out} does not name.`, {
          cure: 'End the name with .png or .jpg.',
        });
      }
      const mime = /\.jpe?g$/i.test(file) ? 'image/jpeg' : 'image/png';
      const [phone, { signal }] = [await context.phone(), context];
      const { input } = await unless(phone.geometry(), signal);
      const { bytes, size, source, blank } = await phone.capture({ mime, lossless: true, signal });
      await writeOutput(file, bytes);
      return { file, ...size, size, input, source, blank };
    }),
    onPhone(takeThumbnail, async (phone, _, { signal }) =>
      phone.capture({ size: capLongSide((await phone.geometry()).input, 800), mime: 'image/jpeg', signal }),
    ),
    onPhone(specs.askBlankCause, async (phone, _, { signal }) => ({ cause: await phone.blankCause(signal) })),
    onPhone(specs.askLock, async (phone, _, { signal }) => ({ lock: await lockOf(phone, signal) })),
    onPhone(specs.wakeDevice, async (phone, _, { signal }) => ({ lock: await wake(phone, signal) })),
    ...createTreeAccessCommands(services),
    ...changedSettingsCommands,
    implement(specs.checkDevice, (args, context) => examine(services, args, context)),
  ];
}
