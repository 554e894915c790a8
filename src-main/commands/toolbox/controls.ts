import { setMaxListeners } from 'node:events';
import { requirePackage } from '@main/device/apps/app-index';
import {
  readLanguage,
  readPermissions,
  setLanguage,
  setPermissions,
} from '@main/device/controls/app-settings';
import { changeControl, type ControlTarget, readControl } from '@main/device/controls/device-controls';
import {
  controlNames,
  readAppSettings,
  readControls,
  setAppLanguage,
  setAppPermissions,
  setControl,
} from '@shared/commands/controls';
import { type Command, type CommandContext, implement, type Services } from '../command';

export function createDeviceControlCommands({ phones }: Services): Command[] {
  async function targetOf(context: CommandContext, app?: string): Promise<ControlTarget> {
    const { adb, displayId, serial } = await context.phone();
    const { signal, surface, events } = context;
    if (app) await requirePackage(adb, app, signal);
    // A lone command's process ends at once, and would take its change with it.
    return {
      adb,
      displayId,
      signal,
      changes: phones.device(serial).changes,
      keep: surface === 'cli' && !events.runId,
    };
  }

  async function changing<Result>(context: CommandContext, change: Promise<Result>): Promise<Result> {
    const [phone] = await Promise.all([context.phone(), change.catch(() => {})]);
    phone.noteInput();
    return change;
  }

  return [
    implement(readControls, async (_, context) => {
      const target = await targetOf(context);
      // Each control's readings listen to the signal at once, and Node warns from eleven on.
      setMaxListeners(0, target.signal);
      return Promise.all(controlNames.map((name) => readControl(target, name)));
    }),
    implement(setControl, async ({ control, value, force }, context) =>
      changing(
        context,
        changeControl(await targetOf(context), control, String(value), Boolean(force ?? context.yes)),
      ),
    ),
    implement(readAppSettings, async ({ package: app }, context) => {
      const target = await targetOf(context, app);
      const [language, permissions] = await Promise.all([
        readLanguage(target, app),
        readPermissions(target, app),
      ]);
      return { language, permissions };
    }),
    implement(setAppLanguage, async ({ package: app, language }, context) => ({
      language: await changing(context, setLanguage(await targetOf(context, app), app, language)),
    })),
    implement(setAppPermissions, async ({ package: app, permissions }, context) => ({
      permissions: await changing(context, setPermissions(await targetOf(context, app), app, permissions)),
    })),
  ];
}
