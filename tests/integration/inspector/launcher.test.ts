import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { unzipSync } from 'fflate';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launcherPath, READER_CLASS, u2JarPath } from '@main/device/tree/reader-files';
import { repository, temporaryFolder } from '../../support/environment';

const sourcePath = launcherPath().replace(/dex$/, 'smali');
const source = readFileSync(sourcePath, 'utf8');
const folder = temporaryFolder();
const run = (program: string, ...args: string[]) =>
  promisify(execFile)(program, args, { cwd: folder, env: { ...process.env, PYTHON: '/usr/bin/python3' } });

// Set-up installs these tools only on Linux.
describe.skipIf(process.platform !== 'linux')("the tree reader's launcher", () => {
  const calls = [
    ...source.matchAll(/^ +(invoke-\w+|sget-object) .*?(L(?!java\/|tapscope\/)[\w/$]+;)->(\S+)$/gm),
  ];
  const realClass = (descriptor: string) => join(folder, 'real', `${descriptor.slice(1, -1)}.smali`);

  beforeAll(async () => {
    const classes = [...new Set(calls.map(([, , descriptor]) => descriptor!))];
    const dexes = unzipSync(readFileSync(u2JarPath()), { filter: ({ name }) => name.endsWith('.dex') });
    for (const [name, bytes] of Object.entries(dexes)) {
      if (!classes.some((descriptor) => Buffer.from(bytes).includes(descriptor))) continue;
      writeFileSync(join(folder, name), bytes);
      await run('baksmali', 'disassemble', '--classes', classes.join(), '-o', 'real', name);
    }
  });

  test('is committed as its source assembles', async () => {
    await run('smali', 'assemble', '--api', '21', '-o', 'again.dex', sourcePath);
    expect(readFileSync(join(folder, 'again.dex'))).toEqual(readFileSync(launcherPath()));
  });

  test('uses only members that the real jar has in public, and never its Main', () => {
    expect(calls.length).toBeGreaterThan(7);
    for (const [, instruction, descriptor, member] of calls) {
      const lines = readFileSync(realClass(descriptor!), 'utf8').split('\n');
      expect(lines[0]).toMatch(/^\.class public /);
      const declared = lines.find((line) => /^\.(method|field) /.test(line) && line.endsWith(` ${member}`));
      expect(declared, member).toMatch(/^\.\w+ public /);
      expect(declared!.includes(' static '), member).toBe(/static|sget/.test(instruction!));
    }
    expect(source).not.toContain('uia2/Main');
  });

  describe('on the JVM, with stand-ins for what needs Android', () => {
    beforeAll(async () => {
      const real = ['Lcom/wetest/uia2/Ln;', 'Lcom/wetest/uia2/Ln$Level;'].map(realClass);
      await run(
        'smali',
        'assemble',
        '-o',
        'jar.dex',
        join(repository, 'tests/fixtures/u2-stand-ins'),
        ...real,
      );
      await Promise.all([
        run('enjarify', '-o', 'jar.jar', 'jar.dex'),
        run('enjarify', '-o', 'launcher.jar', launcherPath()),
      ]);
    });

    function start() {
      const child = spawn(
        'java',
        ['-Dfile.encoding=UTF-8', '-Dstdout.encoding=UTF-8', '-cp', 'launcher.jar:jar.jar', READER_CLASS],
        { cwd: folder },
      );
      onTestFinished(() => void child.kill());
      let output = '';
      for (const stream of [child.stdout, child.stderr])
        stream.setEncoding('utf8').on('data', (text) => (output += text));
      return {
        stdin: child.stdin,
        lines: () => output.split('\n').slice(0, -1),
        closed: once(child, 'close'),
      };
    }
    const TREE = 'tree <hierarchy>   <node text="Søren" /> </hierarchy>';

    test('gives a toast once and a tree for each line, prints nothing else, and ends with its input', async () => {
      const { stdin, lines, closed } = start();
      await expect.poll(lines).toEqual(['ready', 'toast Saved 你好']);
      stdin.end('\n\r\n');
      expect(await closed).toEqual([0, null]);
      expect(lines()).toEqual(['ready', 'toast Saved 你好', TREE, TREE]);
    });

    test('names an exception and ends, so that UiAutomation is free', async () => {
      const { stdin, lines, closed } = start();
      stdin.write('\n\n\n');
      await closed;
      expect(lines().filter((line) => !line.startsWith('toast'))).toEqual([
        'ready',
        TREE,
        TREE,
        'error java.lang.IllegalStateException: already registered!',
      ]);
    });
  });
});
