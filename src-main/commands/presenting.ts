import { readLock } from '@main/device/lock';
import type { Phone } from '@main/device/phone';
import { checkPhoneReady, endPresenting, type Readiness, startClean } from '@shared/commands/presenting';
import { KEY } from '@shared/keys';
import { formatDuration } from '@shared/runs/timeline';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import { onPhone, type Command } from './command';

/** `Settings.Global.HEADS_UP_NOTIFICATIONS_ENABLED`, which System UI watches. */
const popUps = 'heads_up_notifications_enabled';

async function checkLock(phone: Phone): Promise<Readiness> {
  const lock = await readLock(phone);
  if (!lock) return { state: 'ready', text: 'Awake and unlocked.' };
  const found = lock === 'locked' ? 'The phone is locked.' : 'The screen is off.';
  return { state: 'blocked', text: `${found} Wake it, and enter any PIN by hand.` };
}

async function checkTree(phone: Phone, signal: AbortSignal): Promise<Readiness> {
  const { tree } = await phone.screen.look({ tree: 'optional', signal });
  if (tree?.status !== 'ok')
    return { state: 'warning', text: 'This screen gives no tree, so the model goes by the picture alone.' };
  if (SOURCE_ABILITIES[tree.source].quick) return { state: 'ready', text: 'Live, so steps are quick.' };
  const text = `Each step waits ${formatDuration(tree.durationMs)} for it. The Inspector’s live source is quicker.`;
  return { state: 'warning', text };
}

async function checkNotifications({ adb }: Phone, signal: AbortSignal): Promise<Readiness> {
  const { stdout } = await adb.run(['settings', 'get', 'global', popUps], { signal });
  return stdout.trim() === '0'
    ? { state: 'ready', text: 'Pop-ups are off.' }
    : { state: 'warning', text: 'Pop-ups are on. Starting turns them off until you leave.' };
}

export const presentingCommands: Command[] = [
  onPhone(checkPhoneReady, async (phone, _, { signal }) => {
    const [lock, tree, notifications] = await Promise.all([
      checkLock(phone),
      checkTree(phone, signal),
      checkNotifications(phone, signal),
    ]);
    return { lock, tree, notifications };
  }),
  onPhone(startClean, async (phone, _, { signal }) => {
    await phone.device.changes.put('global', popUps, '0', 'Pop-up notifications');
    await phone.input.key(KEY.HOME, { signal });
    phone.noteInput();
  }),
  onPhone(endPresenting, ({ device }) => device.changes.restore(`global/${popUps}`)),
];
