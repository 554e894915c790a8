import { readAppLanguages } from '@main/device/apps/languages';
import { applyConditions } from '@main/device/controls/apply-conditions';
import { readLanguage } from '@main/device/controls/app-settings';
import { readControl, type ControlTarget } from '@main/device/controls/device-controls';
import { loadSharp } from '@main/device/images';
import type { Phone } from '@main/device/phone';
import { exactScreen } from '@main/device/exact-screen';
import { treesDiffer } from '@main/device/screen-changes';
import type { SettingsChanger } from '@main/device/settings/changed-settings';
import { logged } from '@main/support/debug-log';
import { Subject } from '@shared/accessibility/subject';
import { describeError, TapscopeError } from '@shared/errors';
import type { Observation } from '@shared/observation';
import { compareVariant, type ComparedScreen, type Expected } from '@shared/variants/compare';
import { ALL_LANGUAGES, inLanguage, type Conditions, type Variant } from '@shared/variants/conditions';
import type { Shot } from '@shared/variants/model';
import { auditObservation, pixelsOf } from '../accessibility/audit-observation';

export interface VariantsRequest {
  variants: Variant[];
  ignore?: string[];
  accepted: ReadonlySet<string>;
  signal: AbortSignal;
  /** Each variant waits for this. */
  before(title: string): Promise<void>;
  /** Told at once, so that a Stop loses none. The first comes with what another phone's can be held against. */
  onShot(shot: Shot, first?: ComparedScreen): void;
}

interface Taken {
  observation: Observation;
  compared: ComparedScreen | null;
  shot: Shot;
}

const PICTURE_SIZE = { width: 1400, height: 1400, fit: 'inside', withoutEnlargement: true } as const;
/** How long an app that is made anew may take to show its content again. */
const RETURN_MS = 4000;

async function take(phone: Phone, title: string, { accepted, signal }: VariantsRequest): Promise<Taken> {
  let seen = await exactScreen(phone, signal);
  if (seen.hasMoved) seen = await exactScreen(phone, signal);
  const { observation, hasMoved } = seen;
  const { tree, geometry, picture, foreground } = observation;
  const sharp = await loadSharp();
  const pixels = hasMoved ? null : await pixelsOf(observation);
  const image = pixels
    ? sharp(pixels.data, { raw: { ...geometry.input, channels: 3 } })
    : picture && sharp(picture.bytes);
  const jpeg = await image?.resize(PICTURE_SIZE).jpeg({ quality: 80 }).toBuffer();
  const shot = { title, marks: [], notes: [], size: geometry.input, accessibility: null, picture: jpeg };
  if (!tree || tree.status === 'failed' || tree.status === 'empty') {
    const notes = [tree?.reason ?? 'There is no tree.'];
    return { observation, compared: null, shot: { ...shot, status: 'failed', notes } };
  }
  const { findings, unknown } = await auditObservation(observation, accepted, signal, pixels);
  return {
    observation,
    compared: { subject: new Subject(tree, geometry, pixels), foreground, findings },
    shot: { ...shot, status: 'first', accessibility: { findings, unknown } },
  };
}

async function presentLanguage(target: ControlTarget, app: string): Promise<string> {
  const own = await readLanguage(target, app);
  if (own && own !== 'default') return own;
  const line = 'getprop persist.sys.locale; getprop ro.product.locale';
  return (await target.adb.runLine(line, { signal: target.signal })).stdout.trim();
}

async function expectationOf(
  target: ControlTarget,
  { font, language, rtl }: Conditions,
  { foreground }: Observation,
): Promise<Expected> {
  const growth = font && font / Number((await readControl(target, 'font-scale')).value ?? 1);
  if (!language || !foreground) return { growth };
  const base = (tag: string): string | undefined => /^[a-z]+/.exec(tag)?.[0];
  const isOther = base(language) !== base(await presentLanguage(target, foreground.package));
  return { growth, translation: isOther && !rtl ? 'must' : 'may', mirrored: rtl && isOther };
}

/** By the tree alone. */
function statusOf(
  first: ComparedScreen,
  { tree, geometry, foreground }: Observation,
  expected?: Expected,
): Shot['status'] | null {
  const now = tree && { subject: new Subject(tree, geometry, null), foreground, findings: [] };
  return now && compareVariant(first, now, expected).status;
}

