import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { version } from '@main/support/installation';
import { describeApi } from '@shared/commands/api';
import { implement, onPhone, type Command, type Services } from '../command';
import type { Phone } from '@main/device/phone';
import { phoneStatus, phoneStream, phoneTakeover } from '@shared/commands/phone-tools';
import { toErrorInfo } from '@shared/errors';
import { qualityPresets } from '@shared/video';
import { describeCommands } from './offered';
import { VideoSessions } from './video-sessions';

/** The `adb` on the PATH, if there is one, in its own words. Asking for its version starts no server. */
async function describeAdbProgram(): Promise<object> {
  const said = await promisify(execFile)('adb', ['version'], { timeout: 5000 }).catch(() => null);
  const field = (line: RegExp): string | null => line.exec(said?.stdout ?? '')?.[1] ?? null;
  return { path: field(/^Installed as (.+)/m), version: field(/^Version (\S+)/m) };
}

function ownership({ control, hasWindow }: Services, serial: string): object {
  const { driver, takenOver, paused } = control.stateOf(serial);
  const owner = takenOver || driver?.actor === 'person' ? 'human' : 'ai';
  return { owner, driver: driver?.title ?? null, paused, console: hasWindow(), mode: control.mode };
}

async function describeDevice(phone: Phone, signal: AbortSignal): Promise<object> {
  const property = async (name: string): Promise<string | null> =>
    (await phone.adb.run(['getprop', name], { signal })).stdout.trim() || null;
  const [model, android, api, { input, rotation, density }, foreground] = await Promise.all([
    property('ro.product.model'),
    property('ro.build.version.release'),
    property('ro.build.version.sdk'),
    phone.geometry(),
    phone.foreground(signal),
  ]);
  const { serial, displayId: display } = phone;
  return { serial, display, model, android, api, ...input, rotation, density, foreground };
}

export function createStateTools(services: Services): Command[] {
  const sessions = new VideoSessions();
  let program: Promise<object> | undefined;
  services.onClose(() => sessions.close());
  return [
    implement(phoneStatus, async (_, context) => {
      let own: object;
      try {
        const phone = await context.phone();
        const device = await describeDevice(phone, context.signal);
        own = { device, session: sessions.describe(phone), ...ownership(services, phone.serial) };
      } catch (error) {
        context.signal.throwIfAborted();
        own = { device: null, problem: toErrorInfo(error) };
      }
      const { devices, server } = await services.phones.directory.list();
      const adb = { ...server, ...(await (program ??= describeAdbProgram())) };
      return { tapscope: version, adb, devices, ...own };
    }),
    onPhone(phoneStream, async (phone, { action, quality, ...custom }, { signal }) => {
      if (action === 'stop') sessions.stop(phone);
      else if (action !== 'status') {
        const base = quality ? qualityPresets[quality] : sessions.qualityOf(phone);
        await sessions.start(phone, { ...base, ...custom }, signal);
      }
      return { session: sessions.describe(phone) };
    }),
    onPhone(phoneTakeover, ({ serial }, { owner }, context) => {
      if (owner) services.control.claim(serial, context, owner === 'ai');
      return ownership(services, serial);
    }),
    implement(describeApi, () => describeCommands(services.table.specs('api'))),
  ];
}
