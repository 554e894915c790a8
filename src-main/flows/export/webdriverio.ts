import { isLink } from '@shared/apps';
import type { Direction } from '@shared/commands/actions';
import { opposite } from '@shared/geometry/gestures';
import { parseKey } from '@shared/keys';
import type { Check } from '@shared/steps';
import { xpathLiteral } from '@shared/tree/xpath';
import { defaultTimeoutMs, isPackage, stepsOf, type Block, type FlowStep, type FlowTarget } from '../flow';
import { fill, mapStrings, splitVariables, variable, variablesIn } from '../format/variables';
import { translated, unsupported, type Exporting } from './exporter';

const refuse = (step: FlowStep, what: string): never => unsupported(step, what, 'a WebdriverIO test');

const indent = (line: string): string => `  ${line}`;

/** Each is written into the test only when a step uses it. */
const helpers = {
  variable: `function variable(name) {
  const value = process.env[name] ?? defaults[name];
  if (value === undefined) throw new Error('The variable ' + name + ' is not set.');
  return value;
}`,
  quoted: `function quoted(text) {
  return 'concat("", "' + text.split('"').join('", \\'"\\', "') + '")';
}`,
  find: `async function find(xpath) {
  const element = await $(xpath);
  await element.waitForDisplayed({ timeout });
  return element;
}`,
  middleOf: `async function middleOf(element) {
  const { x, y, width, height } = await driver.getElementRect(element.elementId);
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}`,
  at: `async function at(x, y) {
  const { width, height } = await driver.getWindowSize();
  return { x: Math.min(width - 1, Math.round(x * width)), y: Math.min(height - 1, Math.round(y * height)) };
}`,
  touch: `async function touch(from, to = from, duration = 0, hold = 50) {
  const finger = driver.action('pointer', { parameters: { pointerType: 'touch' } });
  await finger.move(from).down().pause(hold).move({ ...to, duration }).up().perform();
}`,
};

/** Where a finger that moves this way begins and ends. */
const strokes: Record<string, string> = {
  up: 'await at(0.5, 0.75), await at(0.5, 0.25)',
  down: 'await at(0.5, 0.25), await at(0.5, 0.75)',
  left: 'await at(0.8, 0.5), await at(0.2, 0.5)',
  right: 'await at(0.2, 0.5), await at(0.8, 0.5)',
};

/** A JavaScript expression for text that may hold variables. */
function js(text: unknown): string {
  const parts = splitVariables(String(text)).flatMap((part, index) =>
    index % 2 ? `variable('${part}')` : part ? JSON.stringify(part) : [],
  );
  return parts.join(' + ') || '""';
}

/** An expression for an XPath whose `%s` stand for these texts. */
function xpath(template: string, texts: string[]): string {
  const pieces = template.split('%s').flatMap((piece, index) => {
    const text = texts[index];
    if (text === undefined) return [JSON.stringify(piece)];
    return variablesIn(text).length > 0
      ? [JSON.stringify(piece), `quoted(${js(text)})`]
      : [JSON.stringify(piece + xpathLiteral(text))];
  });
  return pieces.reduce((all, piece) =>
    all.endsWith('"') && piece.startsWith('"') ? all.slice(0, -1) + piece.slice(1) : `${all} + ${piece}`,
  );
}

function locator(step: FlowStep, target: FlowTarget, exporting: Exporting): string {
  const { match, ...rules } = target.where ?? {};
  if (match === 'regex' || Object.keys(rules).length > 0)
    refuse(step, 'A pattern, a relative selector or a point within an element');
  if (target.css) refuse(step, 'A CSS selector, which needs the web context,');
  if (target.xpath) return js(target.nth ? `(${target.xpath})[${target.nth + 1}]` : target.xpath);
  const { desc, id, class: className } = target;
  const label = target.text ?? target.describe;
  if (target.describe) exporting.warn(step, 'The description is taken for an exact label.');
  const conditions: Array<[string, string] | undefined | ''> = [
    label && [
      match === 'part'
        ? '(contains(@text, %s) or contains(@content-desc, %s))'
        : '(@text=%s or @content-desc=%s or @hint=%s)',
      label,
    ],
    desc && ['@content-desc=%s', desc],
    id && [
      id.includes(':id/')
        ? '@resource-id=%s'
        : "(@resource-id=%s or substring-after(@resource-id, ':id/')=%s)",
      id,
    ],
    className && ['contains(@class, %s)', className],
  ];
  const given = conditions.filter((condition) => Array.isArray(condition));
  if (given.length === 0) refuse(step, 'A selector of a kind alone');
  const path = `//*[${given.map(([condition]) => condition).join(' and ')}]`;
  const texts = given.flatMap(([condition, text]) => Array.from(condition.matchAll(/%s/g), () => text));
  return xpath(target.nth ? `(${path})[${target.nth + 1}]` : path, texts);
}

