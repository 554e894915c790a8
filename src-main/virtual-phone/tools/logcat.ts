import { type Arguments, Failure, readArguments, sleep, type Tool } from '../shell/tool';
import type { LogEntry } from '../system/log';

const LEVELS = 'VDIWEFS';
const BATCH_MS = 20;
/** A reader that falls this far behind loses lines, as it does when the real buffer wraps. */
const BACKLOG = 50_000;

function formatter(modes: string[]): (entry: LogEntry) => string {
  return ({ time, pid, level, tag, message }) => {
    const date = new Date(time)
      .toISOString()
      .replace('T', ' ')
      .slice(modes.includes('year') ? 0 : 5, -1);
    const stamp =
      (modes.includes('epoch') ? (time / 1000).toFixed(3).padStart(19) : date) +
      (modes.includes('usec') ? '000' : '') +
      (modes.includes('zone') || modes.includes('UTC') ? ' +0000' : '');
    const id = String(pid).padStart(5);
    const brief = `${level}/${tag.padEnd(8)}(${id}): ${message}\n`;
    if (modes.includes('raw')) return `${message}\n`;
    if (modes.includes('brief')) return brief;
    if (modes.includes('time')) return `${stamp} ${brief}`;
    if (modes.includes('long')) return `[ ${stamp} ${id}:${id} ${level}/${tag.padEnd(8)} ]\n${message}\n\n`;
    return `${stamp} ${modes.includes('uid') ? ' 1000 ' : ''}${id} ${id} ${level} ${tag.padEnd(8)}: ${message}\n`;
  };
}

function filter(given: Arguments): (entry: LogEntry) => boolean {
  const buffers = given.options.get('-b')?.flatMap((names) => names.split(',')) ?? ['all'];
  const least = new Map([['*', given.options.has('-s') ? 'S' : 'V']]);
  for (const spec of given.words.flatMap((word) => word.split(' '))) {
    const [tag = '', level = 'V'] = spec.split(':');
    least.set(tag, level.toUpperCase());
  }
  const pattern = new RegExp(given.value('-e') ?? '');
  return ({ pid, level, tag, message, buffer }) =>
    buffers.some((name) => [buffer, 'all', 'default'].includes(name)) &&
    pid === Number(given.value('--pid') ?? pid) &&
    LEVELS.indexOf(level) >= LEVELS.indexOf(least.get(tag) ?? least.get('*') ?? 'V') &&
    pattern.test(message);
}

/** `-t` and `-T` take a number of lines, a date with or without its year, or seconds since the epoch. */
function since(start: string, entries: LogEntry[], now: number): LogEntry[] {
  if (/^\d+$/.test(start)) return entries.slice(-Math.max(Number(start), 1));
  const year = /^\d{4}-/.test(start) ? '' : `${new Date(now).getUTCFullYear()}-`;
  const time = /^\d+\.\d+$/.test(start)
    ? Number(start) * 1000
    : Date.parse(`${year}${start.replace(' ', 'T')}Z`);
  if (Number.isNaN(time)) throw new Failure(`logcat: -T '${start}' not in time format.`);
  return entries.filter((entry) => entry.time >= time);
}

export const logcat: Tool = async (args, { phone, out, signal }) => {
  const { log } = phone;
  const given = readArguments(args, '-v -b -t -T -m -e --pid');
  if (given.options.has('-c')) return void (log.entries = []);
  const format = formatter(given.options.get('-v')?.flatMap((modes) => modes.split(',')) ?? []);
  const isWanted = filter(given);
  const start = given.value('-t') ?? given.value('-T');
  const follows = !given.options.has('-d') && !given.options.has('-t');
  const own = log.entries.filter(({ pid }) => pid === Number(given.value('--pid') ?? pid));
  const waiting = start ? since(start, own, phone.now()) : own;
  const add = (entry: LogEntry): void => {
    if (waiting.length < BACKLOG) waiting.push(entry);
  };
  log.on('entry', add);
  signal.addEventListener('abort', () => log.off('entry', add));

  let left = Number(given.value('-m') ?? Infinity);
  await out('--------- beginning of main\n');
  for (;;) {
    const batch = waiting.splice(0).filter(isWanted).slice(0, left);
    left -= batch.length;
    await out(batch.map(format).join(''));
    if (!follows || left === 0) return 0;
    if (waiting.length === 0) await new Promise((resolve) => log.once('entry', resolve));
    await sleep(BATCH_MS, signal);
  }
};
