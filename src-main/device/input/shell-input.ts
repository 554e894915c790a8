import type { AdbLink } from '@main/adb/link';
import { shellLine } from '@main/adb/shell';
import { TapscopeError } from '@shared/errors';
import { distance } from '@shared/geometry/bounds';
import type { Path } from '@shared/geometry/gestures';
import type { Point } from '@shared/geometry/spaces';
import { KEY, META } from '@shared/keys';

/** Android's own thresholds: a finger that stays within the slop has not moved. */
const SLOP_PIXELS = 16;
const TAP_MS = 300;
/** Old devices take at most 4 KiB in a command, and quoting can make a character four. */
const TEXT_CHUNK = 800;
const KEYS_CHUNK = 400;
/** Without `shell_v2` there is no exit code, and these words are all that tells a failure. */
const COMPLAINT =
  /^.*(Error|Exception|Unknown command|Usage:|not found|Permission denied|Can't find service|Failure calling|Killed|Aborted|Segmentation fault).*$/m;
const MODIFIER_KEYS = [
  [META.ctrl, KEY.CTRL_LEFT],
  [META.alt, KEY.ALT_LEFT],
  [META.shift, KEY.SHIFT_LEFT],
  [META.meta, KEY.META_LEFT],
] as const;

export function deniedError(): TapscopeError {
  return new TapscopeError('input-denied', 'The phone refuses injected input (INJECT_EVENTS permission).', {
    cure: 'In Developer options turn on "USB debugging (Security settings)", then reboot the phone.',
  });
}

/** `input text` turns "%s" into a space and has no escape for it, so the two characters go in separate calls. */
export function inputTextArguments(text: string): string[] {
  return text
    .split(/(?<=%)(?=s)/)
    .flatMap((part) => part.match(new RegExp(`.{1,${TEXT_CHUNK}}`, 'gs')) ?? [])
    .map((part) => part.replaceAll(' ', '%s'));
}

/** Android's `input` command: slow and one finger only, but on every device, and it reports a refusal. */
export class ShellInput {
  readonly #adb: AdbLink;
  readonly #displayId: number;

  constructor(adb: AdbLink, displayId: number) {
    this.#adb = adb;
    this.#displayId = displayId;
  }

  tap({ x, y }: Point<'input'>, signal?: AbortSignal): Promise<void> {
    return this.#input(['tap', x, y], signal);
  }

  /** The nearest that `input` has to a path: a tap, a press, a hold and drag, or a straight swipe. */
  async stroke(path: Path, signal?: AbortSignal): Promise<void> {
    const [first, last] = [path[0], path.at(-1)];
    if (!first || !last) return;
    const duration = Math.max(1, Math.round(last.at - first.at));
    const moved = path.some(({ point }) => distance(point, first.point) > SLOP_PIXELS);
    if (!moved && duration < TAP_MS) return this.tap(first.point, signal);
    const end = moved ? last.point : first.point;
    const held = path.some(({ point, at }) => at - first.at >= 500 && distance(point, first.point) === 0);
    const line = [first.point.x, first.point.y, end.x, end.y];
    // Ending `input` halfway would leave its finger down, so a stroke that has begun runs to its end.
    signal?.throwIfAborted();
    const verb = moved && held ? 'draganddrop' : 'swipe';
    await this.#input([verb, ...line, duration], undefined, duration + 30_000);
  }

  /** Stands in for the wheel. At the screen's edge there may be no room, and a press would click. */
  async scroll(from: Point<'input'>, to: Point<'input'>, signal?: AbortSignal): Promise<void> {
    if (distance(from, to) > 2 * SLOP_PIXELS)
      await this.#input(['swipe', from.x, from.y, to.x, to.y, 200], signal);
  }

  key(keyCode: number, meta: number, signal?: AbortSignal): Promise<void> {
    const held = MODIFIER_KEYS.filter(([bit]) => meta & bit).map(([, key]) => key);
    return this.#input([held.length > 0 ? 'keycombination' : 'keyevent', ...held, keyCode], signal);
  }

  /** Deletes on both sides of the cursor. `input` has no Ctrl+A before Android 13. */
  async erase(length: number, signal?: AbortSignal): Promise<void> {
    if (length === 0) return;
    const presses = (key: number): number[] => Array.from({ length }, () => key);
    const keys = [KEY.MOVE_END, ...presses(KEY.DEL), ...presses(KEY.FORWARD_DEL)];
    for (let at = 0; at < keys.length; at += KEYS_CHUNK)
      await this.#input(['keyevent', ...keys.slice(at, at + KEYS_CHUNK)], signal, 120_000);
  }

  /** adbd logs each shell line, so `hidden` text goes through standard input. */
  async text(text: string, { hidden, signal }: { hidden: boolean; signal?: AbortSignal }): Promise<void> {
    for (const part of inputTextArguments(text)) {
      await (hidden
        ? this.#input(['text'], signal, 120_000, part)
        : this.#input(['text', part], signal, 120_000));
    }
  }

  async #input(
    words: Array<string | number>,
    signal?: AbortSignal,
    timeoutMs?: number,
    hiddenWord?: string,
  ): Promise<void> {
    // Versions before Android 10 do not know `-d`, and have no use for it.
    const display = this.#displayId === 0 ? [] : ['-d', this.#displayId];
    signal?.throwIfAborted();
    const command = ['input', ...display, ...words].map(String);
    const result = await (hiddenWord === undefined
      ? this.#adb.run(command, { timeoutMs })
      : this.#adb.runLine(`${shellLine(command)} "$(head -n 1)"`, {
          timeoutMs,
          stdin: Buffer.from(`${hiddenWord}\n`),
        }));
    const output = `${result.stderr}\n${result.stdout}`;
    if (output.includes('INJECT_EVENT')) throw deniedError();
    const complaint = COMPLAINT.exec(output.slice(0, 4000))?.[0];
    if (!complaint && !result.exitCode) return;
    // What `input text` prints can quote the text, which may be a password.
    const detail =
      complaint && words[0] !== 'text' ? complaint.trim() : `exit code ${result.exitCode ?? 'unknown'}`;
    throw new TapscopeError('input-failed', `"input ${words[0]}" failed on the phone: ${detail}.`, {
      ...(words[0] === 'keycombination'
        ? { cure: 'Without scrcpy, a chord of keys needs Android 13 or newer.' }
        : {
            cure: 'Run `tapscope doctor` to check that the phone takes input.',
            windowCure: 'Run “Check device” to see whether the phone takes input.',
          }),
    });
  }
}
