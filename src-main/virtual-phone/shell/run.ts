import { posix } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough, Readable } from 'node:stream';
import { join } from '../bytes';
import { startDelay } from '../pace';
import { FileError } from '../system/files';
import type { Phone } from '../system/phone';
import { findTool } from '../tools/index';
import { parse, type Redirect, type Statement } from './parse';
import { ShellSyntaxError, type Word } from './tokens';
import { type Call, Failure, type Io, type Output, type Result, untilAborted } from './tool';

const SH = '/system/bin/sh';
const KILLED = 137;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const BUILT_INS = ['sh', 'exit', 'export', 'env', 'exec', 'nohup', 'toybox', 'command', 'timeout', 'cd'];
const ENV = {
  '?': '0',
  HOME: '/',
  PATH: '/system/bin',
  EXTERNAL_STORAGE: '/sdcard',
  TMPDIR: '/data/local/tmp',
};

class Exit extends Failure {}

function collector(): { write: Output; bytes(): Buffer } {
  const chunks: Buffer[] = [];
  return { write: async (data) => void chunks.push(join(data)), bytes: () => Buffer.concat(chunks) };
}

export class Shell {
  hasExited = false;
  readonly #phone: Phone;
  readonly #env: Map<string, string>;

  constructor(phone: Phone, env: Iterable<[string, string]> = Object.entries(ENV)) {
    this.#phone = phone;
    this.#env = new Map(env);
  }

  /** Runs each of `lines` until one says `exit`. */
  async run(lines: Iterable<string> | AsyncIterable<string>, io: Io): Promise<number> {
    let exitCode = 0;
    try {
      for await (const line of lines) exitCode = await this.#execute(parse(line), io);
      return exitCode;
    } catch (error) {
      this.hasExited = error instanceof Exit;
      if (error instanceof Exit) return error.exitCode;
      if (!(error instanceof ShellSyntaxError)) throw error;
      await io.err(`${SH}: ${error.message}\n`);
      return 1;
    }
  }

