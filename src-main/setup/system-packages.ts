import { existsSync } from 'node:fs';
import { TapscopeError } from '@shared/errors';
import { report, askProgram } from './run-program';

const electronLibraries = [
  'libgtk-3-0',
  'libnss3',
  'libasound2',
  'libgbm1',
  'libxss1',
  'fonts-roboto-unhinted',
];

/** The programs that the tests use as a display, as real peers and on the tree reader's launcher, by Debian package. */
const testPrograms = {
  xvfb: 'Xvfb',
  adb: 'adb',
  ffmpeg: 'ffprobe',
  'python3-pip': 'pip3',
  'libsmali-java': 'smali',
  enjarify: 'enjarify',
  'default-jre-headless': 'java',
};

function lacksLibraries(electron: string): boolean {
  return askProgram('ldd', [electron])?.includes('not found') ?? false;
}

/** Newer Debian and Ubuntu releases renamed some libraries for 64-bit time. */
function nameHere(name: string): string {
  return askProgram('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name;
}

function install(packages: string[]): void {
  const debian = existsSync('/etc/debian_version');
  if (debian && process.getuid?.() === 0) {
    report(`Installing ${packages.join(', ')}…`);
    askProgram('apt-get', ['update', '-qq'], { show: true });
    const args = ['install', '-y', '-qq', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=120'];
    if (askProgram('apt-get', [...args, ...packages.map(nameHere)]) !== null) return;
  }
  throw new TapscopeError('not-installed', 'Some system packages are missing.', {
    cure: `${debian ? 'Run' : "Install your distribution's equivalent of"}: sudo apt-get install ${packages.map(nameHere).join(' ')}`,
  });
}

export function ensureSystemPackages(electron: string, forTests: boolean): void {
  if (process.platform !== 'linux') return;
  const programs = Object.entries(forTests ? testPrograms : {})
    .filter(([name]) => name !== 'xvfb' || !process.env.DISPLAY)
    .filter(([, program]) => askProgram('sh', ['-c', 'command -v "$0"', program]) === null)
    .map(([name]) => name);
  const missing = [...(lacksLibraries(electron) ? electronLibraries : []), ...programs];
  if (missing.length > 0) install(missing);
}