function spot(step: FlowStep, given: unknown, exporting: Exporting): string {
  const target = given as FlowTarget;
  if (target.unit) return `await at(${target.unit.join(', ')})`;
  if (target.point) return `{ x: ${target.point[0]}, y: ${target.point[1]} }`;
  return `await middleOf(await find(${locator(step, target, exporting)}))`;
}

function checks(step: FlowStep, check: Check, exporting: Exporting): string[] {
  const { textPresent, textAbsent, element, state: { absent, ...state } = {} } = check;
  if (check.screenChanged !== undefined) refuse(step, 'A check that the screen changed');
  const timeout = check.timeoutMs === undefined ? 'timeout' : `timeout: ${check.timeoutMs}`;
  const exists = (path: string, wanted: boolean): string =>
    `await $(${path}).waitForExist({ ${timeout}${wanted ? '' : ', reverse: true'} });`;
  const holding = (text: string): string =>
    xpath('//*[contains(@text, %s) or contains(@content-desc, %s)]', [text, text]);
  const until = (actual: string, expected: unknown): string =>
    `await driver.waitUntil(async () => (await ${actual}) === ${js(expected)}, { ${timeout} });`;
  const path = element && locator(step, element, exporting);
  const hasState = ([name, value]: [string, unknown]): string =>
    until(`$(${path}).getAttribute('${name}')`, value);
  return [
    ...(check.package ? [until('driver.getCurrentPackage()', check.package)] : []),
    ...(textPresent ? [exists(holding(textPresent), true)] : []),
    ...(textAbsent ? [exists(holding(textAbsent), false)] : []),
    ...(path ? [exists(path, !absent), ...Object.entries(state).map(hasState)] : []),
  ];
}

