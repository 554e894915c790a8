import { Failure, lines, readArguments, type Tool } from '../shell/tool';
import { LARGEST_SIDE } from '../system/display';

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
    if (!value) return `lock ${config.rotation}\n`;
    return value === 'lock' && rotation ? display.change({ rotation: Number(rotation) & 3 }) : 0;
  }
  if (command === 'dismiss-keyguard') return 0;
  throw new Failure(`Unknown command: ${command}`, 255);
};

export const settings: Tool = async (args, { phone }) => {
  const [verb, namespace = '', name = '', value] = readArguments(args, '--user').words;
  const values = phone.settings.get(namespace);
  const display = phone.display(0);
  if (!values) throw new Failure(`Invalid namespace '${namespace}'`, 255);
  phone.settings.get('system')?.set('user_rotation', String(display?.config.rotation));
  if (verb === 'get') return `${values.get(name) ?? 'null'}\n`;
  if (verb === 'list') return lines([...values].map((pair) => pair.join('=')).sort());
  if (verb === 'delete') return `Deleted ${Number(values.delete(name))} rows\n`;
  if (verb !== 'put' || value === undefined) throw new Failure('Bad arguments', 255);
  values.set(name, value);
  return name === 'user_rotation' ? display?.change({ rotation: Number(value) & 3 }) : 0;
};
