/**
 * Maestro's commands that hold no other commands, as steps of ours. The reference for keys and defaults:
 * https://github.com/mobile-dev-inc/Maestro/tree/487407f/maestro-orchestra/src/main/java/maestro/orchestra
 */
import { z } from 'zod';
import { keyNameOf } from '@shared/keys';
import { part, type FlowTarget, type Part } from '../../flow';
import { entriesIn, entryOf, findName, LineError, withoutNulls, type Item } from '../document';
import type { Reader } from '../fit';
import { launchParts } from '../launching';
import { fieldsOf, flag, nested, number, text } from '../step-head';
import { script } from '../variables';
import { placeOf, readPoint, readSelection, readTarget, requireElement, spellingOf } from './selectors';

export const lookupMs = 17_000;
export const optionalLookupMs = 7000;
export const copiedText = 'maestro.copiedText';

export interface Reading {
  reader: Reader;
  app: string;
  verb: string;
}

export interface Translated {
  parts: Part[];
  label?: string;
  optional?: boolean;
}

type Command = (item: Item, reading: Reading, optionalByDefault?: boolean) => Translated;

const word = z.string().min(1);
const permissionsSchema = z.record(z.string(), z.string());
const direction = z.enum(['up', 'down', 'left', 'right']);

/** `main` is the key that the command's own text stands for. */
function command<Shape extends z.ZodRawShape>(
  main: (keyof Shape & string) | null,
  shape: Shape,
  translate: (
    fields: z.input<z.ZodObject<Shape>>,
    reading: Reading & { item: Item; optional: boolean },
  ) => Part | Part[],
): Command {
  const schema = z.strictObject({ ...shape, label: text, optional: flag });
  return (given, reading, isOptional = false) => {
    const item = withoutNulls(fieldsOf({ key: reading.verb, line: given.line, item: given }, main));
    const fields = reading.reader.fit(item, schema, reading.verb) as z.input<z.ZodObject<Shape>> & Translated;
    const optional = fields.optional ?? isOptional;
    const parts = [translate(fields, { ...reading, item, optional })].flat();
    // Said inside its element, it makes the command optional too, and leaves its time-out as it is.
    const element = ['element', 'from', 'visible', 'notVisible']
      .map((key) => entryOf(item, key))
      .find(Boolean);
    const inner = element && readSelection(element.item, reading.reader, `"${element.key}"`).optional;
    return { parts, label: fields.label, optional: optional || inner === true };
  };
}

const patience = (optional?: boolean): number => (optional ? optionalLookupMs : lookupMs);
const fixed = (action: string, args: Part['args'] = {}): Command =>
  command(null, {}, () => part(action, args));

/** A command of one key, which its own text gives. */
function ofText(key: string, schema: z.ZodString, translate: (given: string) => Part): Command {
  return command(key, { [key]: schema }, (fields) => translate(fields[key] as string));
}

function optionalByDefault(read: Command): Command {
  return (item, reading) => read(item, reading, true);
}

function targetAt(key: string, { item, reader }: Reading & { item: Item }): unknown {
  const entry = entryOf(item, key);
  return entry && readTarget(entry.item, reader, `"${key}"`);
}

const milliseconds = (given: number | undefined, fallback: number): number =>
  given === undefined || given < 0 ? fallback : Math.round(given);

export function seeing(element: unknown, visible: boolean, patienceMs: number): Part {
  return { action: 'assert', args: visible ? { element } : { element, state: { absent: true } }, patienceMs };
}

function aimedAt(target: FlowTarget, optional?: boolean): Partial<Part> {
  return { patienceMs: patience(optional), spelling: spellingOf(target) };
}

function touch(action: string): Command {
  return (item, { reader, verb }) => {
    const selection = readSelection(item, reader, verb);
    const { label, optional, repeat = 1, delay = 100, retryTapIfNoChange: retryIfStill } = selection;
    const target = placeOf(selection, reader, item.line, verb);
    if (repeat > 1000) throw new LineError(item.line, 'A tap can be repeated 1000 times at most.');
    const times = action === 'double-tap' ? 2 : Math.max(1, repeat);
    const isPlain =
      action === 'long-press' || times === 1 || (action === 'double-tap' && selection.delay === undefined);
    const press = isPlain
      ? part(action, { target, ...(action === 'long-press' && { ms: 3000 }) })
      : part('tap', { target, times, delayMs: Math.max(0, delay) });
    return { parts: [{ ...press, ...aimedAt(target, optional), retryIfStill }], label, optional };
  };
}

