import { setMaxListeners } from 'node:events';
import { requirePackage } from '@main/device/apps/app-index';
import * as appSettings from '@main/device/controls/app-settings';
import { changeControl, type ControlTarget, readControl } from '@main/device/controls/device-controls';
import * as specs from '@shared/commands/controls';
import { type Command, type CommandContext, implement } from '../command';

async function targetOf(context: CommandContext, app?: string): Promise<ControlTarget> {
  const { adb, displayId, device } = await context.phone();
  const { signal, surface, events } = context;
  if (app) await requirePackage(adb, app, signal);
  // A lone command's process ends at once, and would take its change with it.
  return { adb, displayId, signal, changes: device.changes, keep: surface === 'cli' && !events.runId };
}

async function changing<Result>(context: CommandContext, change: Promise<Result>): Promise<Result> {
  const [phone] = await Promise.all([context.phone(), change.catch(() => {})]);
  phone.noteInput();
  return change;
}

export const deviceControlCommands: Command[] = [
  implement(specs.readControls, async (_, context) => {
    const target = await targetOf(context);
    // Each control's readings listen to the signal at once, and Node warns from eleven on.
    setMaxListeners(0, target.signal);
    return Promise.all(specs.controlNames.map((name) => readControl(target, name)));
  }),
  implement(specs.setControl, async ({ control, value, force }, context) =>
    changing(
      context,
      changeControl(await targetOf(context), control, String(value), Boolean(force ?? context.yes)),
    ),
  ),
  implement(specs.readAppSettings, async ({ package: app }, context) => {
    const target = await targetOf(context, app);
    const [language, permissions] = await Promise.all([
      appSettings.readLanguage(target, app),
      appSettings.readPermissions(target, app),
    ]);
    return { language, permissions };
  }),
  implement(specs.setAppLanguage, async ({ package: app, language }, context) => ({
    language: await changing(context, appSettings.setLanguage(await targetOf(context, app), app, language)),
  })),
  implement(specs.setAppPermissions, async ({ package: app, permissions }, context) => ({
    permissions: await changing(
      context,
      appSettings.setPermissions(await targetOf(context, app), app, permissions),
    ),
  })),
];
