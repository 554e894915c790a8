import { setTimeout as sleep } from 'node:timers/promises';
import type { AdbLink } from '@main/adb/link';
import { shellLine } from '@main/adb/shell';
import { logged } from '@main/support/debug-log';
import { controlLabels, type ControlName, type ControlState } from '@shared/commands/controls';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { SettingsChanger } from '../settings/changed-settings';
import { type Ask, controls } from './controls';
import { mockLocation } from './mock-location';

/** What a change is made on. */
export interface ControlTarget {
  adb: AdbLink;
  displayId: number;
  changes: SettingsChanger;
  /** The change outlasts this process. */
  keep: boolean;
  signal: AbortSignal;
}

/** Radios and the shade take a moment to follow. */
const READ_BACK = { times: 12, pauseMs: 250 };
const NETWORK_SERIAL = /:\d+$|\._adb[\w-]*\._tcp/;

export function asker({ adb, signal }: Pick<ControlTarget, 'adb' | 'signal'>): Ask {
  return async (words, pattern) => {
    const { stdout, stderr } = await adb.run(words, { signal });
    const found = pattern.exec(stdout)?.[1];
    if (found !== undefined) return found;
    const answer = `${stderr}\n${stdout}`.trim().split('\n')[0]?.slice(0, 200) || 'nothing';
    throw new TapscopeError(
      'unsupported',
      `The phone answered \`${words.slice(0, 3).join(' ')}\` with: ${answer}`,
      {
        cure: "Use the phone's own Settings.",
      },
    );
  };
}

const displayOption = ({ displayId }: ControlTarget): string[] =>
  displayId ? ['-d', String(displayId)] : [];

/** Whether a reading, such as "420 (default)", is the value that was asked for. */
const holds = (reading: string, wanted: string): boolean => reading.split(/[ ()]/).includes(wanted);

export async function readControl(target: ControlTarget, control: ControlName): Promise<ControlState> {
  try {
    return { control, value: (await controls[control].read(asker(target), displayOption(target))).value };
  } catch (error) {
    const { code, message } = toErrorInfo(error);
    if (code !== 'unsupported') throw error;
    return { control, value: null, problem: message };
  }
}

function requireSafeLink(serial: string, control: ControlName, value: string): void {
  const cutsWifi = (control === 'wifi' && value === 'off') || (control === 'airplane-mode' && value === 'on');
  if (!cutsWifi || !NETWORK_SERIAL.test(serial)) return;
  throw new TapscopeError(
    'needs-approval',
    `Tapscope reaches ${serial} over the network. Turning ${controlLabels[control]} ${value} may cut that connection, and then only somebody at the phone can undo it.`,
    { cure: 'Connect by cable, or pass --force.', windowCure: 'Connect by cable.' },
  );
}

/** Says the place again for as long as it is the one that is set, for apps that begin to listen later. */
async function repeatLocation({ adb, changes }: ControlTarget, place: string): Promise<void> {
  const line = mockLocation.goTo(place).map(shellLine).join('; ');
  for (;;) {
    await sleep(mockLocation.repeatMs, undefined, { ref: false });
    await changes.settled();
    const stands = changes.list().some(({ id, value }) => id === 'location' && value === place);
    if (!stands) return;
    await adb.runLine(line);
  }
}

export async function changeControl(
  target: ControlTarget,
  name: ControlName,
  given: string,
  force: boolean,
): Promise<ControlState> {
  const { adb, changes, displayId, keep, signal } = target;
  const [control, label, display] = [controls[name], controlLabels[name], displayOption(target)];
  const value = control.parse(given.trim().toLowerCase());
  const read = (): ReturnType<typeof control.read> => control.read(asker(target), display);
  const { value: before, undo } = await read();
  if (holds(before, value)) return { control: name, value: before };
  if (!force) requireSafeLink(adb.serial, name, value);

  const apply = control.apply(value, display);
  const id = displayId && (name === 'size' || name === 'density') ? `${name}/${displayId}` : name;
  // A return to the first value must read as that value, or it would stay in the list.
  const first = changes.list().find((change) => change.id === id)?.before;
  const listed = first !== undefined && holds(first, value) ? first : value;
  if (undo) await changes.change({ id, label, before, value: listed, apply, undo, keep });
  else for (const words of apply) await adb.run(words, { signal });

  for (let time = 1; ; time++) {
    const now = (await read()).value;
    if (holds(now, value)) {
      if (name === 'location' && value !== 'default')
        repeatLocation(target, value).catch(logged('repeat the location'));
      return { control: name, value: now };
    }
    if (time === READ_BACK.times) {
      throw new TapscopeError('refused', `${label} is ${now} on the phone, and not ${value}.`, {
        cure: 'Unlock the phone, or choose a value that it allows.',
      });
    }
    await sleep(READ_BACK.pauseMs, undefined, { signal });
  }
}
