import { denied, Failure, lines, readArguments, type Tool, unknownCommand } from '../shell/tool';
import { LARGEST_SIDE } from '../system/display';
import { isNamespace } from '../system/settings';
import { isOn, MIRRORED } from './switches';

const SMALLEST_SIDE = 200;
const LOWEST_DENSITY = 72;

export const wm: Tool = async (args, { phone }) => {
  const given = readArguments(args, '-d');
  const [command = '', value, rotation] = given.words;
  const display = phone.display(Number(given.value('-d') ?? 0));
  if (!display) return command === 'size' ? 'Physical size: 0x0\n' : 'Physical density: -1\n';
  const { panel, config } = display;
  const report = (physical: string | number, override: string | number | null): string =>
    lines([
      `Physical ${command}: ${physical}`,
      ...(override && override !== physical ? [`Override ${command}: ${override}`] : []),
    ]);

  if (command === 'size') {
    const { size } = config;
    if (!value) return report(`${panel.width}x${panel.height}`, size && `${size.width}x${size.height}`);
    if (value === 'reset') return display.change({ size: null });
    if (!/^\d+x\d+$/.test(value)) throw new Failure(`Error: bad size ${value}`, 255);
    const [width = 0, height = 0] = value
      .split('x')
      .map((side) => Math.min(Math.max(+side, SMALLEST_SIDE), LARGEST_SIDE));
    return display.change({ size: { width, height } });
  }
  if (command === 'density') {
    if (!value) return report(panel.density, config.density);
    if (value === 'reset' || Number(value) >= LOWEST_DENSITY)
      return display.change({ density: Number(value) || null });
    throw new Failure(`Error: density must be >= ${LOWEST_DENSITY}`, 255);
  }
  if (command === 'user-rotation') {
    const lock = display.id === 0 ? phone.rotation.lock : config.rotation;
    if (!value) return lock === null ? 'free\n' : `lock ${lock}\n`;
    const wanted = value === 'lock' ? Number(rotation ?? config.rotation) & 3 : null;
    return display.id === 0 ? phone.rotation.setLock(wanted) : display.change({ rotation: wanted ?? 0 });
  }
  if (command === 'dismiss-keyguard') return phone.power.unlock();
  throw unknownCommand(command);
};

export const settings: Tool = async (args, { phone }) => {
  const [verb, namespace = '', name = '', value] = readArguments(args, '--user').words;
  if (!isNamespace(namespace)) throw new Failure(`Invalid namespace '${namespace}'`, 255);
  const mirrored = namespace === 'global' ? MIRRORED[name] : undefined;
  const before = mirrored ? Number(await isOn(phone, mirrored)) : phone.settings.get(namespace, name);
  if (verb === 'get') return `${before}\n`;
  if (verb === 'list')
    return lines(
      phone.settings
        .list(namespace)
        .map((pair) => pair.join('='))
        .sort(),
    );
  if (verb !== 'delete' && (verb !== 'put' || value === undefined)) throw new Failure('Bad arguments', 255);
  if (phone.has('settings-denied')) throw denied(verb, 'WRITE_SECURE_SETTINGS');
  phone.settings.put(namespace, name, value ?? null);
  if (name.endsWith('_rotation')) await phone.rotation.apply();
  return verb === 'delete' ? `Deleted ${Number(before !== null)} rows\n` : 0;
};
