import { instrument } from '../appium/instrumentation';
import { type Activity, appOf, LAUNCHER } from '../apps';
import type { Intent } from '../contract';
import {
  type Arguments,
  type Call,
  Failure,
  lines,
  readArguments,
  type Tool,
  unknownCommand,
} from '../shell/tool';

const INTENTS: Record<string, Activity> = {
  'android.settings.SETTINGS': 'Settings',
  'android.settings.WIFI_SETTINGS': 'WifiActivity',
  'shop://catalog': 'CatalogActivity',
  'shop://deals': 'DealsActivity',
  'shop://cart': 'CartActivity',
  'shop://account': 'AccountActivity',
};

export const INTENT_OPTIONS = '-a -c -d -n -p -t -f --display --user';

/** The activity that an intent leads to, if its app is installed. */
export function resolveIntent(
  given: Arguments,
  { phone }: Call,
): { package: string; activity: string; isMain: boolean } | undefined {
  const component = given.value('-n') ?? given.value('-p') ?? given.words[0] ?? '';
  const [packageName = '', className] = component.split('/');
  const data = given.value('-d') ?? given.words.find((word) => word.includes('://'));
  const isHome = given.options.get('-c')?.includes('android.intent.category.HOME');
  const link = data?.replace('https://shop.example/', 'shop://').replace(/\/?(\?.*)?$/, '');
  const filtered = INTENTS[link ?? (className ? '' : (given.value('-a') ?? ''))];
  if (data && !filtered) return undefined;
  const app = phone.packages.get(
    filtered ? appOf(filtered).package : isHome && !className ? LAUNCHER : packageName,
  );
  const activity = filtered ?? app?.activities.find((name) => !className || className.endsWith(`.${name}`));
  return app && activity
    ? { package: app.name, activity, isMain: activity === app.activities[0] }
    : undefined;
}

/** Records an intent, and returns its arguments without the extras, which take two words each. */
function readIntent(command: Intent['command'], args: string[], { phone }: Call): Arguments {
  const [rest, extras]: [string[], Intent['extras']] = [[], {}];
  for (const words = [...args]; words.length > 0;) {
    const word = words.shift() ?? '';
    if (!/^(-e|--e[szilfu])$/.test(word)) rest.push(word);
    else {
      const [name = '', value = ''] = words.splice(0, 2);
      extras[name] = word === '--ez' ? value === 'true' : /[ilf]$/.test(word) ? Number(value) : value;
    }
  }
  const given = readArguments(rest, INTENT_OPTIONS);
  phone.intents.push({ command, action: given.value('-a'), data: given.value('-d'), extras });
  return given;
}

async function start(args: string[], call: Call): Promise<string> {
  const given = readIntent('start', args, call);
  const component = given.value('-n') ?? given.words.find((word) => /^[\w.]+\//.test(word));
  const fields = { act: given.value('-a'), dat: given.value('-d'), cmp: component };
  const intent = `Intent { ${Object.entries(fields)
    .flatMap(([name, value]) => (value ? `${name}=${value} ` : []))
    .join('')}}`;
  await call.out(`Starting: ${intent}\n`);
  const target = resolveIntent(given, call);
  const display = call.phone.display(Number(given.value('--display') ?? 0));
  if (!target && component)
    throw new Failure(`Error type 3\nError: Activity class {${component}} does not exist.`);
  // The real tool reports this one and exits 0.
  if (!target || !display) throw new Failure(`Error: Activity not started, unable to resolve ${intent}`, 0);
  if (given.options.has('-S')) await call.phone.forceStop(target.package);
  await display.page.launch(target.package, target.isMain ? undefined : target.activity);
  return given.options.has('-W')
    ? lines(['Status: ok', `Activity: ${target.package}/.${target.activity}`, 'Complete'])
    : '';
}

async function killInBackground(packageName: string, { phone }: Call): Promise<void> {
  if ((await phone.display(0)?.state())?.package !== packageName) await phone.forceStop(packageName);
}

export const am: Tool = ([command = '', ...args], call) => {
  const target = args.at(-1) ?? '';
  if (command === 'start' || command === 'start-activity') return start(args, call);
  if (command === 'force-stop') return call.phone.forceStop(target);
  if (command === 'kill') return killInBackground(target, call);
  if (command === 'instrument') return instrument(target, call);
  if (command === 'get-standby-bucket') return call.phone.processes.pidOf(target) ? '10\n' : '40\n';
  if (command === 'get-current-user') return '0\n';
  if (command === 'broadcast') {
    if (readIntent(command, args, call).value('-a') === 'android.intent.action.CLOSE_SYSTEM_DIALOGS')
      void call.phone.showClipboardOverlay(null);
    return 'Broadcast completed: result=0\n';
  }
  throw unknownCommand(command);
};

export const monkey: Tool = async (args, { phone, out }) => {
  const packageName = readArguments(args, '-p -c --pct-syskeys').value('-p') ?? '';
  await out(lines(args.map((word) => `  bash arg: ${word}`)));
  if (!phone.packages.get(packageName)?.activities.length) {
    await out('** No activities found to run, monkey aborted.\n');
    return 252;
  }
  await phone.display(0)?.page.launch(packageName);
  await phone.rotation.setLock(null);
  return 'Events injected: 1\n';
};
