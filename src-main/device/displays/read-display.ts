import type { AdbLink } from '@main/adb/link';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { sameSize, turnSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import {
  type LogicalDisplay,
  parseDisplays,
  parseInputRotation,
  parseWmDensity,
  parseWmSize,
} from './dumpsys-display';
import { KEYBOARD_INSET, parseWindowState, type WindowState } from './dumpsys-window';

/** What a command prints, or nothing where the device lacks it. Only a lost or silent device is an error. */
export async function printed(adb: AdbLink, ...words: string[]): Promise<string> {
  try {
    return (await adb.run(words, { timeoutMs: 15_000, maxBytes: 8 * 1024 * 1024 })).stdout;
  } catch (error) {
    if (toErrorInfo(error).code === 'refused') return '';
    throw error;
  }
}

/** From Android 11 `displays` has everything but the windows' flags; before, `windows` has the rest. */
export async function readWindowState(
  adb: AdbLink,
  displayId: number,
  withFlags = false,
): Promise<WindowState> {
  let text = await printed(adb, 'dumpsys', 'window', 'displays');
  if (withFlags || !KEYBOARD_INSET.test(text) || !text.includes('mCurrentFocus'))
    text += `\n${await printed(adb, 'dumpsys', 'window', 'windows')}`;
  const state = parseWindowState(text, displayId);
  if (state.locked !== null || displayId !== 0 || !text.includes('mCurrentFocus')) return state;
  // Before Android 10 only the policy tells the lock screen from the notification shade.
  return parseWindowState(`${text}\n${await printed(adb, 'dumpsys', 'window', 'policy')}`, displayId);
}

/** For a device with no useful `dumpsys display`. The turn then comes from whatever can tell it. */
async function fromWm(
  adb: AdbLink,
  windows: Promise<WindowState>,
  pictureSize: () => Promise<Size | null>,
): Promise<LogicalDisplay> {
  const [sizeText, densityText, state] = await Promise.all([
    printed(adb, 'wm', 'size'),
    printed(adb, 'wm', 'density'),
    windows,
  ]);
  const wm = parseWmSize(sizeText);
  let rotation = state.rotation ?? parseInputRotation(await printed(adb, 'dumpsys', 'input'), 0);
  const picture = wm && rotation !== null ? null : await pictureSize();
  const panel = wm?.panel ?? (picture && turnSize(picture, rotation ?? 0));
  if (!panel) {
    throw new TapscopeError('failed', `${adb.serial} does not tell the size of its screen.`, {
      cure: 'Wait until Android has booted, and check that `adb shell wm size` prints a size.',
    });
  }
  const natural = wm?.override ?? panel;
  // A picture tells that the screen is on its side, but not on which. Input pixels are the same for both.
  const shape =
    picture && (sameSize(picture, panel) || sameSize(picture, turnSize(panel, 1)) ? panel : natural);
  rotation ??= picture && shape && picture.width > picture.height !== shape.width > shape.height ? 1 : 0;
  return {
    ...{ id: 0, name: 'Screen', on: true, hasContent: true, private: false, physicalId: null },
    ...{ size: turnSize(natural, rotation), rotation, panel, density: parseWmDensity(densityText) },
  };
}

export interface DisplayReading {
  display: LogicalDisplay;
  /** Empty where the device does not list them. */
  displays: LogicalDisplay[];
  windows: WindowState;
}

export async function readDisplays(adb: AdbLink): Promise<LogicalDisplay[]> {
  return parseDisplays(await printed(adb, 'dumpsys', 'display'));
}

export async function readDisplay(
  adb: AdbLink,
  displayId: number,
  pictureSize: () => Promise<Size | null>,
): Promise<DisplayReading> {
  const reading = readWindowState(adb, displayId);
  const [displays, windows] = await Promise.all([readDisplays(adb), reading]);
  const display =
    displays.find(({ id }) => id === displayId) ??
    (displayId === 0 ? await fromWm(adb, reading, pictureSize) : null);
  if (display) return { display, displays, windows };
  const known = displays.filter((it) => !it.private).map(({ id }) => id);
  throw new TapscopeError('no-display', `${adb.serial} has no display ${displayId}.`, {
    cure: `Use ${known.length > 1 ? `one of ${known.join(', ')}` : 'display 0'}.`,
  });
}