function onElement(translate: (target: unknown, optional?: boolean) => Part): Command {
  return (item, { reader, verb }) => {
    const { label, optional, ...selection } = readSelection(item, reader, verb);
    const target = { where: { maestro: requireElement(selection, item.line, verb) } };
    return { parts: [translate(target, optional)], label, optional };
  };
}

const swipe = command(
  null,
  {
    direction: direction.optional(),
    from: nested,
    start: text,
    end: text,
    duration: number,
    waitToSettleTimeoutMs: nested,
  },
  ({ direction: way, start, end, duration: ms = 400 }, { item, reader, optional }) => {
    const { line } = item;
    if (start !== undefined && end !== undefined && !way) {
      const [from, to] = [start, end].map((point) => readPoint(point, reader, line));
      if (Boolean(from?.unit) !== Boolean(to?.unit))
        throw new LineError(line, 'A swipe takes percentages for both ends, or pixels for both.');
      return part('stroke', { from, to, ms });
    }
    if (!way || (start ?? end)) throw new LineError(line, 'swipe takes "direction", or "start" and "end".');
    const element = entryOf(item, 'from');
    if (!element) return part('fling', { direction: way, ms });
    const from = placeOf(readSelection(element.item, reader, '"from"'), reader, line, '"from"');
    return part('stroke', { from, direction: way, ms }, aimedAt(from, optional));
  },
);

const scrollUntilVisible = command(
  null,
  {
    ...{ element: z.unknown(), direction: direction.optional(), timeout: number, speed: number },
    ...{ visibilityPercentage: number, centerElement: flag, waitToSettleTimeoutMs: nested },
  },
  ({ direction: way = 'down', timeout, speed = 40, visibilityPercentage = 100, centerElement }, reading) =>
    part('scroll-until', {
      element: targetAt('element', reading),
      direction: way,
      timeoutMs: milliseconds(timeout, 20_000),
      maxScrolls: 500,
      flingMs: speed > 100 ? 40 : 10 * (100 - speed) + 1,
      // Maestro divides whole numbers here, so anything below 100 asks for no more than being found.
      whole: visibilityPercentage >= 100,
      centre: centerElement,
      asserts: true,
    }),
);

const extendedWaitUntil = command(
  null,
  { visible: nested, notVisible: nested, timeout: number },
  ({ timeout }, reading) => {
    const ms = milliseconds(timeout, lookupMs);
    const parts = ['visible', 'notVisible'].flatMap((key) => {
      const element = targetAt(key, reading);
      return element ? seeing(element, key === 'visible', ms) : [];
    });
    if (parts.length === 0)
      throw new LineError(reading.item.line, 'extendedWaitUntil needs "visible" or "notVisible".');
    return parts;
  },
);

/** Android's key codes. For Tab, Maestro sends 62, which is Space; 61 is what its name means. */
export const maestroKeys: Record<string, number> = {
  ...{ Enter: 66, Backspace: 67, Back: 4, Home: 3, Lock: 276, 'Volume Up': 24, 'Volume Down': 25 },
  ...{ Escape: 111, Power: 26, Tab: 61, 'Remote Menu': 82, 'Remote Button A': 96, 'Remote Button B': 97 },
  ...{ 'Remote Dpad Up': 19, 'Remote Dpad Down': 20, 'Remote Dpad Left': 21, 'Remote Dpad Right': 22 },
  ...{
    'Remote Dpad Center': 23,
    'Remote Media Play Pause': 85,
    'Remote Media Stop': 86,
    'Remote Media Next': 87,
  },
  ...{ 'Remote Media Previous': 88, 'Remote Media Rewind': 89, 'Remote Media Fast Forward': 90 },
  ...{ 'Remote System Navigation Up': 280, 'Remote System Navigation Down': 281, 'TV Input': 178 },
  ...{ 'TV Input HDMI 1': 243, 'TV Input HDMI 2': 244, 'TV Input HDMI 3': 245 },
};

