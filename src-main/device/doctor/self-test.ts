import { randomInt } from 'node:crypto';
import { ownFiles } from '@main/adb/temporary-files';
import type { Finding } from '@shared/doctor';
import { compareSources } from '@shared/tree/diff';
import { PHONE_SOURCES, type PhoneSource, type UiTree } from '@shared/tree/model';
import { logged } from '@main/support/debug-log';
import { findPackage } from '../apps/app-index';
import { launchApp, stopApp } from '../apps/lifecycle';
import { printed } from '../displays/read-display';
import type { Phone } from '../phone';
import { findHolder } from '../tree/holder';
import { chainChecks, type Check, noticed, runChecks, type Verdict } from './checks';
import { firstScreen, foreignDump, habitChecks } from './habit-checks';
import { paceChecks } from './pace-checks';
import { SettingsApp } from './settings-app';
import { exactTaps, rotations, tapsByEffect, turnedTo } from './tap-checks';
import type { Transcript } from './transcript';
import { clipboardWorks, typingChecks } from './typing-checks';

export interface SelfTestNeeds {
  signal: AbortSignal;
  progress: (text: string) => void;
  /** The messages of the last minutes' log that hold this text, read as the `logcat` command reads them. */
  findInLog: (text: string) => Promise<string[]>;
  transcript: Transcript;
}

const ROTATION_SETTINGS = [
  ['accelerometer_rotation', 'Auto-rotate'],
  ['user_rotation', 'Rotation'],
] as const;
const ROTATION_LOCK = 'rotation-lock/0';
const SKEW_SECONDS = 60;
const SEARCHED_LINES = 5000;
const FLOOD_LINES_A_SECOND = 1000;

function sourceChecks({ phone, signal }: SettingsApp): Check[] {
  let first: UiTree | undefined;
  const check = async (source: PhoneSource): Promise<Verdict> => {
    if (source === 'uiautomator2' && !phone.device.sources.allowsServer)
      return ['unknown', 'not allowed on this phone; choose it as the tree source to check it'];
    const { live } = phone.device.sources;
    if (source === 'live') live.tryAgain();
    const tree = await phone.trees.read({ source, signal });
    if (source === 'live' && live.fallback) return ['failed', `${live.fallback} The basic reader stands in.`];
    if (source === 'live' && tree.status === 'ok' && live.outcome !== 'agreed')
      return ['unknown', 'it reads, but the basic reader gave nothing to compare it with'];
    if (source === 'layout' && phone.device.sources.layout.isMissing)
      return ['unknown', "Google's Android CLI is not installed"];
    if (tree.status !== 'ok') return ['failed', `${tree.status}: ${tree.reason}`];
    const facts = `${tree.nodes.length} nodes in ${tree.durationMs} ms${source === 'live' ? ', and it agrees with the basic reader' : ''}`;
    const { same, differences } = compareSources((first ??= tree), tree);
    const against =
      first === tree ? '' : `; ${same} agree with ${first.source} and ${differences.length} differ`;
    // Sources differ in which containers they list, but not in most of a screen.
    return [differences.length <= same ? 'ok' : 'failed', facts + against];
  };
  return PHONE_SOURCES.map((source) => [`Tree: ${source}`, () => check(source)]);
}

async function launch({ phone, signal, package: settings }: SettingsApp): Promise<Verdict> {
  const { adb, displayId } = phone;
  const name = await findPackage(adb, settings ?? '', signal);
  const frontAfter = async (command: Promise<void>): Promise<string | undefined> => {
    await command;
    phone.noteInput();
    await phone.settle({ signal });
    return (await phone.foreground(signal))?.package;
  };
  await frontAfter(stopApp(adb, name, signal));
  const front = await frontAfter(launchApp(adb, name, { displayId, signal }));
  return front === name
    ? ['ok', `${name} was listed, stopped and opened`]
    : ['failed', `${name} did not come to the front`];
}

/** Over at least a second, so that one burst is no flood. */
function linesASecond(log: string): number {
  const times = [...log.matchAll(/^\d\d-\d\d (\d\d:\d\d:\d\d\.\d{3})/gm)].map(([, time]) =>
    Date.parse(`1970-01-01T${time}Z`),
  );
  const seconds = Math.abs((times.at(-1) ?? 0) - (times[0] ?? 0)) / 1000;
  return Math.round(times.length / Math.max(1, seconds));
}

async function logs(
  { phone, signal }: SettingsApp,
  secret: string | null,
  findInLog: SelfTestNeeds['findInLog'],
): Promise<Verdict> {
  const message = `self-test ${randomInt(1e9)}`;
  await phone.adb.run(['log', '-t', 'Tapscope', message], { signal });
  if (!(await findInLog(message)).includes(message))
    return ['failed', 'a line that was written to the log did not come back'];
  // Searched in the raw log, since the `logcat` command hides our own shell lines.
  const raw = await printed(phone.adb, 'logcat', '-d', '-v', 'threadtime', '-t', String(SEARCHED_LINES));
  if (secret && raw.includes(secret))
    return [
      'warning',
      'the text that was typed as a secret is in the log, where an app or the keyboard wrote it',
    ];
  const skew = Math.round(Number(await printed(phone.adb, 'date', '+%s')) - Date.now() / 1000);
  if (Math.abs(skew) > SKEW_SECONDS)
    return ['warning', `a line came back, but the phone's clock is off by ${skew} s`];
  const rate = linesASecond(raw);
  const ofSecret = secret
    ? `and the typed secret is not in the last ${SEARCHED_LINES} lines`
    : 'but no secret was typed that could be looked for';
  return noticed(`a line was written and read back, ${ofSecret}`, [
    /\badbd\b.*service requested/.test(raw) && 'adbd logs every shell line',
    rate >= FLOOD_LINES_A_SECOND && `the log is flooded with ${rate} lines a second`,
  ]);
}

