/** The services behind Quick Settings and an app's own settings. */
import { type Call, readArguments, type Tool, unknownCommand } from '../shell/tool';
import type { Phone } from '../system/phone';

/** The rows of the global settings that mirror a switch. */
export const MIRRORED: Record<string, string> = {
  wifi_on: 'wifi',
  airplane_mode_on: 'airplane_mode',
  bluetooth_on: 'bluetooth',
};

export async function isOn(phone: Phone, id: string): Promise<boolean> {
  return Boolean((await phone.display(0)?.state())?.toggles[id]);
}

async function setSwitch({ phone }: Call, id: string, on: boolean): Promise<void> {
  await Promise.all(phone.displays.map(({ page }) => page.setToggle(id, on)));
}

export const svc: Tool = ([service, verb], call) => {
  if (service !== 'wifi' || (verb !== 'enable' && verb !== 'disable')) throw unknownCommand(service);
  return setSwitch(call, 'wifi', verb === 'enable');
};

export const SWITCH_SERVICES: Record<string, Tool> = {
  async uimode([command, mode], call) {
    if (command !== 'night') throw unknownCommand(command);
    if (mode) await setSwitch(call, 'dark_theme', mode === 'yes');
    return `Night mode: ${(await isOn(call.phone, 'dark_theme')) ? 'yes' : 'no'}\n`;
  },
  async connectivity([command, verb], call) {
    if (command !== 'airplane-mode') throw unknownCommand(command);
    const wasOn = await isOn(call.phone, 'airplane_mode');
    if (!verb) return wasOn ? 'enabled\n' : 'disabled\n';
    return setSwitch(call, 'airplane_mode', verb === 'enable');
  },
  statusbar([command = ''], { phone }) {
    if (!['expand-notifications', 'expand-settings', 'collapse'].includes(command))
      throw unknownCommand(command);
    return phone.setShade(command !== 'collapse');
  },
  locale(args, { phone }) {
    const given = readArguments(args, '--user --locales');
    const [command, name = ''] = given.words;
    const app = phone.packages.get(name);
    if (!app) return `Unknown package ${name} for userId 0\n`;
    if (command === 'get-app-locales') return `Locales for ${name} for user 0 are [${app.locales}]\n`;
    if (command !== 'set-app-locales') throw unknownCommand(command);
    app.locales = given.value('--locales') ?? '';
    return phone.updateScreens();
  },
  location(args, { phone }) {
    const [latitude, longitude] =
      readArguments(args, '--location').value('--location')?.split(',').map(Number) ?? [];
    if (latitude !== undefined && longitude !== undefined) phone.location = { latitude, longitude };
    if (args.includes('remove-test-provider')) phone.location = null;
  },
};
