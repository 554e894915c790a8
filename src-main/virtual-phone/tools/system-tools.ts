import { Failure, hasFlag, lines, readArguments, sleep, type Tool } from '../shell/tool';
import type { Phone } from '../system/phone';
import type { Process } from '../system/processes';
import { PROPERTIES } from '../system/properties';

const date: Tool = (args, { phone }) => {
  const now = new Date(phone.now());
  const [Y, m, d, H, M, S, milliseconds] = now.toISOString().split(/\D/);
  const [a, , b] = now.toUTCString().split(/,? /);
  const fields: Record<string, string | undefined> = {
    ...{ Y, m, d, H, M, S, a, b, z: '+0000', Z: 'GMT', F: `${Y}-${m}-${d}`, T: `${H}:${M}:${S}` },
    s: String(Math.floor(now.getTime() / 1000)),
    N: `${milliseconds}000000`,
    '3N': milliseconds,
  };
  const format = args.find((word) => word.startsWith('+'))?.slice(1) ?? '%a %b %d %T %Z %Y';
  return `${format.replace(/%(3N|.)/g, (found, field: string) => fields[field] ?? found)}\n`;
};

const FIXED_COLUMNS = { PPID: 1, VSZ: 14_800_000, S: 'S' };

const ps: Tool = (args, { phone }) => {
  const given = readArguments(args, '-o -p');
  const usual = hasFlag(given, 'f')
    ? 'UID,PID,PPID,C,STIME,TTY,TIME,CMD'
    : 'USER,PID,PPID,VSZ,RSS,WCHAN,ADDR,S,NAME';
  const columns = (given.value('-o') ?? usual).toUpperCase().split(',');
  const rows = phone.processes
    .all()
    .filter(({ pid }) => pid === Number(given.value('-p') ?? pid))
    .map(({ pid, user, name, line }) => {
      const fields: Record<string, string | number> = { ...FIXED_COLUMNS, PID: pid, RSS: 96_000 + pid };
      Object.assign(fields, { USER: user, UID: user, NAME: name, ARGS: line, CMD: line, CMDLINE: line });
      return columns.map((column) => String(fields[column] ?? 0));
    });
  const padded = [columns, ...rows].map((row) => row.map((cell) => cell.padEnd(8)));
  return lines(padded.map((row) => row.join(' ').trimEnd()));
};

function matching(args: string[], phone: Phone, ownPid: number): Process[] {
  const given = readArguments(args);
  const pattern = new RegExp(given.words.at(-1) ?? '^$');
  return phone.processes
    .all()
    .filter(({ pid, name, line }) => pid !== ownPid && pattern.test(hasFlag(given, 'f') ? line : name));
}

function kill(processes: Process[]): number {
  for (const process of processes) {
    if (!process.kill) throw new Failure(`kill: ${process.pid}: Operation not permitted`);
    process.kill();
  }
  return Number(processes.length === 0);
}

export const SYSTEM_TOOLS: Record<string, Tool> = {
  ':': () => 0,
  appops: () => 0,
  date,
  false: () => 1,
  setprop: ([name = '', value = ''], { phone }) => void phone.properties.set(name, value),
  getprop: ([name, fallback = ''], { phone }) =>
    lines(
      name
        ? [PROPERTIES[name] ?? (phone.properties.get(name) || fallback)]
        : Object.entries(PROPERTIES).map(([key, value]) => `[${key}]: [${value}]`),
    ),
  id: () => 'uid=2000(shell) gid=2000(shell) groups=2000(shell),1004(input),1007(log) context=u:r:shell:s0\n',
  kill: (args, { phone }) => kill(phone.processes.all().filter(({ pid }) => args.includes(String(pid)))),
  log(args, { phone, pid }) {
    const given = readArguments(args, '-t -p');
    const level = given.value('-p')?.toUpperCase();
    phone.log.write({ tag: given.value('-t') ?? 'log', level, pid, message: given.words.join(' ') });
  },
  pgrep: (args, { phone, pid }) =>
    lines(matching(args, phone, pid).map((process) => String(process.pid))) || 1,
  pidof(names, { phone }) {
    const pids = phone.processes.all().flatMap(({ pid, name }) => (names.includes(name) ? [pid] : []));
    return pids.length > 0 ? `${pids.join(' ')}\n` : 1;
  },
  pkill: (args, { phone, pid }) => kill(matching(args, phone, pid)),
  ps,
  pwd: () => '/\n',
  sleep: ([seconds], { signal }) => sleep(Number(seconds) * 1000, signal),
  stty: (_args, { window }) => (window ? `${window.rows} ${window.columns}\n` : 1),
  true: () => 0,
  uname: ([option]) => (option === '-m' ? 'aarch64\n' : 'Linux localhost 6.1.0-virtual aarch64\n'),
};
