import { stringify } from 'yaml';
import { KEY, parseKey } from '@shared/keys';
import type { Check } from '@shared/steps';
import type { FlowStep, FlowTarget } from '../flow';
import { splitVariables, variablesIn } from '../format/variables';
import { escapeRegExp, isPackage, unsupported, type Exporting } from './exporter';

type Fields = Record<string, unknown>;
type Command = string | Fields;

const keyNames = new Map<number, string>([
  [KEY.HOME, 'Home'],
  [KEY.BACK, 'Back'],
  [KEY.ENTER, 'Enter'],
  [KEY.DEL, 'Backspace'],
  [KEY.TAB, 'Tab'],
  [KEY.POWER, 'Power'],
  [KEY.VOLUME_UP, 'Volume Up'],
  [KEY.VOLUME_DOWN, 'Volume Down'],
  [KEY.DPAD_UP, 'Remote Dpad Up'],
  [KEY.DPAD_DOWN, 'Remote Dpad Down'],
  [KEY.DPAD_LEFT, 'Remote Dpad Left'],
  [KEY.DPAD_RIGHT, 'Remote Dpad Right'],
  [KEY.DPAD_CENTER, 'Remote Dpad Center'],
]);

const fingerWays: Record<string, string> = { down: 'UP', up: 'DOWN', left: 'RIGHT', right: 'LEFT' };

const refuse = (step: FlowStep, what: string): never => unsupported(step, what, 'Maestro');

/** Maestro runs `${…}` as JavaScript, unless a backslash stands before it. */
function text(value: unknown): string {
  return splitVariables(String(value))
    .map((part, index) => (index % 2 ? `\${${part}}` : part.replaceAll('${', () => '\\${')))
    .join('');
}

/** Maestro reads labels and ids as regular expressions. */
function pattern(value: string): string {
  return splitVariables(value)
    .map((part, index) => (index % 2 ? `\\Q\${${part}}\\E` : escapeRegExp(part)))
    .join('');
}

function place(step: FlowStep, { unit, point }: FlowTarget): string {
  if (unit) return unit.map((share) => `${Math.min(99, Math.round(share * 100))}%`).join(',');
  return point ? point.map(Math.round).join(',') : refuse(step, 'A drag between elements');
}

function selector(step: FlowStep, given: unknown, exporting: Exporting): Fields {
  const target = given as FlowTarget;
  if (target.unit || target.point) return { point: place(step, target) };
  const label = target.text ?? target.desc ?? target.describe;
  if (target.xpath !== undefined || (!label && !target.id)) refuse(step, 'A selector with no label or id');
  if (target.describe) exporting.warn(step, 'Maestro takes the description for an exact label.');
  if (target.class ?? target.kind) exporting.warn(step, 'Maestro has no class or kind to select by.');
  return { id: target.id && pattern(target.id), text: label && pattern(label), index: target.nth };
}

function checks(step: FlowStep, check: Check, exporting: Exporting): Command[] {
  const { textPresent, textAbsent, element, state: { absent, text: shown, ...flags } = {} } = check;
  if (check.package || check.screenChanged !== undefined)
    refuse(step, 'A check of the package or of a change');
  const timeout = check.timeoutMs ?? (step.action === 'wait-for' ? 15_000 : undefined);
  const see = (visible: boolean, what: unknown): Command =>
    timeout === undefined
      ? { [visible ? 'assertVisible' : 'assertNotVisible']: what }
      : { extendedWaitUntil: { [visible ? 'visible' : 'notVisible']: what, timeout } };
  const exact = shown === undefined ? {} : { text: pattern(shown) };
  return [
    ...(textPresent ? [see(true, { text: `.*${pattern(textPresent)}.*` })] : []),
    ...(textAbsent ? [see(false, { text: `.*${pattern(textAbsent)}.*` })] : []),
    ...(element ? [see(!absent, { ...selector(step, element, exporting), ...exact, ...flags })] : []),
  ];
}

