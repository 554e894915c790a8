import { choose } from './choice';

/** How slow and how restless the phone is. */
export const PACES = { quick: { isReal: false }, real: { isReal: true } };
export type PaceName = keyof typeof PACES;

/** In milliseconds. The dump's total of 2.2 s is widely reported; the other times are assumed. */
const TIMES = {
  roundTrip: 40,
  input: 500,
  /** A call to a system service: `dumpsys`, `am`, `pm`, `wm`, `settings`. */
  service: 200,
  appProcess: 700,
  beforeScreencap: 150,
  afterScreencap: 450,
  dumpQuiet: 1000,
  afterDump: 500,
  /** After `appProcess`, which makes the reader's start one second. */
  readerStart: 300,
  beforeLiveRead: 55,
  afterLiveRead: 55,
  appiumQuiet: 500,
  beforeAppiumRead: 150,
  afterAppiumRead: 150,
  /** From the encoder to the link, and from an input to the app. Only a slow phone has these. */
  videoLag: 0,
  reaction: 0,
};
const HABITS = { caret: 500, clock: 60_000, transitions: 300, lateContent: 800, scrollbars: 1200 };
const IDLE_TIMEOUT_MS = 10_000;

export type Delay = keyof typeof TIMES;
type Habit = keyof typeof HABITS;

/** A habit is switched with a boolean, or given a time of its own in milliseconds. */
export interface PaceOptions extends Partial<Record<Habit, boolean | number>> {
  /** Multiplies every time that is not given here: 0.1 is the same phone, ten times as fast. */
  factor?: number;
  /** In place of the pace's own. */
  times?: Partial<Record<Delay, number>>;
  /** Whether commands and round trips take a real phone's time. */
  slow?: boolean;
  /** A spinner over every screen. It makes frames and keeps a dump waiting. */
  spinner?: 'centre' | 'corner' | false;
}

/** The time of each habit in milliseconds, or 0 when it is off. */
export type Habits = Record<Habit, number> & Required<Pick<PaceOptions, 'spinner'>>;

export interface Pace {
  delays: Record<Delay, number>;
  habits: Habits;
  idleTimeout: number;
}

export function createPace(name: PaceName, options: PaceOptions = {}): Pace {
  const { isReal } = PACES[choose('pace', name, PACES)];
  const { factor = 1, slow = isReal, spinner = false } = options;
  if (!(factor > 0 && factor < Infinity)) throw new Error('The factor of a pace must be above zero.');
  const habits = Object.entries(HABITS).map(([habit, time]) => {
    const given = options[habit as Habit] ?? isReal;
    return [habit, given === true ? time * factor : Number(given)];
  });
  const delays = Object.entries(TIMES).map(([delay, time]) => [delay, slow ? time * factor : 0]);
  return {
    delays: { ...(Object.fromEntries(delays) as Pace['delays']), ...options.times },
    habits: { ...(Object.fromEntries(habits) as Record<Habit, number>), spinner },
    idleTimeout: IDLE_TIMEOUT_MS * factor,
  };
}

const START_DELAYS = new Map<string, Delay>([
  ['input', 'input'],
  ['screencap', 'beforeScreencap'],
  ...['app_process', 'uiautomator', 'monkey'].map((name): [string, Delay] => [name, 'appProcess']),
  ...['dumpsys', 'am', 'pm', 'wm', 'settings', 'cmd'].map((name): [string, Delay] => [name, 'service']),
]);

/** What a command waits for before it does anything. */
export function startDelay([name = '', first]: string[]): Delay | undefined {
  if (name === 'am' && first === 'instrument') return 'appProcess';
  return START_DELAYS.get(name === 'cmd' && first === 'input' ? first : name);
}
