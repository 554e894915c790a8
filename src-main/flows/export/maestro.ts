import { isLink } from '@shared/apps';
import { stringify } from 'yaml';
import type { Direction } from '@shared/commands/actions';
import { opposite } from '@shared/geometry/gestures';
import { parseKey } from '@shared/keys';
import type { Check } from '@shared/steps';
import { everyStep, isPackage, type Block, type FlowStep, type FlowTarget } from '../flow';
import { maestroKeys } from '../format/maestro/commands';
import { isFixed, mapStrings, variable } from '../format/variables';
import { translated, type Exporting } from './exporter';
import { MaestroValues, refuse, type Fields } from './maestro-values';

type Command = string | Fields;

interface Writing extends Exporting {
  values: MaestroValues;
}

/** The others accept `optional`, and some then drop it. */
const takesOptional = [
  'tapOn',
  'doubleTapOn',
  'longPressOn',
  'assertVisible',
  'assertNotVisible',
  'extendedWaitUntil',
  'runFlow',
];

/** A bare `eraseText` removes 50 characters, so it is repeated for as many as the field holds. */
const eraseAll: Command[] = [
  { copyTextFrom: { focused: true } },
  { repeat: { times: '${Math.ceil(maestro.copiedText.length / 50)}', commands: ['eraseText'] } },
];

function checks(step: FlowStep, check: Check, { values }: Writing): Command[] {
  const timeout = check.timeoutMs ?? (step.action === 'wait-for' ? 15_000 : undefined);
  return values
    .sights(step, check)
    .map(([visible, what]) =>
      timeout === undefined
        ? { [visible ? 'assertVisible' : 'assertNotVisible']: what }
        : { extendedWaitUntil: { [visible ? 'visible' : 'notVisible']: what, timeout } },
    );
}

function keyName(step: FlowStep, written: string): string {
  const key = isFixed(written) ? parseKey(written) : null;
  const name = Object.keys(maestroKeys).find((each) => key?.meta === 0 && maestroKeys[each] === key.keyCode);
  return name ?? refuse(step, `The key ${written}`);
}

function blockCommands(step: FlowStep, block: Block, writing: Writing): Command[] {
  const { values } = writing;
  if (block.teardown?.length) refuse(step, 'The teardown of a sub-flow');
  const scopes = [
    ...(block.variables ?? []).map((given) => mapStrings(given, (text) => values.text(text))),
    values.defaults(block.defaults),
  ];
  const commands = scopes
    .filter((env) => env && Object.keys(env).length > 0)
    .reduceRight<Command[]>(
      (inner, env) => [{ runFlow: { env, commands: inner } }],
      translateAll([...(block.setup ?? []), ...block.steps], writing),
    );
  const written = String(step.args.times);
  const times = isFixed(written) ? Number(written) : values.text(written);
  if (step.action === 'retry') {
    if (Number(times) > 3) refuse(step, 'More than 3 retries');
    return [{ retry: { maxRetries: times, commands } }];
  }
  if (step.action !== 'repeat') return commands;
  if (!step.when) return [{ repeat: { times, commands } }];
  const condition = values.condition(step.when);
  // A loop that is still going at its bound fails.
  return [
    { repeat: { times, while: condition, commands } },
    { runFlow: { when: condition, commands: [{ assertTrue: 'false' }] } },
  ];
}

