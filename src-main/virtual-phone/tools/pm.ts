import { randomInt } from 'node:crypto';
import { INSTRUMENTATION } from '../appium/instrumentation';
import { ByteReader } from '../bytes';
import {
  type Arguments,
  type Call,
  denied,
  exception,
  Failure,
  hasFlag,
  lines,
  readArguments,
  type Tool,
  unknownCommand,
} from '../shell/tool';
import { InstallError, RUNTIME_PERMISSIONS } from '../system/packages';
import type { Phone } from '../system/phone';
import { APPIUM_SERVER } from '../system/processes';
import { INTENT_OPTIONS, resolveIntent } from './activities';

export const apkPath = (packageName: string): string => `/data/app/${packageName}-1/base.apk`;

async function readApk(path: string | undefined, given: Arguments, { phone, stdin }: Call): Promise<Buffer> {
  if (!path || path === '-') return new ByteReader(stdin).read(Number(given.value('-S') ?? 0));
  const content = phone.files.stat(path)?.content;
  if (!content) throw new Failure(`Error: Unable to open file: ${path}`, 255);
  return content;
}

async function install(apks: Buffer[], { phone, out }: Call): Promise<string | number> {
  try {
    if (phone.has('refuse-installs') || phone.has('common-commands-only')) {
      throw new InstallError('INSTALL_FAILED_USER_RESTRICTED: Install canceled by user');
    }
    phone.packages.install(apks);
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    await out(`Failure [${error.message}]\n`);
    return 1;
  }
  await phone.showPackages();
  return 'Success\n';
}

async function session(command: string, given: Arguments, call: Call): Promise<string | number> {
  const { sessions } = call.phone.packages;
  if (command === 'install-create') {
    const id = randomInt(1, 2 ** 31);
    sessions.set(id, []);
    return `Success: created install session [${id}]\n`;
  }
  const id = Number(given.words[0]);
  const apks = sessions.get(id);
  if (!apks) throw new Failure(`java.lang.SecurityException: Caller has no access to session ${id}`, 255);
  if (command === 'install-write') {
    const apk = await readApk(given.words[2], given, call);
    apks.push(apk);
    return `Success: streamed ${apk.length} bytes\n`;
  }
  sessions.delete(id);
  return command === 'install-commit' ? install(apks, call) : 'Success\n';
}

function otherUser({ phone }: Call): { id: number; info: string } | undefined {
  if (phone.has('secure-folder')) return { id: 150, info: 'Secure Folder:10021030' };
  return phone.has('work-profile') ? { id: 10, info: 'Work profile:1030' } : undefined;
}

function listUsers(call: Call): string {
  const users = [{ id: 0, info: 'Owner:c13' }, otherUser(call)];
  return lines([
    'Users:',
    ...users.flatMap((user) => (user ? `\tUserInfo{${user.id}:${user.info}} running` : [])),
  ]);
}

function listPackages(given: Arguments, call: Call): string {
  const { phone } = call;
  const other = otherUser(call);
  if (other && !['0', 'current'].includes(given.value('--user') ?? 'all')) {
    throw exception('list', `SecurityException: Shell does not have permission to access user ${other.id}`);
  }
  const filter = given.words.slice(1).find((word) => word !== '-3') ?? '';
  const suffix = given.options.has('--show-versioncode') ? ' versionCode:1' : '';
  return lines(
    phone.packages
      .all()
      .filter(
        ({ name, system }) =>
          name.includes(filter) && !(system ? given.words.includes('-3') : hasFlag(given, 's')),
      )
      .map(({ name }) => `package:${hasFlag(given, 'f') ? `${apkPath(name)}=` : ''}${name}${suffix}`),
  );
}

async function setPermission(
  command: string,
  [name = '', permission = '']: string[],
  phone: Phone,
): Promise<void> {
  const found = phone.packages.get(name);
  if (phone.has('settings-denied')) throw denied(command, 'GRANT_RUNTIME_PERMISSIONS');
  if (!found) throw exception(command, `IllegalArgumentException: Unknown package: ${name}`);
  if (permission === 'android.permission.INTERNET')
    throw exception(
      command,
      `SecurityException: Permission ${permission} requested by ${name} is not a changeable permission type`,
    );
  if (!RUNTIME_PERMISSIONS.includes(permission))
    throw exception(command, `SecurityException: Package ${name} has not requested permission ${permission}`);
  if (command === 'grant') found.granted.add(permission);
  // Android kills an app that loses a permission.
  else if (found.granted.delete(permission)) await phone.forceStop(name);
}

export const pm: Tool = async ([command = '', ...args], call) => {
  const { phone } = call;
  const given = readArguments(args, command === 'resolve-activity' ? INTENT_OPTIONS : '-S --user');
  const name = given.words.at(-1) ?? '';
  if (/^install-(create|write|commit|abandon)$/.test(command)) return session(command, given, call);
  switch (command) {
    case 'list':
      if (given.words[0] === 'instrumentation' && phone.packages.get(`${APPIUM_SERVER}.test`))
        return `instrumentation:${INSTRUMENTATION} (target=${APPIUM_SERVER})\n`;
      if (given.words[0] === 'users') return listUsers(call);
      return given.words[0] === 'packages' ? listPackages(given, call) : '';
    case 'path':
      return phone.packages.get(name) ? `package:${apkPath(name)}\n` : 1;
    case 'resolve-activity': {
      const target = resolveIntent(given, call);
      if (!target) return 'No activity found\n';
      return `priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true\n${target.package}/.${target.activity}\n`;
    }
    case 'install':
      return install([await readApk(given.words.at(-1), given, call)], call);
    case 'clear':
    case 'uninstall':
      if (command === 'clear' && !phone.packages.get(name)) throw new Failure('Failed');
      if (command === 'uninstall' && !phone.packages.uninstall(name)) {
        await call.out('Failure [DELETE_FAILED_INTERNAL_ERROR]\n');
        return 1;
      }
      await phone.forceStop(name);
      phone.packages.clearData(name);
      await Promise.all(phone.displays.map((display) => display.page.clearData(name)));
      await phone.showPackages();
      return 'Success\n';
    case 'grant':
    case 'revoke':
      return setPermission(command, given.words, phone);
    default:
      throw unknownCommand(command);
  }
};
