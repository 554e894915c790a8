import { parsePackagePermissions } from '@main/device/apps/permissions';
import { userOption } from '@main/device/apps/users';
import { runtimePermissions } from '@main/device/controls/app-settings';
import { readAppSettings, setAppPermissions } from '@shared/commands/controls';
import type * as verbs from '@shared/commands/flow-verbs';
import type { ActionOf } from '../perform';
import type { Step } from '../step';
import { partOf } from './conditions';

/** Maestro's names for groups of permissions. */
const groups: Record<string, string> = {
  bluetooth: 'BLUETOOTH_CONNECT BLUETOOTH_SCAN',
  calendar: 'READ_CALENDAR WRITE_CALENDAR',
  camera: 'CAMERA',
  contacts: 'READ_CONTACTS WRITE_CONTACTS',
  location: 'ACCESS_FINE_LOCATION ACCESS_COARSE_LOCATION',
  medialibrary:
    'READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE READ_MEDIA_AUDIO READ_MEDIA_IMAGES READ_MEDIA_VIDEO',
  microphone: 'RECORD_AUDIO',
  notifications: 'POST_NOTIFICATIONS',
  phone: 'CALL_PHONE ANSWER_PHONE_CALLS',
  sms: 'READ_SMS RECEIVE_SMS SEND_SMS',
  storage: 'READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE',
};

/** Android keeps this one as an app op, which `pm` cannot change. */
const allFiles = 'MANAGE_EXTERNAL_STORAGE';

const short = (name: string): string => name.replace('android.permission.', '');
const full = (name: string): string => (name.includes('.') ? name : `android.permission.${name}`);
const membersOf = (name: string): string[] =>
  (Object.hasOwn(groups, name) && groups[name]?.split(' ')) || [name];

/**
 * As Maestro does it: a refusal, which is the default on Xiaomi and OPPO, only warns, and nothing is put back
 * afterwards, since a revocation kills the app.
 */
async function setLeniently(
  step: Step,
  app: string,
  { all, ...named }: Record<string, string>,
): Promise<void> {
  const { adb } = step.phone;
  const { signal } = step.context;
  const listing = await adb.run(['dumpsys', 'package', app], { signal }).then(
    ({ stdout }) => /^Packages:[^]*/m.exec(stdout)?.[0],
    () => signal.throwIfAborted(),
  );
  if (!listing) step.warnings.push(`The permissions of ${app} cannot be listed, so only named ones are set.`);
  const user = (await adb.currentUser(signal)) ?? 0;
  const runtime = runtimePermissions(listing || '', user, true).filter(({ fixed }) => !fixed);
  const ops = parsePackagePermissions(listing || '', user).filter(({ name }) => short(name) === allFiles);
  const asked = [...runtime, ...ops].map(({ name }) => name);
  const wanted = new Map([
    ...(all === undefined ? [] : asked.map((name) => [name, all] as const)),
    ...Object.entries(named).flatMap(([given, value]) =>
      membersOf(given)
        .map(full)
        .flatMap((name) => (!listing || asked.includes(name) ? [[name, value] as const] : [])),
    ),
  ]);
  const ofUser = await userOption(adb, signal);
  const refused: string[] = [];
  for (const [name, value] of wanted) {
    const allow = value === 'allow';
    if (runtime.some((each) => each.name === name && each.granted === allow)) continue;
    const words =
      short(name) === allFiles
        ? ['appops', 'set', ...ofUser, '--uid', app, allFiles, allow || value === 'deny' ? value : 'default']
        : ['pm', allow ? 'grant' : 'revoke', ...ofUser, app, name];
    const { stdout, stderr, exitCode } = await adb.run(words, { signal });
    if (exitCode || /Exception|Error/.test(stdout + stderr)) refused.push(short(name));
    else step.markSent();
  }
  if (refused.length > 0)
    step.warnings.push(`The phone refused to change ${refused.join(', ')}, so the app may ask.`);
}

export const permissions: ActionOf<typeof verbs.permissions> = {
  perform: async ({ app, permissions: given, lenient }, step) => {
    if (lenient) return setLeniently(step, app, given);
    const { context } = step;
    const hasGroup = Object.keys(given).some((name) => Object.hasOwn(groups, name));
    const asked = hasGroup
      ? (await context.call(readAppSettings, { package: app }, partOf(step))).permissions
      : [];
    const entries = Object.entries(given).flatMap(([name, value]) => {
      const kept = membersOf(name).filter((member) =>
        asked.some((each) => !each.fixed && each.name === full(member)),
      );
      const answer = value === 'allow' ? 'allow' : 'deny';
      return (kept.length > 0 ? kept : membersOf(name)).map((member) => [member, answer] as const);
    });
    await context.call(
      setAppPermissions,
      { package: app, permissions: Object.fromEntries(entries) },
      partOf(step),
    );
    step.markSent();
  },
};
