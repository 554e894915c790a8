import * as specs from '@shared/commands/devices';
import { settingsState } from '@shared/commands/settings';
import { implement, onPhone, type Command, type Services } from '../command';
import { keepCurrent } from '../inspector/follow';

export function createTreeAccessCommands({ phones, bus, control }: Services): Command[] {
  // The default source and the consent for every device are settings.
  bus.subscribe(settingsState, () => {
    for (const { sources } of phones.devices) sources.updates.announce();
  });
  return [
    onPhone(specs.chooseTreeSource, async ({ device: { sources } }, { source }) => {
      if (source) await sources.choose(source);
      return sources.access;
    }),
    onPhone(specs.keepTreeCurrent, (phone, { whileDriving }, { signal }) =>
      keepCurrent(phone, whileDriving, signal),
    ),
    implement(specs.letGoOfUiAutomation, async () => {
      const idle = phones.devices.filter(
        ({ adb, sources }) => sources.holding && !control.stateOf(adb.serial).driver?.runId,
      );
      await Promise.all(idle.map(({ sources }) => sources.release()));
    }),
    onPhone(specs.releaseUiAutomation, ({ device }, { released }) => device.sources.setReleased(released)),
    onPhone(specs.removeUiAutomator2, async ({ device }, _, { signal }) => ({
      removed: await device.sources.removeServer(signal),
    })),
  ];
}
