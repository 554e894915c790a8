import {
  chooseTreeSource,
  keepTreeCurrent,
  letGoOfUiAutomation,
  releaseUiAutomation,
  removeUiAutomator2,
} from '@shared/commands/devices';
import { settingsState } from '@shared/commands/settings';
import { type Command, implement, type Services } from '../command';
import { keepCurrent } from '../inspector/follow';

export function createTreeAccessCommands({ phones, bus, control }: Services): Command[] {
  // The default source and the consent for every device are settings.
  bus.subscribe(settingsState, () => {
    for (const { sources } of phones.devices) sources.updates.announce();
  });
  return [
    implement(chooseTreeSource, async ({ source }, context) => {
      const { sources } = (await context.phone()).device;
      if (source) await sources.choose(source);
      return sources.access;
    }),
    implement(keepTreeCurrent, async ({ whileDriving }, context) =>
      keepCurrent(await context.phone(), whileDriving, context.signal),
    ),
    implement(letGoOfUiAutomation, async () => {
      const idle = phones.devices.filter(
        ({ adb, sources }) => sources.holding && !control.stateOf(adb.serial).driver?.runId,
      );
      await Promise.all(idle.map(({ sources }) => sources.release()));
    }),
    implement(releaseUiAutomation, async ({ released }, context) =>
      (await context.phone()).device.sources.setReleased(released),
    ),
    implement(removeUiAutomator2, async (_, context) => ({
      removed: await (await context.phone()).device.sources.removeServer(context.signal),
    })),
  ];
}