function commandTimes({ times }: Transcript): Verdict {
  const listed = times.map(({ command, ms, count }) => `${command} ${ms} ms (${count})`);
  return ['ok', `medians, and the number of calls: ${listed.join(', ')}`];
}

/** Notes what the self-test will change, and gives the check that puts it back. */
async function prepareCleanUp(phone: Phone): Promise<() => Promise<Verdict>> {
  const { adb, device } = phone;
  const readRotation = (): Promise<string[]> =>
    Promise.all(
      ROTATION_SETTINGS.map(async ([name]) => (await printed(adb, 'settings', 'get', 'system', name)).trim()),
    );
  const rotation = await readRotation();
  const wasLocked = device.changes.list().some(({ id }) => id === ROTATION_LOCK);
  const clipboard = await phone.input.readClipboard().catch(logged('read the clipboard'));
  return async () => {
    if (clipboard !== undefined)
      await phone.input.writeClipboard(clipboard ?? '').catch(logged('put the clipboard back'));
    await device.sources.release();
    if (!wasLocked) await device.changes.restore(ROTATION_LOCK);
    for (const [index, [name, label]] of ROTATION_SETTINGS.entries()) {
      const value = rotation[index] ?? '';
      if (/^(\d|null)$/.test(value)) await device.changes.put('system', name, value, label);
    }
    const [now, files, holder] = await Promise.all([readRotation(), ownFiles(adb), findHolder(adb)]);
    if (now.join() !== rotation.join())
      return ['failed', `the rotation settings are ${now.join(', ')} and were ${rotation.join(', ')}`];
    // A scrcpy server that is just starting has not deleted its jar yet.
    const left = files.filter((name) => !name.endsWith('.jar'));
    if (left.length > 0) return ['failed', `left on the phone: ${left.join(', ')}`];
    if (holder) return ['warning', `the screen’s elements are held by ${holder.name}`];
    return [
      'ok',
      'the rotation settings are as they were, no file is left, and other tools can read the screen',
    ];
  };
}

/** The conformance suite. It works in Settings alone, and puts back what it changed even when it is stopped. */
export async function selfTest(phone: Phone, needs: SelfTestNeeds): Promise<Finding[]> {
  const { signal, progress, findInLog, transcript } = needs;
  const app = new SettingsApp(phone, signal);
  const secret = `X${randomInt(1e9, 1e10)}`;
  const findings: Finding[] = [];
  const passed = (name: string): boolean =>
    findings.some((it) => it.name === name && it.status !== 'failed' && it.status !== 'unknown');
  /** Runs the checks if the named ones have passed: a tap that may miss could switch something in Settings. */
  const run = async (needed: string[], ...checks: Check[]): Promise<void> => {
    const missing = needed.find((name) => !passed(name));
    const skipped = (): Verdict => ['unknown', `skipped, since "${missing}" did not pass`];
    findings.push(...(await runChecks(missing ? checks.map(([name]) => [name, skipped]) : checks, needs)));
  };
  const hasVideo = (): boolean => findings.some(({ name, status }) => name === 'Video' && status === 'ok');
  const dumpAndTurn = async (): Promise<Verdict> => {
    const { rotation } = await phone.geometry();
    const verdict = await foreignDump(phone, rotation, signal);
    phone.noteInput();
    await turnedTo(app, rotation);
    return verdict;
  };
  const openSettings = async (): Promise<Verdict> => {
    await phone.warm();
    const front = await app.open();
    if (app.package) return ['ok', 'it is in front'];
    return front
      ? ['failed', 'another app stayed in front']
      : ['unknown', 'the device names no app in front'];
  };

  const cleanUp = await prepareCleanUp(phone);
  try {
    await run([], ['First screen', () => firstScreen(phone, signal)], ['Open Settings', openSettings]);
    await run([], ...chainChecks(phone, signal), ...habitChecks(phone, signal));
    await run(
      [],
      [
        'Encoder',
        async () =>
          hasVideo()
            ? (await import('./encoder-check')).encoder(phone, signal)
            : ['unknown', 'there is no video'],
      ],
    );
    await run(['Open Settings', 'Input permission', 'Encoder'], ...paceChecks(app, transcript));
    await run(['Open Settings'], ...sourceChecks(app));
    await run(['Open Settings', 'Tree', 'Input permission'], ['Taps', () => tapsByEffect(app)]);
    await run(['Taps'], ['Exact taps', () => exactTaps(app)]);
    await run(['Open Settings'], ['Rotation', () => rotations(app, passed('Taps'))]);
    await run(['Rotation', 'Tree: dump'], ['Rotation in a dump', dumpAndTurn]);
    await run(['Open Settings'], ['Clipboard', () => clipboardWorks(app)]);
    await run(['Taps'], ...typingChecks(app, secret));
    await run(['Open Settings'], ['Launch', () => launch(app)]);
    await run([], ['Logs', () => logs(app, passed('Typing: secret') ? secret : null, findInLog)]);
    await run([], ['Command times', () => commandTimes(transcript)]);
  } finally {
    const unstoppable = { signal: new AbortController().signal, progress };
    findings.push(...(await runChecks([['Clean-up', cleanUp]], unstoppable)));
  }
  return findings;
}