function commandsOf(step: FlowStep, writing: Writing, on: () => Fields): Command[] {
  const { args, block, saveAs } = step;
  const { values } = writing;
  const direction = (args.direction as Direction | undefined) ?? 'down';
  const app = (): string =>
    isPackage(String(args.app))
      ? values.text(args.app)
      : refuse(step, 'An activity, or an app named by its label,');
  const save = (expression: string): Command[] =>
    saveAs ? [{ evalScript: `\${${values.reference(saveAs)} = ${expression}}` }] : [];
  if (step.late) refuse(step, 'A number or a choice from a variable');
  if (block) return blockCommands(step, block, writing);
  const filled = (given: unknown): unknown => mapStrings(given, (text) => values.text(text));
  const translations: Record<string, () => Command | Command[]> = {
    tap: () => ({ tapOn: { ...on(), repeat: args.times, delay: args.delayMs } }),
    'double-tap': () => ({ doubleTapOn: on() }),
    'long-press': () => ({ longPressOn: on() }),
    input: () => [
      ...(args.target ? [{ tapOn: on() }] : []),
      ...(args.mode === 'replace' ? eraseAll : []),
      ...(args.text === '' ? [] : [{ inputText: values.text(args.text) }]),
      ...(args.submit ? [{ pressKey: 'Enter' }] : []),
    ],
    erase: () => ({ eraseText: args.count }),
    key: () => ({ pressKey: keyName(step, String(args.key)) }),
    'close-keyboard': () => 'hideKeyboard',
    launch() {
      if (isLink(String(args.app))) return { openLink: values.text(args.app) };
      const extras = args.extras && filled(args.extras);
      // By default Maestro stops the app and grants it every permission.
      return { launchApp: { appId: app(), stopApp: false, permissions: {}, arguments: extras } };
    },
    permissions: () => ({ setPermissions: { appId: app(), permissions: filled(args.permissions) } }),
    'stop-app': () => ({ stopApp: app() }),
    'apps.clear': () => ({ clearState: values.text(args.package) }),
    'apps.open-link': () => ({ openLink: values.text(args.url) }),
    scroll() {
      if (args.target ?? args.pages)
        writing.warn(step, 'Maestro scrolls from the middle of the screen, by its own distance.');
      return direction === 'down' ? 'scroll' : { swipe: { direction: opposite[direction].toUpperCase() } };
    },
    swipe() {
      const from = args.target ? on() : undefined;
      if (from && Object.keys(from).length === 1) refuse(step, 'A swipe from a position');
      return { swipe: { from, direction: direction.toUpperCase(), duration: args.ms } };
    },
    'scroll-until'() {
      const element = values.selector(step, args.element ?? refuse(step, 'Scrolling to the end'));
      return { scrollUntilVisible: { element, direction: direction.toUpperCase() } };
    },
    drag() {
      const [from, to] = [args.from, args.to] as [FlowTarget, FlowTarget];
      const [start, end] = [values.place(step, from), values.place(step, to)];
      if (Boolean(from.unit) !== Boolean(to.unit))
        refuse(step, 'A drag between a share of the screen and pixels');
      if (args.holdMs) refuse(step, 'A drag that holds first');
      return { swipe: { start, end, duration: args.ms ?? 600 } };
    },
    wait() {
      writing.warn(step, 'Maestro has no fixed wait: it waits for the screen to rest, this long at most.');
      return { waitForAnimationToEnd: { timeout: args.ms } };
    },
    assert: () => checks(step, args, writing),
    'wait-for': () => checks(step, args, writing),
    read: () => [{ copyTextFrom: on() }, ...save('maestro.copiedText')],
    set: () => save(values.expression(args.value)),
    expect: () => ({ assertTrue: values.comparison(args) }),
    compare() {
      if ((args.ignore as unknown[] | undefined)?.length) refuse(step, 'A comparison with ignored regions');
      const [path, cropOn] = [values.text(args.picture), args.element && on()];
      return { assertScreenshot: { path, thresholdPercentage: args.similarity ?? 100, cropOn } };
    },
    judge: () => ({ assertWithAI: { assertion: values.text(args.statement), optional: false } }),
    capture: () => ({ takeScreenshot: `line-${step.line}` }),
  };
  return translated(step, translations, refuse);
}

function translateAll(steps: FlowStep[] | undefined, writing: Writing): Command[] {
  return writing.each(steps, (step) => {
    let aim: ReturnType<MaestroValues['aim']> | undefined;
    const main = commandsOf(step, writing, () => (aim = writing.values.aim(step)).on);
    const own = [
      ...(aim?.first ?? []),
      ...main,
      ...(step.closeKeyboard ? ['hideKeyboard'] : []),
      ...(step.args.check ? checks(step, step.args.check, writing) : []),
    ];
    const when = step.when && step.action !== 'repeat' ? writing.values.condition(step.when) : undefined;
    const commands = when ? [{ runFlow: { when, commands: own } }] : own;
    if (!step.optional) return commands;
    const [[verb, fields] = ['', {}]] = commands.length === 1 ? Object.entries(commands[0] ?? {}) : [];
    return takesOptional.includes(verb)
      ? [{ [verb]: { ...(fields as Fields), optional: true } }]
      : [{ runFlow: { optional: true, commands } }];
  });
}

export function toMaestro(exporting: Exporting): string {
  const { flow } = exporting;
  const values = new MaestroValues(exporting);
  const writing = { ...exporting, values };
  const [setup, body, teardown] = [flow.setup, flow.steps, flow.teardown].map((steps) =>
    translateAll(steps, writing),
  );
  const launched = everyStep(flow).find(
    ({ action, args }) => action === 'launch' && isPackage(String(args.app)),
  );
  const some = <Item>(items: Item[] = []): Item[] | undefined => (items.length > 0 ? items : undefined);
  const head = {
    appId: values.text(
      flow.app && isPackage(flow.app) ? flow.app : (launched?.args.app ?? variable('APP_ID')),
    ),
    name: values.text(flow.name),
    ...{ tags: some(flow.tags), env: values.defaults(flow.defaults) },
    ...{ onFlowStart: some(setup), onFlowComplete: some(teardown) },
  };
  // Maestro's parser is of YAML 1.1, where a bare "No" is false.
  const options = { lineWidth: 0, version: '1.1', aliasDuplicateObjects: false } as const;
  return `${stringify(head, options)}---\n${stringify(body, options)}`;
}
