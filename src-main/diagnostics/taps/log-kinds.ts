import { isOwnShellLine } from '@main/adb/own-lines';
import { parseLogLine } from '../logcat/line-formats';
import { appiumLogSign, readAppiumLog } from './appium-log';
import { maestroLogSign, readMaestroLog } from './maestro-log';
import { midsceneLogSign, readMidsceneLog } from './midscene-log';
import { PhoneLogTouches, phoneLogSign } from './phone-log';
import type { Findings, LineReader } from './touch';

export interface LogKind {
  name: string;
  /** `writtenAt` dates a log whose times have no date. */
  reader(findings: Findings, writtenAt: () => number): LineReader;
}

function readSavedLogcat(findings: Findings, writtenAt: () => number): LineReader {
  let line = 0;
  const touches = new PhoneLogTouches((found) => findings.touch({ ...found, line }));
  return {
    read(text, number) {
      const entry = phoneLogSign.test(text) ? parseLogLine(text) : null;
      if (!entry || isOwnShellLine(entry.message)) return;
      line = number;
      const [, year = new Date(writtenAt()).getFullYear(), time] =
        /^(?:(\d{4})-)?(\d\d-\d\d [\d:]{8}\.\d{3})/.exec(entry.time ?? '') ?? [];
      touches.read(entry, time ? Date.parse(`${year}-${time.replace(' ', 'T')}`) : null);
    },
  };
}

const kinds: Array<LogKind & { sign: RegExp }> = [
  { name: 'Appium log', sign: appiumLogSign, reader: readAppiumLog },
  { name: 'Midscene log', sign: midsceneLogSign, reader: readMidsceneLog },
  { name: 'Maestro log', sign: maestroLogSign, reader: readMaestroLog },
  {
    name: 'logcat',
    sign: /Synthesized: MotionEvent|\badbd *(?:\( *\d+\))?: .*raw:|\badbd service requested/,
    reader: readSavedLogcat,
  },
];

export function logKindOf(plainText: string): LogKind | null {
  // A label may hold another tool's sign, so the first in the text counts. Appium's log can quote the phone's.
  const [first] = kinds
    .map((kind) => ({ kind, at: plainText.search(kind.sign) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => Number(a.kind.name === 'logcat') - Number(b.kind.name === 'logcat') || a.at - b.at);
  return first?.kind ?? null;
}
