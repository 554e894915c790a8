import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { advanceClockTo, monotonicNow } from '@shared/clock';
import { input, launch, tap } from '@shared/commands/actions';
import { chooseTreeSource } from '@shared/commands/devices';
import { type BatchResult, run } from '@shared/commands/flows';
import type { RunEvent } from '@shared/events';
import { centre } from '@shared/geometry/bounds';
import type { Observation } from '@shared/observation';
import { ffmpeg, hasFfmpeg } from '../support/h264';
import { MARK, markedPixels } from '../support/marked';
import type { StagedElement } from '../support/virtual-phone';
import { act, agentRig, finish, script } from './agent/support';

const rig = agentRig();
const SECRET = 'Tr0ub4dor-3';

const field = (top: number, more = {}): StagedElement => ({
  id: 'code',
  hint: 'Code',
  editable: true,
  colour: MARK,
  bounds: [100, top, 980, top + 150],
  ...more,
});
const button = (text: string, top: number, elements: StagedElement[]): StagedElement => ({
  text,
  bounds: [100, top, 980, top + 150],
  onClick: { show: { elements } },
});
const hasKeyboard = ({ geometry }: Observation) =>
  !!geometry.systemAreas?.some(({ kind }) => kind === 'keyboard');
const phone = () => rig.host.phones.get(rig.phone.address);
const shot = async (options = {}) => (await (await phone()).capture(options)).bytes;
const type = (text: string, more = {}) =>
  rig.host.call(input, { text, mode: 'replace', target: { id: 'code' }, ...more });
async function stage(elements: StagedElement[]) {
  await rig.phone.stage({ elements });
  await rig.settle();
}

test('a secret in a field that shows it is in no picture that a run stores or a model gets', async () => {
  const echo = {
    text: `Your code is ${SECRET}`,
    colour: MARK,
    bounds: [100, 1300, 980, 1450],
  } as StagedElement;
  await stage([field(300), button('Next', 600, [button('Last', 900, [echo])])]);
  const { runId, outcome, summary } = await rig.run(
    script(
      act('input', { text: SECRET, mode: 'replace', secret: true, target: { id: 'code' } }),
      // The first Back closes the keyboard, and the second returns to the field.
      act('key', { key: 'BACK' }),
      act('tap', { target: { text: 'Next' } }),
      act('key', { key: 'BACK' }),
      act('tap', { target: { text: 'Next' } }),
      act('tap', { target: { text: 'Last' } }),
      finish({ text: 'Your code' }),
    ),
  );
  expect(outcome, summary).toBe('passed');
  const folder = join(rig.host.caller().cwd, 'runs', runId);
  const log = readFileSync(join(folder, 'events.jsonl'), 'utf8');
  const events = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as RunEvent);
  const picturesOf = (some: unknown) => new Set(JSON.stringify(some).match(/[\da-f]{24}\.(png|jpg)/g));
  const stored = (name: string) => markedPixels(readFileSync(join(folder, 'assets', name)));
  const typedAt = events.findIndex(({ type }) => type === 'step-target');
  const [empty, all] = [picturesOf(events.slice(0, typedAt + 1)), picturesOf(events)];
  const later = [...all].filter((name) => !empty.has(name));

  expect(await stored([...empty][0]!)).toBeGreaterThan(10_000);
  expect(later.length).toBeGreaterThanOrEqual(6);
  expect(await Promise.all(later.map(stored))).toEqual(later.map(() => 0));
  const sent = rig.model.requests.map(({ images }) => images.at(-1)!);
  expect((await Promise.all(sent.map(markedPixels))).map((count) => count > 0)).toEqual([
    true,
    ...sent.slice(1).map(() => false),
  ]);
});

test('the cover follows the field, leaves the rest and the stage alone, and ends with the secret', async () => {
  await stage([field(300)]);
  await type('orchid-7731', { secret: true });
  expect(await markedPixels(await shot())).toBe(0);
  expect(await markedPixels(await shot({ uncovered: true }))).toBeGreaterThan(10_000);

  const keyboard = (await (await phone()).screen.look()).geometry.systemAreas!.find(
    ({ kind }) => kind === 'keyboard',
  )!;
  const suggestions = { left: 0, top: keyboard.bounds[1], width: 1080, height: 100 };
  expect(
    (
      await sharp(await shot())
        .extract(suggestions)
        .raw()
        .toBuffer()
    ).some(Boolean),
  ).toBe(false);

  await stage([field(900, { text: 'orchid-77' })]);
  const moved = await shot({ size: { width: 540, height: 1200 }, mime: 'image/jpeg' });
  expect(await markedPixels(moved)).toBe(0);
  const oldPlace = await sharp(moved).extract({ left: 270, top: 190, width: 1, height: 1 }).raw().toBuffer();
  expect(Math.max(...oldPlace)).toBeGreaterThan(15);

  await type('plain text');
  await rig.settle();
  expect(await markedPixels(await shot())).toBeGreaterThan(10_000);
});

test.each<[string, StagedElement[], StagedElement[] | null]>([
  ['formats it', [field(300, { format: '##/##' })], null],
  [
    'is one of several boxes',
    ['code', 'b', 'c', 'd'].map((id, at) => field(300 + 200 * at, { id, maxLength: 1 })),
    null,
  ],
  ['is a password that is then revealed', [field(300, { password: true })], [field(300, { text: '4827' })]],
])('a secret is covered in a field that %s', async (_, elements, then) => {
  await stage(elements);
  await type('4827', { secret: true });
  if (then) await stage(then);
  expect(await markedPixels(await shot({ uncovered: true }))).toBeGreaterThan(10_000);
  expect(await markedPixels(await shot())).toBe(0);
});

