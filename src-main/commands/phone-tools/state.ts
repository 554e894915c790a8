import { version } from '@main/support/installation';
import { implement, type Command, type Services } from '../command';
import type { Phone } from '@main/device/phone';
import { phoneStatus, phoneStream, phoneTakeover, type ToolResult } from '@shared/commands/phone-tools';
import { toErrorInfo } from '@shared/errors';
import { qualityPresets } from '@shared/video';
import { describeAdbProgram, type AdbProgram } from './adb-program';
import { VideoSessions, withQuality } from './sessions';

function ownership({ control, hasWindow }: Services, serial: string): ToolResult {
  const { driver, takenOver, paused } = control.stateOf(serial);
  const owner = takenOver || driver?.actor === 'person' ? 'human' : 'ai';
  return { owner, driver: driver?.title ?? null, paused, console: hasWindow(), mode: control.mode };
}

async function describeDevice(phone: Phone, signal: AbortSignal): Promise<ToolResult> {
  const property = async (name: string): Promise<string | null> =>
    (await phone.adb.run(['getprop', name], { signal })).stdout.trim() || null;
  const [model, android, api, { input, rotation, density }, foreground] = await Promise.all([
    property('ro.product.model'),
    property('ro.build.version.release'),
    property('ro.build.version.sdk'),
    phone.geometry(),
    phone.foreground(signal),
  ]);
  return {
    serial: phone.serial,
    display: phone.displayId,
    model,
    android,
    api,
    ...input,
    rotation,
    density,
    foreground,
  };
}

export function createStateTools(services: Services): Command[] {
  const sessions = new VideoSessions();
  let program: Promise<AdbProgram> | undefined;
  services.onClose(() => sessions.close());
  return [
    implement(phoneStatus, async (_, context) => {
      let own: ToolResult;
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
    implement(phoneStream, async ({ action, quality, ...custom }, context) => {
      const phone = await context.phone();
      if (action === 'stop') sessions.stop(phone);
      else if (action !== 'status') {
        const base = quality ? qualityPresets[quality] : sessions.qualityOf(phone);
        await sessions.start(phone, withQuality(base, custom), context.signal);
      }
      return { session: sessions.describe(phone) };
    }),
    implement(phoneTakeover, async ({ owner }, context) => {
      const { serial } = await context.phone();
      if (owner) services.control.claim(serial, context, owner === 'ai');
      return ownership(services, serial);
    }),
  ];
}