async function takeUnder(
  phone: Phone,
  target: ControlTarget,
  { title, conditions }: Variant,
  first: Taken,
  request: VariantsRequest,
): Promise<Shot> {
  const { signal, ignore } = request;
  const [expectation] = await Promise.all([
    expectationOf(target, conditions, first.observation),
    // What the phone shows now is what its answer is told from.
    phone.screen.look({ tree: 'optional', signal }),
  ]);
  const expected = { ...expectation, ignore };
  await applyConditions(phone, target, conditions, first.observation);
  const notApplied = (shot: Shot, note: string): Shot => ({
    ...shot,
    status: 'not-applied',
    marks: [],
    notes: [note],
  });
  if (target.changes.list().length === 0)
    return notApplied({ ...first.shot, title }, 'The phone is set like this already.');
  await phone.settle({ byTrees: true, signal });
  const isTurned = ({ geometry: { input } }: Observation): boolean =>
    conditions.landscape === undefined || conditions.landscape === input.width > input.height;
  if (conditions.landscape !== undefined) await phone.screen.waitFor(isTurned, { tree: false, signal });

  const judged = async (): Promise<Shot> => {
    const { shot, compared, observation } = await take(phone, title, request);
    if (!isTurned(observation)) return notApplied(shot, 'The app keeps its orientation.');
    if (!compared) return shot;
    if (!first.compared)
      return { ...shot, status: 'failed', notes: ['The first screen has no tree to compare with.'] };
    return { ...shot, ...compareVariant(first.compared, compared, expected) };
  };
  const shot = await judged();
  const { compared } = first;
  if (!compared || shot.status === 'sound') return shot;
  // An app that is made anew may still be loading, so only what lasts is reported.
  const { tree: judgedTree } = phone.screen.latest ?? {};
  const isBack = (now: Observation): boolean => statusOf(compared, now, expected) === 'sound';
  const isIncomplete =
    shot.status !== 'marked' || shot.marks.some(({ kind }) => kind === 'gone' || kind === 'not-translated');
  const later = await phone.screen.waitFor(isBack, { timeoutMs: isIncomplete ? RETURN_MS : 0, signal });
  return treesDiffer(judgedTree ?? null, later.tree) === false ? shot : judged();
}

/** Each setting is noted as input while it is made, since the screen answers before it has been read back. */
function temporaryChanges(phone: Phone): SettingsChanger {
  const changes = phone.device.changes.temporary();
  return {
    ...changes,
    change: (change) => phone.asInput(() => changes.change(change)),
    put: (...setting) => phone.asInput(() => changes.put(...setting)),
    restore: () => (changes.list().length > 0 ? phone.asInput(() => changes.restore()) : changes.restore()),
  };
}

async function eachLanguage(
  { adb }: Phone,
  variant: Variant,
  { foreground }: Observation,
  signal: AbortSignal,
): Promise<Variant[]> {
  const app = foreground?.package;
  const languages = app ? await readAppLanguages(adb, app, signal) : [];
  if (languages.length > 0) return languages.map((language) => inLanguage(variant, language));
  throw new TapscopeError('not-found', `The resources of ${app ?? 'this screen'} hold no translation.`, {
    cure: 'Name each language that you want, such as fr. Flutter and React Native apps keep theirs elsewhere.',
  });
}

/** Captures the present screen as it is and under each variant. However it ends, each setting is put back. */
export async function captureScreenVariants(phone: Phone, request: VariantsRequest): Promise<void> {
  const { signal } = request;
  const { adb, displayId, device } = phone;
  await request.before('As it is');
  await phone.settle({ signal });
  const first = await take(phone, 'As it is', request);
  request.onShot(first.shot, first.compared ?? undefined);
  const changes = temporaryChanges(phone);
  const target = { adb, displayId, changes, keep: false, signal };
  const variants = [...request.variants];
  /** The variant under which the app left the screen. */
  let leftUnder: string | undefined;
  for (const [index, variant] of variants.entries()) {
    const { title, conditions } = variant;
    await request.before(title);
    try {
      if (conditions.language === ALL_LANGUAGES) {
        const found = await eachLanguage(phone, variant, first.observation, signal);
        const others = found.filter((each) => !variants.some((it) => it.title === each.title));
        variants.splice(index + 1, 0, ...others);
        continue;
      }
      if (leftUnder)
        throw new TapscopeError(
          'not-found',
          `The app left this screen under ${leftUnder}, and did not come back.`,
          {
            cure: 'Capture that variant last.',
          },
        );
      const shot = await takeUnder(phone, target, variant, first, request);
      request.onShot(shot);
      if (shot.status === 'changed') leftUnder = title;
    } catch (error) {
      signal.throwIfAborted();
      const notes = [describeError(error)];
      request.onShot({ title, status: 'failed', marks: [], notes, size: null, accessibility: null });
    } finally {
      // Under auto-rotate, a phone that lies flat keeps the rotation that it last had.
      if (changes.list().some(({ id }) => id === 'system/accelerometer_rotation'))
        await device.turn(first.observation.geometry.rotation, displayId, changes).catch(logged('turn back'));
      await changes.restore();
    }
    await phone.settle({ byTrees: true, signal });
    const { compared } = first;
    if (leftUnder === title && compared) {
      const isBack = (now: Observation): boolean =>
        ['sound', 'marked'].includes(statusOf(compared, now) ?? '');
      if (isBack(await phone.screen.waitFor(isBack, { timeoutMs: RETURN_MS, signal }))) leftUnder = undefined;
    }
  }
}