function commands(step: FlowStep, exporting: Exporting): Command[] {
  const { action, args } = step;
  const on = (): Fields => ({ ...selector(step, args.target, exporting), optional: step.optional });
  const direction = (args.direction as string | undefined) ?? 'down';
  const app = (): string =>
    isPackage(String(args.app))
      ? text(args.app)
      : refuse(step, 'An app named by its label, and not its package,');
  switch (action) {
    case 'tap':
      return [{ tapOn: on() }];
    case 'double-tap':
      return [{ doubleTapOn: on() }];
    case 'long-press':
      return [{ longPressOn: on() }];
    case 'input':
      return [
        ...(args.target ? [{ tapOn: on() }] : []),
        ...(args.mode === 'replace' ? ['eraseText'] : []),
        ...(args.text === '' ? [] : [{ inputText: text(args.text) }]),
        ...(args.submit ? [{ pressKey: 'Enter' }] : []),
      ];
    case 'key': {
      const key = variablesIn(args.key).length > 0 ? null : parseKey(String(args.key));
      return [
        {
          pressKey:
            (key?.meta === 0 && keyNames.get(key.keyCode)) || refuse(step, `The key ${String(args.key)}`),
        },
      ];
    }
    case 'close-keyboard':
      return ['hideKeyboard'];
    case 'launch':
      return String(args.app).includes('://')
        ? [{ openLink: text(args.app) }]
        : [{ launchApp: { appId: app(), stopApp: false } }];
    case 'stop-app':
      return [{ stopApp: app() }];
    case 'apps.clear':
      return [{ clearState: text(args.package) }];
    case 'apps.open-link':
      return [{ openLink: text(args.url) }];
    case 'scroll':
      return [direction === 'down' ? 'scroll' : { swipe: { direction: fingerWays[direction] } }];
    case 'swipe': {
      const from = args.target ? { from: selector(step, args.target, exporting) } : {};
      if (from.from?.point) refuse(step, 'A swipe from a position');
      return [{ swipe: { ...from, direction: direction.toUpperCase(), duration: args.ms } }];
    }
    case 'scroll-until':
      if (!args.text && !args.id) refuse(step, 'Scrolling to the end');
      return [
        {
          scrollUntilVisible: {
            element: selector(step, { text: args.text, id: args.id }, exporting),
            direction: direction.toUpperCase(),
          },
        },
      ];
    case 'drag':
      return [
        {
          swipe: {
            start: place(step, args.from as FlowTarget),
            end: place(step, args.to as FlowTarget),
            duration: args.ms,
          },
        },
      ];
    case 'wait':
      exporting.warn(step, 'Maestro has no fixed wait: it waits for the screen to rest, this long at most.');
      return [{ waitForAnimationToEnd: { timeout: args.ms } }];
    case 'assert':
    case 'wait-for':
      return checks(step, args, exporting);
    case 'judge':
      return [{ assertWithAI: { assertion: text(args.statement), optional: step.optional ?? false } }];
    case 'capture':
      return [{ takeScreenshot: `line-${step.line}` }];
    default:
      return refuse(step, `"${action}"`);
  }
}

export function toMaestro(exporting: Exporting): string {
  const { flow } = exporting;
  const body = exporting.each((step) => [
    ...commands(step, exporting),
    ...(step.closeKeyboard ? ['hideKeyboard'] : []),
    ...(step.args.check ? checks(step, step.args.check, exporting) : []),
  ]);
  const app = flow.steps.find(({ action, args }) => action === 'launch' && isPackage(String(args.app)))?.args
    .app;
  // A plain value under `env` would override the one given with -e.
  const defaults = Object.entries(flow.defaults).map(([name, value]) => {
    const literal = JSON.stringify(value).replaceAll('$', '\\u0024');
    return [name, `\${${name} || ${literal}}`];
  });
  const head = {
    appId: text(app ?? '\ufdd0APP_ID\ufdd1'),
    name: text(flow.name),
    env: defaults.length > 0 ? Object.fromEntries(defaults) : undefined,
  };
  // Maestro's parser is of YAML 1.1, where a bare "No" is false.
  const options = { lineWidth: 0, version: '1.1', aliasDuplicateObjects: false } as const;
  return `${stringify(head, options)}---\n${stringify(body, options)}`;
}
