import { implement, type Command, type Services } from '@main/commands/command';
import { launchVirtualPhone, type RunningPhone } from '@main/setup/virtual-phone-process';
import { startVirtualPhone } from '@shared/commands/virtual';
import { deviceList } from '@shared/devices';

export function createVirtualCommands({ phones, bus, onClose }: Services): Command[] {
  const running = new Map<string, Promise<RunningPhone>>();
  /** By serial, once connected. One that leaves the list was disconnected, and nobody could reach it again. */
  const connected = new Map<string, () => unknown>();
  bus.subscribe(deviceList, ({ devices }) => {
    for (const [serial, stop] of connected) {
      if (devices.some((device) => device.serial === serial)) continue;
      connected.delete(serial);
      stop();
    }
  });
  onClose(async () => {
    await Promise.allSettled([...running.values()].map(async (phone) => (await phone).stop()));
  });
  return [
    implement(startVirtualPhone, async ({ profile }) => {
      let phone = running.get(profile);
      const forget = (): void => {
        if (running.get(profile) === phone) running.delete(profile);
      };
      if (!phone) {
        phone = launchVirtualPhone(['--port', '0', '--profile', profile]);
        running.set(profile, phone);
        phone.then(({ exited }) => exited).then(forget, forget);
      }
      const started = await phone;
      const { serial } = await phones.get(started.address);
      connected.set(serial, () => {
        forget();
        return started.stop();
      });
      return { serial };
    }),
  ];
}