test('a password that a person taps on the phone’s own keyboard is covered once it is revealed', async () => {
  await stage([field(300, { id: 'own', password: true })]);
  await rig.host.call(tap, { target: { id: 'own' } });
  const { input: hand, screen } = await phone();
  const key = (seen: Observation) => seen.tree?.nodes.find(({ text }) => text === 'q');
  const seen = await screen.waitFor((now) => !!key(now) && hasKeyboard(now), { timeoutMs: 30_000 });
  for (const phase of ['down', 'up'] as const) await hand.touch(phase, 0, centre(key(seen)!.bounds));
  await expect.poll(async () => (await rig.phone.state()).fields.own).toBe('q');
  await stage([field(300, { id: 'own', text: 'q' })]);
  expect(await markedPixels(await shot())).toBe(0);
});

test('with the dump, a secret is covered in another app too', async () => {
  await rig.host.call(chooseTreeSource, { source: 'dump' });
  onTestFinished(async () => {
    await rig.host.call(chooseTreeSource, { source: 'live' });
  });
  await stage([field(300, { password: true })]);
  await type('larch-9035');
  const echo = { text: 'It is larch-9035', colour: MARK, bounds: [100, 900, 980, 1050] } as StagedElement;
  await stage([]);
  await (await phone()).screen.look();
  await rig.phone.stage({ package: 'com.example.mail', elements: [echo] });
  await rig.settle();
  expect(await markedPixels(await shot({ uncovered: true }))).toBeGreaterThan(10_000);
  expect(await markedPixels(await shot())).toBe(0);
});

test.skipIf(!hasFfmpeg)(
  'a flow is told that its recording lacks a secret’s frames, and it ends on the screen after them',
  async () => {
    const green = { text: 'Welcome', colour: '#00ff00', bounds: [0, 200, 1080, 2200] } as StagedElement;
    await stage([field(300), button('Next', 600, [green])]);
    const { cwd } = rig.host.caller();
    const steps = [
      'start-video: in.mp4',
      'input: alder-3317\n    secret: true\n    target: { id: code }',
      'tap: Next',
      'assert: Welcome',
    ];
    writeFileSync(join(cwd, 'film.yaml'), `steps:\n${steps.map((step) => `  - ${step}\n`).join('')}`);
    const { runs } = (await rig.host.call(run, { what: ['film.yaml'] })) as BatchResult;
    expect(runs[0]).toMatchObject({
      outcome: 'passed',
      warnings: [expect.stringMatching(/^in.mp4: .*left out/)],
    });
    const frames = ffmpeg([
      '-i',
      join(cwd, 'in.mp4'),
      ...'-vf scale=54:120 -vsync passthrough -pix_fmt rgb24 -f rawvideo -'.split(' '),
    ]);
    const [red, greenness] = frames.subarray(-54 * 120 * 3).subarray((30 * 54 + 50) * 3);
    expect(greenness! - red!).toBeGreaterThan(150);
  },
);

test('a password that a screen repeats an hour later is covered there, and in a toast', async () => {
  await stage([field(300, { password: true })]);
  await type('cedar-8842');
  await stage([]);
  await shot();
  advanceClockTo(monotonicNow() + 3_600_000);
  await stage([{ text: 'It is cedar-8842', colour: MARK, bounds: [100, 900, 980, 1050] }]);
  expect(await markedPixels(await shot())).toBe(0);

  await stage([]);
  (await phone()).device.sources.toasts.add('Wrong password: cedar-8842');
  const { channels } = await sharp(await shot()).stats();
  expect(channels[0]!.max).toBe(0);
});

test('a secret that moves while the tree fails stays covered', async () => {
  await stage([field(300)]);
  await type('walnut-5519', { secret: true });
  await rig.phone.setFault('null-root', true);
  await rig.phone.stage({ elements: [field(900, { text: 'walnut-5519' })] });
  await rig.settle();
  expect(await markedPixels(await shot())).toBe(0);
});

test('a password typed while the tree fails blacks out its screen only until the tree shows its field', async () => {
  await stage([field(300, { password: true })]);
  await rig.host.call(tap, { target: { id: 'code' } });
  await expect.poll(async () => (await rig.phone.state()).focused).toBe('code');
  const { input: keys, screen } = await phone();
  await rig.phone.setFault('null-root', true);
  await keys.text('aspen-7120', { secret: true, field: null });
  const blank = async () => (await (await phone()).capture()).blank;
  expect(await blank()).toEqual({ cause: 'secret' });
  await rig.phone.setFault('null-root', false);
  await expect.poll(() => screen.look({ tree: 'optional', fresh: true }).then(blank)).toBeNull();
});

test('a screen on which a secret went into no known field is black, also after another secret, and others are not', async () => {
  await stage([field(300, { id: 'drawn', only: 'picture' }), field(900, { colour: undefined })]);
  const { warnings } = await type('maple-2210', { secret: true, target: { point: [500, 370] } });
  expect(warnings.join()).toContain('pictures of this screen are black');
  expect(await markedPixels(await shot({ uncovered: true }))).toBeGreaterThan(10_000);
  expect(await markedPixels(await shot())).toBe(0);
  await type('birch-6604', { secret: true });
  const { bytes, blank } = await (await phone()).capture();
  expect([await markedPixels(bytes), blank]).toEqual([0, { cause: 'secret' }]);

  await rig.host.call(launch, { app: 'Settings' });
  await rig.settle();
  await expect.poll(async () => (await (await phone()).capture()).blank).toBeNull();
});
