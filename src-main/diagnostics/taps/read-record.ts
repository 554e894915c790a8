/** The touches in the text of one record. */
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { TapscopeError } from '@shared/errors';
import type { TapRecord } from '@shared/taps/model';
import { decodeText } from '@shared/text';
import { isMaestroHierarchy } from '@shared/tree/parse-maestro';
import { withoutColours } from '../logcat/parse';
import { logKindOf } from './log-kinds';
import { findMidsceneDump, readMidsceneDump } from './midscene-dump';
import { completeTouch, type Findings } from './touch';

const maxBytes = 400 * 1024 * 1024;
const maxTouches = 20_000;
const maxNotes = 20;

export const kindsRead =
  'Tapscope reads a Midscene report, dump or android-device.log, an Appium server log, a maestro.log or its debug folder, and a logcat with adbd or appium lines.';

const tooLarge = (name: string, how: string): TapscopeError =>
  new TapscopeError('too-large', `${name} ${how}.`, { cure: 'Split it, and open the parts.' });

export async function readText(path: string): Promise<string> {
  if ((await stat(path)).size > maxBytes) throw tooLarge(basename(path), 'is over 400 MB');
  return decodeText(await readFile(path), basename(path));
}

export function addNote({ notes }: TapRecord, text: string): void {
  if (notes.length < maxNotes) notes.push(text);
  else notes[maxNotes] = 'There are more such lines.';
}

async function readRecord(path: string): Promise<TapRecord> {
  const [name, text] = [basename(path), await readText(path)];
  const record: TapRecord = { path, kind: '', touches: [], screens: {}, notes: [] };
  const findings: Findings = {
    touch(found) {
      if (record.touches.push(completeTouch(name, found)) > maxTouches)
        throw tooLarge(name, 'holds over 20,000 touches');
    },
    note: (note) => addNote(record, note),
  };
  const dump = findMidsceneDump(text);
  if (dump) {
    readMidsceneDump(dump, findings);
    return { ...record, kind: /^\s*</.test(text) ? 'Midscene report' : 'Midscene dump' };
  }
  const log = withoutColours(text);
  const kind = logKindOf(log);
  if (!kind && isMaestroHierarchy(text)) {
    throw new TapscopeError(
      'unknown-format',
      `${name} is a tree from maestro hierarchy, and holds no taps.`,
      {
        cure: 'Open it with "tapscope tree --from".',
        windowCure: 'Open it in the Inspector.',
      },
    );
  }
  if (!kind) {
    throw new TapscopeError('unknown-format', `${name} is no record of taps that Tapscope knows.`, {
      cure: kindsRead,
    });
  }
  const { mtimeMs } = await stat(path);
  const reader = kind.reader(findings, () => mtimeMs);
  for (const [index, line] of log.split(/\r*\n|\r/).entries()) reader.read(line, index + 1);
  reader.end?.();
  return { ...record, kind: kind.name };
}

export const readRecordJob = { name: 'read a record of taps', run: readRecord };
