// `npm start` and `npm test` from a new clone. It runs before any package is installed, so it imports none.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** @param {string} program @param {string[]} args @returns {number} */
function run(program, args) {
  const shell = process.platform === 'win32' && /^np[mx]$/.test(program);
  return spawnSync(program, args, { stdio: 'inherit', shell }).status ?? 1;
}

/** @param {string} title @param {string} program @param {string[]} args @returns {void} */
function step(title, program, args) {
  console.error(`[set-up] ${title}…`);
  const status = run(program, args);
  if (status !== 0) process.exit(status);
}

/** @param {string} lockfile @returns {Record<string, { version: string, optional?: boolean }>} */
function packagesOf(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};
}

/** @returns {boolean} */
function packagesAreCurrent() {
  const installed = packagesOf('node_modules/.package-lock.json');
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

/** @returns {boolean} */
function buildIsCurrent() {
  const outputs = ['out/main/cli.cjs', 'out/renderer/index.html', 'out/virtual-phone/main.js'];
  const builtAt = Math.min(...outputs.map((path) => (existsSync(path) ? statSync(path).mtimeMs : 0)));
  return readdirSync('.')
    .filter((name) => name.startsWith('src-'))
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
    )
    .every((path) => statSync(path).mtimeMs <= builtAt);
}

/** @returns {Promise<void>} */
async function ensureDisplay() {
  if (process.platform !== 'linux' || process.env.DISPLAY) return;
  const args = ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp'];
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => server.kill());
  const [number] = await once(server.stdout, 'data');
  process.env.DISPLAY = `:${String(number).trim()}`;
}

const [task, ...rest] = process.argv.slice(2);
if (!packagesAreCurrent())
  step('Installing packages', 'npm', ['ci', '--include=dev', '--no-audit', '--no-fund']);
if (!buildIsCurrent()) step('Building', 'npm', ['run', '--silent', 'build']);

if (task === 'start') process.exit(run(process.execPath, ['scripts/tapscope.mjs', ...rest]));

const forTests = task !== 'dist';
step('Checking the runtime', process.execPath, [
  'scripts/tapscope.mjs',
  'setup',
  ...(forTests ? ['--for-tests'] : []),
]);
if (!forTests) process.exit(run('npx', ['tsx', 'scripts/dist.ts', ...rest]));

await ensureDisplay();
// Any other task is a program to run with all of that in place.
if (task !== 'test') process.exit(run('npx', [task ?? '', ...rest]));

// Both suites mostly wait for their phones, so they run side by side.
const suites = [
  ['node_modules/vitest/vitest.mjs', 'run', '--project', 'unit', '--project', 'integration'],
  ['node_modules/@playwright/test/cli.js', 'test', '--reporter', 'dot'],
].map((words) => once(spawn(process.execPath, words, { stdio: 'inherit' }), 'exit'));
process.exit((await Promise.all(suites)).every(([status]) => status === 0) ? 0 : 1);