const launchApp = command(
  'appId',
  {
    ...{ appId: text, clearState: flag, clearKeychain: flag, stopApp: flag },
    ...{ permissions: permissionsSchema.optional(), arguments: z.record(z.string(), z.unknown()).optional() },
  },
  (fields, { app: own, item }) => {
    const { appId: app = own, clearState, stopApp = true, permissions = { all: 'allow' } } = fields;
    const written = entryOf(item, 'arguments')?.item;
    // A number with a point is a Double to Maestro, even 1.0.
    const doubles = (written ? entriesIn(written) : []).flatMap(({ key, item: value }) =>
      value.kind === 'scalar' && typeof value.value === 'number' && value.text.includes('.')
        ? [[key, { double: value.value }] as const]
        : [],
    );
    const extras = fields.arguments && { ...fields.arguments, ...Object.fromEntries(doubles) };
    return launchParts({ app, clearState, restart: stopApp, permissions, lenient: true, extras }, app);
  },
);

/** To Maestro it is no error that the app is not installed. */
const onApp = (action: string, key: string): Command =>
  optionalByDefault(
    command('appId', { appId: text }, ({ appId }, { app }) => part(action, { [key]: appId ?? app })),
  );

const typing = (typed: string): Part => part('type', { text: typed, once: true });

const random = (call: string): Command =>
  command(null, { length: number }, ({ length = 0 }) =>
    typing(script(`faker.${call}(${length > 0 ? length : ''})`)),
  );

const switching = (control: string): Command =>
  command('value', { value: z.enum(['enabled', 'disabled']) }, ({ value }) =>
    part('switch', { control, on: value === 'enabled' }),
  );

const orientations = ['portrait', 'landscape_left', 'upside_down', 'landscape_right'] as const;

const noDefects =
  'The screen has no visual defect: nothing is cut off, overlapping, misaligned, misspelt or left untranslated.';

