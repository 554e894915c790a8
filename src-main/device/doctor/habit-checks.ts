/** Ways in which phones differ, and that Tapscope copes with. Naming them tells which code a report has tested. */
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryPath } from '@main/adb/temporary-files';
import { toErrorInfo } from '@shared/errors';
import type { Rotation } from '@shared/geometry/spaces';
import { logged } from '@main/support/debug-log';
import { printed } from '../displays/read-display';
import type { Phone } from '../phone';
import { type Check, noticed, type Verdict } from './checks';

/** `UserInfo.FLAG_MANAGED_PROFILE`. Samsung numbers its Secure Folder from 150. */
const MANAGED_PROFILE = 0x20;
const SECURE_FOLDER = 150;
const OLD_HEADER_BYTES = 12;
/** A dump has connected by then, and still waits for its second of quiet. */
const INTO_DUMP_MS = 600;

/** Before Settings is opened, since Settings has no secure window to try. */
export async function firstScreen(phone: Phone, signal: AbortSignal): Promise<Verdict> {
  const picture = await phone
    .capture({ lossless: true, signal })
    .catch(logged('capture for the doctor', null));
  if (!picture) return ['unknown', 'see Capture'];
  const gives = picture.source === 'withheld' ? 'no picture at all' : 'a black picture';
  return noticed('a picture was taken, and not kept', [
    picture.blank?.cause === 'secure-window' && `a secure window is in front, and screencap gives ${gives}`,
  ]);
}

async function system({ adb }: Phone): Promise<Verdict> {
  const [users, battery, windows, hasExec] = await Promise.all([
    printed(adb, 'pm', 'list', 'users'),
    printed(adb, 'dumpsys', 'battery'),
    printed(adb, 'dumpsys', 'window', 'windows'),
    adb.open('exec:true').then(
      (socket) => socket.close().then(() => true),
      (error: unknown) => (toErrorInfo(error).code === 'refused' ? false : Promise.reject(error)),
    ),
  ]);
  const profiles = [...users.matchAll(/UserInfo\{(\d+):.*:([\da-f]+)\}/g)]
    .filter(([, , flags = '']) => Number.parseInt(flags, 16) & MANAGED_PROFILE)
    .map(([, id]) => Number(id));
  return noticed('users, power, window flags and services were read', [
    profiles.some((id) => id >= SECURE_FOLDER) && 'it has a Secure Folder',
    profiles.some((id) => id < SECURE_FOLDER) && 'it has a work profile',
    /powered: false/.test(battery) &&
      !/powered: true/.test(battery) &&
      'it is on its battery, so the screen timeout keeps it awake',
    /\sfl=[\da-f]{1,8}\s/.test(windows) && 'window flags are bare hexadecimal',
    !hasExec && 'it refuses the exec service',
  ]);
}

/** Writes a setting with the value that it has. */
async function settingsWritable({ adb }: Phone): Promise<Verdict> {
  const key = ['system', 'accelerometer_rotation'];
  const value = (await printed(adb, 'settings', 'get', ...key)).trim();
  if (!/^[01]$/.test(value)) return ['unknown', 'settings cannot be read on this device'];
  const { stdout, stderr } = await adb.run(['settings', 'put', ...key, value]);
  if (!/Exception|denial/.test(stdout + stderr)) return ['ok', 'a setting was written with its own value'];
  return [
    'warning',
    'the phone refuses to change settings, so it is not kept awake. Turn on "USB debugging (Security settings)" or "Disable permission monitoring" in Developer options.',
  ];
}

async function rawScreencap({ adb }: Phone, signal: AbortSignal): Promise<Verdict> {
  const bytes = Buffer.from((await adb.run(['screencap'], { signal })).bytes);
  const header = bytes.length < 8 ? 0 : bytes.length - bytes.readUInt32LE(0) * bytes.readUInt32LE(4) * 4;
  if (header !== OLD_HEADER_BYTES && header !== 16)
    return ['unknown', 'it is not plain RGBA; Tapscope reads only PNG'];
  return noticed('RGBA', [header === OLD_HEADER_BYTES && 'it has the old header of 12 bytes']);
}

export function habitChecks(phone: Phone, signal: AbortSignal): Check[] {
  return [
    ['System', () => system(phone)],
    ['Settings permission', () => settingsWritable(phone)],
    ['Raw screencap', () => rawScreencap(phone, signal)],
  ];
}

/** Turns the screen during a dump that Tapscope's queue does not know of, as another tool's would be. */
export async function foreignDump(
  { adb, device }: Phone,
  from: Rotation,
  signal: AbortSignal,
): Promise<Verdict> {
  const [path, to] = [temporaryPath('xml'), ((from + 1) % 4) as Rotation];
  await device.sources.release();
  try {
    const [{ stdout, stderr }] = await Promise.all([
      adb.run(['uiautomator', 'dump', path], { signal }),
      sleep(INTO_DUMP_MS, undefined, { signal }).then(() => device.turn(to)),
    ]);
    const now = (await printed(adb, 'settings', 'get', 'system', 'user_rotation')).trim();
    // By way of the recorded value, so that the list of changes stays true.
    await device.turn(to);
    await device.turn(from);
    return noticed('the screen was turned beside a dump', [
      now !== String(to) && 'a dump undoes a rotation that is made while it runs',
      /^\s+at \S+\(/m.test(stdout + stderr) && 'a dump prints a stack trace',
    ]);
  } finally {
    await adb.discard(path);
  }
}
