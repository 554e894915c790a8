import { describeError } from '@shared/errors';
import { spawnElectron, type ElectronRuntime } from './electron-process';
import { ensureElectron } from './electron-runtime';
import { ensureScrcpyServer, ensureU2Jar } from './phone-programs';
import { report } from './run-program';
import { ensureSystemPackages } from './system-packages';

export interface Installation {
  electron: ElectronRuntime;
  scrcpyServer: string;
}

const warn = (error: unknown): void => report(describeError(error));

/** Chromium sets its sandbox up before any of our code runs, so the shortest command shows whether it can. */
async function checkThatElectronStarts(): Promise<void> {
  const electron = spawnElectron([], ['--version']);
  electron.child.stdout.resume();
  if ((await electron.exited) !== 0) throw electron.failure();
}

/** Fetches only what is missing, so it needs no network the second time. */
export async function setUp({ forTests }: { forTests: boolean }): Promise<Installation> {
  // First, because the command line needs nothing else to drive a phone.
  const server = ensureScrcpyServer();
  await Promise.allSettled([server]);
  const electron = await ensureElectron();
  report(`Electron comes from ${electron.source}.`);
  ensureSystemPackages(electron.path, forTests);
  // After the system's packages, among which the tests have pip. Only they cannot do without it.
  await (forTests ? ensureU2Jar() : ensureU2Jar().catch(warn));
  await checkThatElectronStarts();
  return { electron, scrcpyServer: await server };
}

/** For an install whose scripts did not run. A window can do without the phone's programs. */
export async function setUpForWindow(): Promise<void> {
  ensureSystemPackages((await ensureElectron()).path, false);
  await ensureScrcpyServer().catch(warn);
  await ensureU2Jar().catch(warn);
}