export const commands: Record<string, Command> = {
  tapOn: touch('tap'),
  doubleTapOn: touch('double-tap'),
  longPressOn: touch('long-press'),
  // An optional assertion waits as long as any other.
  assertVisible: onElement((element) => seeing(element, true, lookupMs)),
  assertNotVisible: onElement((element) => seeing(element, false, lookupMs)),
  copyTextFrom: onElement((element, optional) =>
    part('read', { element }, { saveAs: copiedText, patienceMs: patience(optional) }),
  ),
  extendedWaitUntil,
  assertTrue: ofText('condition', z.string(), (value) => part('expect', { value, truthy: true })),
  swipe,
  scroll: fixed('fling', { direction: 'up' }),
  scrollUntilVisible,
  back: fixed('key', { key: 'BACK' }),
  hideKeyboard: fixed('close-keyboard'),
  pressKey: command('key', { key: z.string() }, ({ key }, { reader, item }) => {
    const names = Object.keys(maestroKeys);
    const code = maestroKeys[findName(names, reader.now(key, item.line, 'Enter')) ?? ''];
    if (code === undefined)
      throw new LineError(item.line, `There is no key "${key}". Use one of: ${names.join(', ')}.`);
    return part('key', { key: keyNameOf(code) });
  }),
  inputText: ofText('text', z.string(), typing),
  pasteText: command(null, {}, () => typing(script(`${copiedText} ?? ''`))),
  setClipboard: ofText('text', z.string(), (value) => part('set', { value }, { saveAs: copiedText })),
  eraseText: command(
    'charactersToErase',
    { charactersToErase: z.int().min(0).max(10_000).optional() },
    (fields) => part('erase', { count: fields.charactersToErase ?? 50 }),
  ),
  inputRandomText: random('lorem().letters'),
  inputRandomNumber: random('number().withDigits'),
  inputRandomEmail: random('internet().emailAddress'),
  inputRandomPersonName: random('name().fullName'),
  inputRandomCityName: random('address().city'),
  inputRandomCountryName: random('address().country'),
  inputRandomColorName: random('color().name'),
  launchApp,
  stopApp: onApp('stop-app', 'app'),
  killApp: onApp('kill-app', 'app'),
  clearState: onApp('apps.clear', 'package'),
  // The keychain is of iOS.
  clearKeychain: command(null, {}, () => []),
  setPermissions: command(null, { appId: text, permissions: permissionsSchema }, (fields, { app }) =>
    part('permissions', { app: fields.appId ?? app, permissions: fields.permissions, lenient: true }),
  ),
  openLink: command('link', { link: word, browser: flag, autoVerify: flag }, (fields, { app }) =>
    part('open-link', {
      url: fields.link,
      browser: fields.browser,
      chooseApp: fields.autoVerify ? app : undefined,
    }),
  ),
  openBrowser: ofText('link', word, (url) => part('open-link', { url, browser: true })),
  waitForAnimationToEnd: command(null, { timeout: number }, ({ timeout }) =>
    part('settle', { timeoutMs: milliseconds(timeout, 15_000) }),
  ),
  evalScript: ofText('script', z.string(), (value) => part('set', { value })),
  takeScreenshot: command('path', { path: word, cropOn: nested }, ({ path }, reading) => {
    const args = { file: `${path}.png`, element: targetAt('cropOn', reading) };
    return part('screenshot', args, { patienceMs: patience(reading.optional) });
  }),
  assertScreenshot: command(
    'path',
    { path: word, thresholdPercentage: number, cropOn: nested },
    ({ path, thresholdPercentage: similarity = 95 }, reading) => {
      const picture = /\.(png|jpe?g|gif|w?bmp|tiff|hei[cf])$/i.test(path) ? path : `${path}.png`;
      const args = { picture, similarity, element: targetAt('cropOn', reading), asMaestro: true };
      return part('compare', args, { patienceMs: patience(reading.optional) });
    },
  ),
  startRecording: ofText('path', word, (path) => part('start-video', { file: `${path}.mp4` })),
  stopRecording: fixed('stop-video'),
  assertWithAI: optionalByDefault(ofText('assertion', word, (statement) => part('judge', { statement }))),
  assertNoDefectsWithAI: optionalByDefault(fixed('judge', { statement: noDefects })),
  extractTextWithAI: optionalByDefault(
    command('query', { query: word, outputVariable: text }, ({ query, outputVariable = 'aiOutput' }) =>
      part('query', { question: query, schema: { type: 'string' } }, { saveAs: outputVariable }),
    ),
  ),
  setAirplaneMode: switching('airplane-mode'),
  toggleAirplaneMode: fixed('switch', { control: 'airplane-mode' }),
  setDarkMode: switching('dark-mode'),
  toggleDarkMode: fixed('switch', { control: 'dark-mode' }),
  assertDarkMode: fixed('expect-switch', { control: 'dark-mode', on: true }),
  assertLightMode: fixed('expect-switch', { control: 'dark-mode', on: false }),
  setOrientation: command('orientation', { orientation: z.enum(orientations) }, ({ orientation }) =>
    part('orientation', { rotation: orientations.indexOf(orientation) }),
  ),
  setLocation: command(null, { latitude: z.number(), longitude: z.number() }, ({ latitude, longitude }) =>
    part('travel', { points: [[latitude, longitude]] }),
  ),
  travel: command(
    null,
    { points: z.array(z.string()).min(1), speed: z.number().gt(0).optional() },
    (fields, { item }) => {
      const points = fields.points.map((point) => point.split(',').map(Number));
      if (points.some((point) => point.length !== 2 || point.some(Number.isNaN)))
        throw new LineError(item.line, 'Write each point as LATITUDE,LONGITUDE.');
      return part('travel', { points, speed: fields.speed ?? 4 });
    },
  ),
  addMedia: command('files', { files: z.array(word) }, ({ files }, { reader, item }) =>
    part('add-media', { files: files.map((file) => reader.neighbours.find(file, item.line)) }),
  ),
};
