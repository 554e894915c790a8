import type { Touch } from '../contract';
import { Failure, hasFlag, lines, readArguments, type Tool, untilAborted } from '../shell/tool';
import type { Display } from '../system/display';

const DEVICE = '/dev/input/event2';
/** Like many touch panels, it counts in units of its own and knows nothing of rotation. */
const PANEL_MAX = 4095;
const CODES = {
  EV_SYN: 0,
  EV_KEY: 1,
  EV_ABS: 3,
  SYN_REPORT: 0,
  BTN_TOUCH: 0x14a,
  UP: 0,
  DOWN: 1,
  ABS_MT_SLOT: 0x2f,
  ABS_MT_POSITION_X: 0x35,
  ABS_MT_POSITION_Y: 0x36,
  ABS_MT_TRACKING_ID: 0x39,
};
type Label = keyof typeof CODES;
type Event = [type: Label, code: Label, value: Label | number];

const hex = (value: number, digits: number): string => (value >>> 0).toString(16).padStart(digits, '0');

function panelPoint({ x, y }: Touch, { size, config }: Display): number[] {
  const [u, v] = [x / size.width, y / size.height];
  const shares =
    [
      [u, v],
      [1 - v, u],
      [1 - u, 1 - v],
      [v, 1 - u],
    ][config.rotation] ?? [];
  return shares.map((share) => Math.min(Math.round(share * (PANEL_MAX + 1)), PANEL_MAX));
}

function capabilities(labelled: boolean): string {
  const name = (code: Label): string => (labelled ? code.padEnd(20) : hex(CODES[code], 4));
  const axes: [Label, number][] = [
    ['ABS_MT_SLOT', 9],
    ['ABS_MT_POSITION_X', PANEL_MAX],
    ['ABS_MT_POSITION_Y', PANEL_MAX],
    ['ABS_MT_TRACKING_ID', 65_535],
  ];
  return lines([
    '  events:',
    `    KEY (0001): ${name('BTN_TOUCH')} `,
    ...axes.map(
      ([code, max], index) =>
        `    ${index ? ' '.repeat(11) : 'ABS (0003):'} ${name(code)}  : value 0, min 0, max ${max}, fuzz 0, flat 0, resolution 0`,
    ),
    '  input props:\n    INPUT_PROP_DIRECT',
  ]);
}

/** Only real fingers show here: injected events never pass the kernel. */
export const getevent: Tool = async (args, { phone, out, signal }) => {
  const given = readArguments(args);
  const [device] = given.words;
  const display = phone.display(0);
  if (!display || (device && device !== DEVICE))
    throw new Failure(`could not open ${device}, No such file or directory`);
  const labelled = hasFlag(given, 'l');
  const heading = `add device 1: ${DEVICE}\n  name:     "virtual_touchscreen"\n`;
  if (hasFlag(given, 'p') || hasFlag(given, 'i')) return heading + capabilities(labelled);

  const format = ([type, code, value]: Event): string => {
    const time = hasFlag(given, 't') ? `[${(performance.now() / 1000).toFixed(6).padStart(15)}] ` : '';
    const number = hex(typeof value === 'number' ? value : CODES[value], 8);
    const fields = labelled
      ? [type.padEnd(12), code.padEnd(20), (typeof value === 'number' ? number : value).padEnd(20)]
      : [hex(CODES[type], 4), hex(CODES[code], 4), number];
    return `${time}${device ? '' : `${DEVICE}: `}${fields.join(' ')}`;
  };
  let [last, trackingId]: [number[], number] = [[], 0];
  const report = (touch: Touch): void => {
    const point = panelPoint(touch, display);
    const events: Event[] = [];
    if (touch.action !== 'move') {
      const isDown = touch.action === 'down';
      events.push(
        ['EV_ABS', 'ABS_MT_TRACKING_ID', isDown ? trackingId++ : -1],
        ['EV_KEY', 'BTN_TOUCH', isDown ? 'DOWN' : 'UP'],
      );
    }
    // The kernel leaves out a value that has not changed, even from one touch to the next.
    for (const [axis, code] of (['ABS_MT_POSITION_X', 'ABS_MT_POSITION_Y'] as const).entries())
      if (point[axis] !== last[axis]) events.push(['EV_ABS', code, point[axis] ?? 0]);
    last = point;
    events.push(['EV_SYN', 'SYN_REPORT', 0]);
    void out(lines(events.map(format)));
  };
  phone.input.on('finger', report);
  if (!device && !hasFlag(given, 'q')) await out(heading);
  await untilAborted(signal);
  phone.input.off('finger', report);
  return 0;
};
