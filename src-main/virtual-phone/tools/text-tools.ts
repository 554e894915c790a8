import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { type Call, hasFlag, lines, readArguments, type Tool } from '../shell/tool';

const ESCAPES: Record<string, string> = { '\\n': '\n', '\\t': '\t', '\\\\': '\\', '%%': '%' };

function source(paths: string[], { phone, stdin }: Call): Readable {
  return Readable.from(paths.length > 0 ? paths.map((path) => phone.files.read(path)) : stdin);
}

const grep: Tool = async (args, call) => {
  const given = readArguments(
    args.flatMap((word) => /^(-[mA])(\d+)$/.exec(word)?.slice(1) ?? word),
    '-e -m -A',
  );
  const patterns = given.options.get('-e') ?? given.words.splice(0, 1);
  // Basic expressions give these characters their meaning only after a backslash.
  const basic = (text: string): string => text.replace(/\\?[|(){}+?]/g, (found) => found[1] ?? `\\${found}`);
  const literal = (text: string): string => text.replace(/\W/g, '\\$&');
  const convert = hasFlag(given, 'F') ? literal : hasFlag(given, 'E') ? String : basic;
  const pattern = new RegExp(patterns.map((text) => convert(text)).join('|'), hasFlag(given, 'i') ? 'i' : '');
  const isSilent = hasFlag(given, 'q') || hasFlag(given, 'c');
  let [count, context] = [0, 0];
  for await (const line of createInterface({ input: source(given.words, call) })) {
    const match = pattern.exec(line);
    const isHit = Boolean(match) !== hasFlag(given, 'v');
    if (!isSilent && (isHit || context > 0)) await call.out(`${hasFlag(given, 'o') ? match?.[0] : line}\n`);
    context = isHit ? Number(given.value('-A') ?? 0) : context - 1;
    if (isHit && ++count === Number(given.value('-m'))) break;
  }
  if (hasFlag(given, 'c')) await call.out(`${count}\n`);
  return Number(count === 0);
};

function slicer(fromEnd: boolean): Tool {
  return async (args, call) => {
    const given = readArguments(
      args.flatMap((word) => (/^-n?\d+$/.test(word) ? ['-n', word.replace(/\D/g, '')] : word)),
      '-n -c',
    );
    const count = Number(given.value('-c') ?? given.value('-n') ?? 10);
    const input = source(given.words, call);
    if (given.options.has('-c')) return (await buffer(input)).subarray(...(fromEnd ? [-count] : [0, count]));
    const kept = [];
    for await (const line of createInterface({ input })) if (kept.push(line) >= count && !fromEnd) break;
    return lines(kept.slice(-count));
  };
}

export const TEXT_TOOLS: Record<string, Tool> = {
  base64: async (paths, call) => `${(await buffer(source(paths, call))).toString('base64')}\n`,
  echo: (args) => (args[0] === '-n' ? args.slice(1).join(' ') : `${args.join(' ')}\n`),
  grep,
  head: slicer(false),
  printf: ([format = '', ...values]) =>
    format.replace(/\\[nt\\]|%[%sd]/g, (found) => ESCAPES[found] ?? values.shift() ?? ''),
  tail: slicer(true),
  async wc(args, call) {
    const given = readArguments(args);
    const bytes = await buffer(source(given.words, call));
    return `${hasFlag(given, 'c') ? bytes.length : bytes.filter((byte) => byte === 0x0a).length}\n`;
  },
};