function lines(step: FlowStep, exporting: Exporting): string[] {
  const { args } = step;
  const target = args.target as FlowTarget | undefined;
  const named = target && !target.unit && !target.point;
  const element = (): string =>
    `(await find(${named ? locator(step, target, exporting) : `'//*[@focused="true"]'`}))`;
  const where = (): string => spot(step, target, exporting);
  const ms = (fallback: number): number => (args.ms as number | undefined) ?? fallback;
  const direction = (args.direction as Direction | undefined) ?? 'down';
  const app = (): string =>
    isPackage(String(args.app))
      ? js(args.app)
      : refuse(step, 'An app named by its label, and not its package,');
  const link = (url: unknown): string => `await driver.execute('mobile: deepLink', { url: ${js(url)} });`;
  const stroke = (way: Direction, duration: number): string => `await touch(${strokes[way]}, ${duration});`;
  const throughMiddle = (line: string): string => {
    if (target) exporting.warn(step, 'The stroke goes through the middle of the screen.');
    return line;
  };
  const tap = (): string => (named ? `await ${element()}.click();` : `await touch(${where()});`);
  const translations: Record<string, () => string | string[]> = {
    tap,
    'double-tap': () => `await driver.execute('mobile: doubleClickGesture', ${where()});`,
    'long-press': () => `await touch(${where()}, undefined, 0, ${ms(800)});`,
    drag: () =>
      `await touch(${spot(step, args.from, exporting)}, ${spot(step, args.to, exporting)}, ${ms(600)}, ${(args.holdMs as number | undefined) ?? 0});`,
    input: () => [
      ...(target && (!named || args.submit) ? [tap()] : []),
      `await ${element()}.${args.mode === 'replace' ? 'setValue' : 'addValue'}(${js(args.text)});`,
      ...(args.submit ? ['await driver.pressKeyCode(66);'] : []),
    ],
    key() {
      if (variablesIn(args.key).length > 0) refuse(step, 'A key named by a variable');
      const { keyCode, meta } = parseKey(String(args.key));
      return `await driver.pressKeyCode(${keyCode}${meta ? `, ${meta}` : ''});`;
    },
    'close-keyboard': () => 'if (await driver.isKeyboardShown()) await driver.hideKeyboard();',
    launch: () => (isLink(String(args.app)) ? link(args.app) : `await driver.activateApp(${app()});`),
    'stop-app': () => `await driver.terminateApp(${app()});`,
    'apps.clear': () => `await driver.execute('mobile: clearApp', { appId: ${js(args.package)} });`,
    'apps.open-link': () => link(args.url),
    scroll: () => throughMiddle(stroke(opposite[direction], 600)),
    swipe: () => throughMiddle(stroke(direction, ms(200))),
    'scroll-until'() {
      const path = locator(step, args.element ?? refuse(step, 'Scrolling to the end'), exporting);
      const limit = (args.maxScrolls as number | undefined) ?? 40;
      const loop = `for (let left = ${limit}; left > 0 && !(await $(${path}).isExisting()); left--) {`;
      return [loop, indent(stroke(opposite[direction], 600)), '}', `await find(${path});`];
    },
    wait: () => `await driver.pause(${ms(0)});`,
    assert: () => checks(step, args, exporting),
    'wait-for': () => checks(step, args, exporting),
    capture: () => `await driver.saveScreenshot('line-${step.line}.png');`,
  };
  return translated(step, translations, refuse);
}

/** The steps of a sub-flow, with its arguments in the place of their names. */
function inlined(step: FlowStep, block: Block): FlowStep[] {
  if (block.teardown?.length || Object.keys(block.defaults ?? {}).length > 0)
    refuse(step, 'A sub-flow with a teardown or "env"');
  const given = new Map((block.variables ?? []).flatMap((variables) => Object.entries(variables)));
  return mapStrings(stepsOf(block), (text) => fill(text, (name) => given.get(name) ?? variable(name)));
}

function translateAll(steps: FlowStep[] | undefined, exporting: Exporting): string[] {
  return exporting.each(steps, (step) => {
    if (step.when ?? step.late) refuse(step, 'A condition, or a number from a variable,');
    if (step.args.extras ?? step.args.times) refuse(step, 'A launch with extras, or a repetition,');
    const all = [
      ...(step.action === 'group' && step.block
        ? translateAll(inlined(step, step.block), exporting)
        : lines(step, exporting)),
      ...(step.args.check ? checks(step, step.args.check, exporting) : []),
    ];
    return step.optional
      ? ['try {', ...all.map(indent), '} catch {', '  // The step is optional.', '}']
      : all;
  });
}

/** A Mocha-style spec for Appium's UiAutomator2 driver. */
export function toWebdriverIo(exporting: Exporting): string {
  const { flow } = exporting;
  const main = translateAll([...(flow.setup ?? []), ...flow.steps], exporting);
  const teardown = translateAll(flow.teardown, exporting);
  const body =
    teardown.length > 0 ? ['try {', ...main.map(indent), '} finally {', ...teardown.map(indent), '}'] : main;
  const test = [
    `describe(${js(flow.name)}, () => {`,
    "  it('passes', async () => {",
    ...body.map((line) => `    ${line}`),
    '  });',
    '});',
  ].join('\n');
  const used = Object.entries(helpers).filter(([name]) => test.includes(`${name}(`));
  const constants = `const timeout = ${flow.timeoutMs ?? defaultTimeoutMs};\nconst defaults = ${JSON.stringify(flow.defaults ?? {})};`;
  return `${[constants, test, ...used.map(([, source]) => source)].join('\n\n')}\n`;
}
