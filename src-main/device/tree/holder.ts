import type { AdbLink } from '@main/adb/link';
import { READER_CLASS } from './reader-files';

interface Holder {
  /** With its process id. */
  name: string;
  /** Another dump, such as one that was just cancelled, lets go by itself. */
  isDump: boolean;
}

const CLIENTS: Array<[RegExp, name: string, isDump?: true]> = [
  [/io\.appium\.uiautomator2/, "Appium's UiAutomator2 server"],
  [/dev\.mobile\.maestro/, 'Maestro'],
  // Its older app, com.github.uiautomator, stays running when it holds nothing.
  [/com\.github\.uiautomator\.test|com\.wetest\.uia2/, "Python's uiautomator2"],
  [/com\.mobilenext\./, 'mobile-mcp'],
  [/com\.ysbing\.yadb/, 'yadb'],
  [new RegExp(`${READER_CLASS} (?!${process.pid}\\b)`), 'another Tapscope'],
  [/(?<!com\.github\.)\buiautomator\b/, 'another uiautomator command', true],
  [/\b(am|Am|activity) instrument\b/, 'an instrumented test'],
];

/** A command that only asks about a client, as our own do, has its name among its arguments. */
const QUESTION = /\b(dumpsys|pidof|pm|cmd package|force-stop|grep|logcat)\s/;

/** Names a running program that is known to hold UiAutomation. */
export async function findHolder(adb: AdbLink, signal?: AbortSignal): Promise<Holder | null> {
  let listing = await adb.run(['ps', '-A', '-o', 'PID,ARGS'], { signal, timeoutMs: 5000 });
  // Before Android 8, ps takes no options and lists everything.
  if (listing.stdout.trim().split('\n').length < 2)
    listing = await adb.run(['ps'], { signal, timeoutMs: 5000 });
  const lines = listing.stdout.split('\n').filter((line) => !QUESTION.test(line));
  for (const [pattern, name, isDump = false] of CLIENTS) {
    const line = lines.find((each) => pattern.test(each));
    if (line) return { name: `${name} (process ${/(?:^|\s)(\d+)\s/.exec(line)?.[1] ?? 'unknown'})`, isDump };
  }
  return null;
}

export function heldReason(holder: Holder | null): string {
  const cause = holder
    ? `The screen’s elements are held by ${holder.name}`
    : 'The reading was killed, which usually means that another program holds the screen’s elements';
  return `${cause}, and Android allows one reader at a time. Tapscope ends nobody's session: read again when it has finished.`;
}
