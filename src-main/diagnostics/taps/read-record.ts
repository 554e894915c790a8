/** The touches in the text of one record. */
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { TapscopeError } from '@shared/errors';
import type { TapRecord } from '@shared/taps/model';
import { decodeText } from '@shared/text';
import { isMaestroHierarchy } from '@shared/tree/parse-maestro';
import { withoutColours } from '../logcat/parse';
import { logKindOf, type LogKind } from './log-kinds';
import { findMidsceneDump, readMidsceneDump } from './midscene-dump';
import { completeTouch, type Findings } from './touch';

const maxBytes = 400 * 1024 * 1024;
const maxTouches = 20_000;
const maxNotes = 20;

export const kindsRead =
  'Tapscope reads a Midscene report, dump or android-device.log, an Appium server log, a maestro.log or its debug folder, and a logcat with adbd or appium lines.';

export async function readText(path: string): Promise<string> {
  if ((await stat(path)).size > maxBytes) {
    throw new TapscopeError('too-large', `${basename(path)} is over 400 MB.`, {
      cure: 'Split it, and open the parts.',
    });
  }
  return decodeText(await readFile(path), basename(path));
}

export function addNote({ notes }: TapRecord, text: string): void {
  if (notes.length < maxNotes) notes.push(text);
  else notes[maxNotes] = 'There are more such lines.';
}

function startRecord(path: string, kind: string): { record: TapRecord; findings: Findings } {
  const record: TapRecord = { path, kind, touches: [], screens: {}, notes: [] };
  const findings: Findings = {
    touch(found) {
      if (record.touches.push(completeTouch(basename(path), found)) <= maxTouches) return;
      throw new TapscopeError('too-large', `${basename(path)} holds over 20,000 touches.`, {
        cure: 'Split it, and open the parts.',
      });
    },
    note: (text) => addNote(record, text),
  };
  return { record, findings };
}

async function readLog(path: string, text: string, kind: LogKind): Promise<TapRecord> {
  const { record, findings } = startRecord(path, kind.name);
  const { mtimeMs } = await stat(path);
  const reader = kind.reader(findings, () => mtimeMs);
  for (const [index, line] of text.split(/\r*\n|\r/).entries()) reader.read(line, index + 1);
  reader.end?.();
  return record;
}

async function readRecord(path: string): Promise<TapRecord> {
  const text = await readText(path);
  const dump = findMidsceneDump(text);
  if (dump) {
    const { record, findings } = startRecord(path, /^\s*</.test(text) ? 'Midscene report' : 'Midscene dump');
    readMidsceneDump(dump, findings);
    return record;
  }
  const lines = withoutColours(text);
  const kind = logKindOf(lines);
  if (!kind) {
    const hierarchy = isMaestroHierarchy(text);
    throw new TapscopeError(
      'unknown-format',
      `${basename(path)} is ${hierarchy ? 'a tree from maestro hierarchy, and holds no taps' : 'no record of taps that Tapscope knows'}.`,
      {
        cure: hierarchy ? 'Open it with "tapscope tree --from".' : kindsRead,
        windowCure: hierarchy ? 'Open it in the Inspector.' : kindsRead,
      },
    );
  }
  return readLog(path, lines, kind);
}

export const readRecordJob = { name: 'read a record of taps', run: readRecord };