  async #execute(statement: Statement, io: Io): Promise<number> {
    const exitCode = io.signal.aborted ? KILLED : await this.#dispatch(statement, io);
    this.#env.set('?', String(exitCode));
    return exitCode;
  }

  async #dispatch(statement: Statement, io: Io): Promise<number> {
    let exitCode = 0;
    switch (statement.kind) {
      case 'simple':
        return this.#command(await this.#expand(statement.words, io), io, new Map(this.#env));
      case 'redirect':
        return this.#redirect(statement.body, statement.redirects, io);
      case 'list':
        for (const each of statement.statements) exitCode = await this.#execute(each, io);
        return exitCode;
      case 'not':
        return Number((await this.#execute(statement.body, io)) === 0);
      case '&&':
      case '||':
        exitCode = await this.#execute(statement.left, io);
        return (exitCode === 0) === (statement.kind === '&&') ? this.#execute(statement.right, io) : exitCode;
      case '|':
        return this.#pipe(statement.left, statement.right, io);
      case 'if': {
        const branch = (await this.#execute(statement.test, io)) === 0 ? statement.yes : statement.no;
        return branch ? this.#execute(branch, io) : 0;
      }
      case 'for':
        for (const value of await this.#expand(statement.values, io)) {
          this.#env.set(statement.name, value);
          exitCode = await this.#execute(statement.body, io);
        }
        return exitCode;
    }
  }

  async #pipe(left: Statement, right: Statement, io: Io): Promise<number> {
    const pipe = new PassThrough();
    const broken = new AbortController();
    const out: Output = async (data) => {
      if (pipe.writable) pipe.write(data);
    };
    const signal = AbortSignal.any([io.signal, broken.signal]);
    const [, exitCode] = await Promise.all([
      this.#execute(left, { ...io, out, signal }).finally(() => pipe.end()),
      this.#execute(right, { ...io, stdin: pipe }).finally(() => broken.abort()),
    ]);
    return exitCode;
  }

  async #redirect(body: Statement, redirects: Redirect[], outer: Io): Promise<number> {
    const { files } = this.#phone;
    const io = { ...outer };
    for (const { operator, target } of redirects) {
      const [path = ''] = await this.#expand([target], outer);
      const channel = operator.startsWith('2') ? 'err' : 'out';
      try {
        if (operator.includes('&')) io[channel] = operator.endsWith('2') ? io.err : io.out;
        else if (operator === '<') io.stdin = Readable.from(path === '/dev/null' ? [] : [files.read(path)]);
        else if (path === '/dev/null') io[channel] = async () => {};
        else {
          const content = (): Buffer | string => files.stat(path)?.content ?? '';
          files.write(path, join(operator.endsWith('>>') ? content() : ''));
          io[channel] = async (data) => files.write(path, join(content(), data));
        }
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        await outer.err(`${SH}: can't ${operator === '<' ? 'open' : 'create'} ${path}: ${error.message}\n`);
        return 1;
      }
    }
    return this.#execute(body, io);
  }

  async #expand(words: Word[], io: Io): Promise<string[]> {
    const all: string[] = [];
    for (const word of words) {
      const isAssignment = !word[0]?.quoted && ASSIGNMENT.test(word[0]?.value ?? '');
      const fields = [''];
      for (const { kind, value, quoted } of word) {
        let text = kind === 'variable' ? (this.#env.get(value) ?? '') : value;
        if (kind === 'text' && !quoted && value === word[0]?.value) text = text.replace(/^~(?=\/|$)/, '/');
        if (kind === 'command') {
          const output = collector();
          await new Shell(this.#phone, this.#env).run([value], { ...io, out: output.write });
          text = String(output.bytes()).replace(/\n+$/, '');
        }
        const [first = '', ...rest] = kind === 'text' || quoted || isAssignment ? [text] : text.split(/\s+/);
        fields.push(fields.pop() + first, ...rest);
      }
      const isPattern = word.some((part) => !part.quoted && part.kind === 'text' && /[*?]/.test(part.value));
      const kept = fields.filter((field) => field || word.some((part) => part.quoted));
      all.push(...(isPattern ? kept.flatMap((field) => this.#glob(field)) : kept));
    }
    return all;
  }

  #glob(pattern: string): string[] {
    const folder = pattern.slice(0, pattern.lastIndexOf('/') + 1);
    const names = this.#phone.files.list(folder).map(([name]) => name);
    const found = names.filter((name) => posix.matchesGlob(name, pattern.slice(folder.length)));
    return found.length > 0 ? found.map((name) => folder + name) : [pattern];
  }

  async #command(words: string[], io: Io, env: Map<string, string>): Promise<number> {
    const start = words.findIndex((word) => !ASSIGNMENT.test(word));
    for (const word of start < 0 ? words : words.slice(0, start)) {
      const [, name = '', value = ''] = ASSIGNMENT.exec(word) ?? [];
      (start < 0 ? this.#env : env).set(name, value);
    }
    if (start < 0) return 0;
    const [path = '', ...args] = words.slice(start);
    const name = path.replace('/system/bin/', '');
    if (!BUILT_INS.includes(name)) return this.#spawn([name, ...args], io, env);
    if (name === 'cd') return 0;
    if (name === 'exit') throw new Exit('', Number(args[0] ?? this.#env.get('?')));
    if (name === 'command' && args[0] === '-v') return this.#spawn(['which', ...args.slice(1)], io, env);
    if (name === 'timeout') {
      const signal = AbortSignal.any([
        io.signal,
        AbortSignal.timeout(Math.round((Number(args[0]) || 0) * 1000)),
      ]);
      const exitCode = await this.#command(args.slice(1), { ...io, signal }, env);
      return signal.aborted ? 124 : exitCode;
    }
    if (name !== 'sh') return this.#command(args, io, env);
    const shell = new Shell(this.#phone, env);
    args.slice(2).forEach((value, position) => shell.#env.set(String(position), value));
    if (args[0] === '-c') return shell.run([args[1] ?? ''], io);
    const input = Readable.from(io.stdin);
    const lines = createInterface({ input });
    return shell.run(lines, { ...io, stdin: Readable.from([]) }).catch(() => KILLED);
  }

  async #spawn(argv: string[], io: Io, env: Map<string, string>): Promise<number> {
    const phone = this.#phone;
    const killed = new AbortController();
    const signal = AbortSignal.any([io.signal, killed.signal]);
    const pid = phone.processes.startCommand(argv, () => killed.abort());
    try {
      const result = await Promise.race([
        runTool(argv, { ...io, signal, phone, pid, env }),
        untilAborted(signal),
      ]);
      if (signal.aborted) return KILLED;
      if (typeof result === 'number') return result;
      if (result) await io.out(result);
      return 0;
    } catch (error) {
      if (signal.aborted) return KILLED;
      const isFailure = error instanceof Failure;
      await io.err(`${isFailure ? '' : `${argv[0]}: `}${(error as Error).message}\n`);
      return isFailure ? error.exitCode : 1;
    } finally {
      // Whatever the tool left waiting on its signal ends with it.
      killed.abort();
      phone.processes.end(pid);
    }
  }
}

async function runTool(argv: string[], call: Call): Promise<Result> {
  const [name = '', ...args] = argv;
  for (const script of call.phone.scripts) {
    const reply = argv.join(' ').search(script.pattern) >= 0 ? await script.run(argv) : undefined;
    if (!reply) continue;
    await call.out(reply.stdout ?? '');
    await call.err(reply.stderr ?? '');
    return reply.hang ? untilAborted(call.signal) : reply.exitCode;
  }
  const tool = findTool(name, call.phone);
  if (!tool) throw new Failure(`${SH}: ${name}: inaccessible or not found`, 127);
  const delay = startDelay(argv);
  if (delay && !call.isTest) await call.phone.take(delay, call.signal);
  return tool(args, call);
}

export function runLine(phone: Phone, line: string, io: Io): Promise<number> {
  return new Shell(phone).run([line], io);
}

export async function runCaptured(
  phone: Phone,
  line: string,
): Promise<{ stdout: string; stderr: string; exitCode: number }> {
  const [out, err] = [collector(), collector()];
  const io = { out: out.write, err: err.write, signal: new AbortController().signal, hasTerminal: false };
  const exitCode = await runLine(phone, line, { ...io, stdin: Readable.from([]), isTest: true });
  return { stdout: String(out.bytes()), stderr: String(err.bytes()), exitCode };
}
