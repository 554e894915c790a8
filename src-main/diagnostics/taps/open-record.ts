/** Opens what another tool wrote of its taps: a file, or the folder that holds it. */
import { createReadStream } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isLargeFile, runJob } from '@main/support/jobs';
import { describeError, TapscopeError } from '@shared/errors';
import { sentStage } from '@shared/geometry/foreign';
import type { StoredScreen, TapRecord } from '@shared/taps/model';
import { fileTree } from '@shared/tree/model';
import { parseTree } from '@shared/tree/parse';
import { isMaestroHierarchy } from '@shared/tree/parse-maestro';
import { logged } from '@main/support/debug-log';
import { withoutColours } from '../logcat/parse';
import { logKindOf } from './log-kinds';
import { readTapSteps, type StepFiles, stepOf } from './maestro-folder';
import { storedPicture } from './pictures';
import { addNote, kindsRead, readRecordJob, readText } from './read-record';
import { existing, foldersIn, recordsIn } from './record-folders';

const headBytes = 512 * 1024;

/** A record names its pictures, so a name that leads out of its folder is not followed. */
async function within(folder: string, name: string): Promise<string> {
  const [root, path] = [await realpath(folder), await realpath(resolve(folder, name))];
  if (!path.startsWith(root + sep)) throw new Error(`${name} lies outside the record’s folder`);
  return path;
}

/** The report holds what Midscene meant to send. Only its device log, in `midscene_run/log`, holds what it sent. */
async function addSentPoints(record: TapRecord, signal?: AbortSignal): Promise<void> {
  const [path] = await existing(
    ['../log', '../../log', '.'].map((folder) => join(dirname(record.path), folder, 'android-device.log')),
  );
  const sent = path
    ? ((await openFile(path, signal).catch(logged('open the record of taps', null)))?.touches ?? [])
    : [];
  let unconfirmed = 0;
  for (const touch of record.touches) {
    await nextTurn(undefined, { signal });
    const from = touch.at ?? NaN;
    const until = from + (touch.durationMs ?? 0);
    const match = sent.find(
      ({ kind, at }) => kind === touch.kind && at !== null && at >= from && at <= until,
    );
    if (!match?.point) {
      if (touch.point) unconfirmed++;
      continue;
    }
    const { point, to, line, displayId, source, at, durationMs } = match;
    const computed = touch.stages.map((stage) =>
      stage.label === 'Input' ? { ...stage, label: 'Expected' } : stage,
    );
    const stages = [...computed, sentStage(point, touch.screen, `sent to adb, by line ${line} of ${source}`)];
    Object.assign(touch, { point, to, line, displayId, source, stages, at, durationMs });
  }
  if (unconfirmed === 0) return;
  record.notes.push(
    `${unconfirmed} of the points follow from Midscene’s own rule, as no line of midscene_run/log/android-device.log was found that says what was sent.`,
  );
}

async function addMidscenePictures(record: TapRecord, signal?: AbortSignal): Promise<void> {
  const ids = new Map<string, string | null>();
  for (const touch of record.touches) {
    signal?.throwIfAborted();
    const address = touch.screenId;
    if (address === null) continue;
    if (!ids.has(address)) {
      const bytes = address.startsWith('data:')
        ? Buffer.from(address.slice(address.indexOf(',') + 1), 'base64')
        : await within(dirname(record.path), address).then(
            (path) => readFile(path),
            () => null,
          );
      const picture = bytes && (await storedPicture(bytes, touch.at ?? 0));
      ids.set(address, picture && touch.id);
      if (picture) record.screens[touch.id] = { picture, tree: null };
      else
        addNote(
          record,
          `The picture ${address.startsWith('data:') ? 'of a tap' : address} is missing or damaged.`,
        );
    }
    touch.screenId = ids.get(address) ?? null;
  }
}

async function readStepScreen({ folder, picture, tree, after, at }: StepFiles): Promise<StoredScreen> {
  const text =
    typeof tree === 'string' ? await readText(await within(folder, tree)) : tree && JSON.stringify(tree);
  return {
    picture: picture === null ? null : await storedPicture(await readFile(await within(folder, picture)), at),
    tree: text ? fileTree(parseTree(text)) : null,
    ...(after && { after }),
  };
}

async function addMaestroScreens(record: TapRecord, signal?: AbortSignal): Promise<void> {
  const logs = dirname(record.path);
  const top = basename(logs) === 'logs' ? dirname(logs) : logs;
  try {
    // A run of several flows keeps a folder for each beside its log.
    const folders = [top, ...(await foldersIn(top))];
    const steps = (await Promise.all(folders.map(readTapSteps))).flat();
    for (const touch of record.touches.filter(({ kind }) => kind !== 'swipe')) {
      await nextTurn(undefined, { signal });
      const files = stepOf(touch, steps)?.files;
      if (!files) continue;
      if (files.after)
        record.notes.push(
          `The picture of the tap on line ${touch.line} is from after it, when the next step failed.`,
        );
      record.screens[touch.id] = await readStepScreen(files);
      touch.screenId = touch.id;
    }
  } catch (error) {
    record.notes.push(`The pictures beside the log cannot be read: ${describeError(error).slice(0, 200)}`);
  }
}

async function openFile(path: string, signal?: AbortSignal): Promise<TapRecord> {
  const record = await runJob(readRecordJob, path, { isLarge: await isLargeFile(path), signal });
  if (record.kind === 'Maestro log') await addMaestroScreens(record, signal);
  if (record.kind === 'Midscene report' || record.kind === 'Midscene dump') {
    await addMidscenePictures(record, signal);
    await addSentPoints(record, signal);
  }
  signal?.throwIfAborted();
  return record;
}

export async function openRecord(path: string, signal?: AbortSignal): Promise<TapRecord> {
  const stats = await stat(path).catch((cause: unknown) => {
    throw new TapscopeError('unreadable-file', `${path} cannot be read (${describeError(cause)}).`, {
      cure: 'Check the path.',
      cause,
    });
  });
  if (stats.isFile()) return openFile(path, signal);
  const [newest, ...older] = stats.isDirectory() ? await recordsIn(path) : [];
  if (!newest)
    throw new TapscopeError('unknown-format', `${basename(path)} holds no record of taps.`, {
      cure: kindsRead,
    });
  const record = await openFile(newest, signal);
  if (older.length > 0)
    record.notes.unshift(`This is ${newest}, the newest of ${older.length + 1} records in the folder.`);
  return record;
}

/** From its start alone, since a dropped file may as well be a huge logcat, which belongs to the Logs pane. */
export async function recogniseRecord(path: string): Promise<'taps' | 'tree' | null> {
  if ((await stat(path)).isDirectory()) return (await recordsIn(path)).length > 0 ? 'taps' : null;
  const head = withoutColours(legacyHookDecode(await buffer(createReadStream(path, { end: headBytes }))));
  if (/^\s*<.*(?:<title>[^<]*Midscene|midscene_web_dump)|^\s*[[{].*"executions"\s*:/s.test(head))
    return 'taps';
  if (isMaestroHierarchy(head)) return 'tree';
  return (logKindOf(head)?.name ?? 'logcat') === 'logcat' ? null : 'taps';
}
