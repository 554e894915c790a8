import { listChanges, restoreChanges } from '@shared/commands/devices';
import { controlState } from '@shared/commands/control';
import { settingsState } from '@shared/commands/settings';
import { TapscopeError } from '@shared/errors';
import { deviceSettings } from '@shared/settings/devices';
import { onPhone, type Command, type Services } from '../command';
import { SELF_TEST } from './doctor';

/** Keeps awake the phone on the stage and each that a run drives. Returns what to call when the stage changes. */
export function keepAwake({ phones, bus, settings }: Services): () => void {
  let driven: string[] = [];
  const update = (): void => {
    const wanted = settings.get(deviceSettings).keepAwake ? [phones.current?.serial, ...driven] : [];
    for (const { adb, awake } of phones.devices) void awake.set(wanted.includes(adb.serial));
  };
  bus.subscribe(settingsState, update);
  bus.subscribe(controlState, ({ devices }) => {
    driven = devices
      .filter(({ driver }) => driver && (driver.runId || driver.title === SELF_TEST))
      .map(({ serial }) => serial);
    update();
  });
  return update;
}

export const changedSettingsCommands: Command[] = [
  onPhone(listChanges, async ({ device: { changes } }) => {
    await changes.settled();
    return changes.list();
  }),
  onPhone(restoreChanges, async ({ device: { changes } }, { id }) => {
    await changes.settled();
    const chosen = changes.list().filter((change) => change.id === (id ?? change.id));
    if (id !== undefined && chosen.length === 0) {
      throw new TapscopeError('usage', `Tapscope has not changed ${JSON.stringify(id)} on this phone.`, {
        cure: '`tapscope changes` lists what it has changed.',
        windowCure: '',
      });
    }
    await changes.restore(id);
    return chosen;
  }),
];
