import type { RawOutput } from '@shared/doctor';

/** Of the outputs that can hold anything about the owner, only the lines that Tapscope parses are kept. */
const KEPT_LINES: Array<[command: RegExp, line: RegExp]> = [
  [/^dumpsys display$/, /^\s*(Display \d+:|mDisplayId=\d+\s*$|m(Base|Override)DisplayInfo=|mHasContent=)/],
  [
    /^dumpsys window\b/,
    /mDisplayId=|^\s*Window #\d+ |DisplayFrames |\bcur=|\bm(Current)?Rotation=|mCurrentFocus|mFocusedApp|ResumedActivity|InsetsSource |mDisplayCutout=|\b(ty|fl|mFrame|frame)=|mGivenContentInsets|is(Visible|OnScreen)=|mViewVisibility|mLastHidden|mHasSurface|Keyguard(Showing)?=|Lockscreen=|mAwake=/,
  ],
  [/^dumpsys input$/, /RecentQueue:|^\s+MotionEvent|Viewport |SurfaceOrientation:/],
  [/^dumpsys battery$/, /powered:/],
  [/^pm list packages\b/, /^package:com\.android\.settings\s*$|Exception/],
  [/^logcat\b/, /\bTapscope\b.*self-test \d+/],
  [
    /^(wm (size|density)|getprop ro\.(build\.version|product)\.|uiautomator dump|cmd package resolve-activity)/,
    /./,
  ],
  [/^(am (start|get-current-user)|settings get system|input keyevent)\b/, /./],
];
const TREE = /^(cat \S+\/tapscope-\S+\.xml|uiautomator2 source)$/;
const SYSTEM_NAME =
  /^(android|androidx|java|com\.android\.(settings|systemui|internal|server|commands))\.|^com\.android\.(settings|systemui)$/;
/** The second word of these is a verb or a service, and never the owner's data. */
const HAS_VERB = ['am', 'cmd', 'dumpsys', 'input', 'pm', 'screencap', 'settings', 'wm'];
const VARIANTS = 4;
const MAX_CHARACTERS = 200_000;

/** Keeps a label's length and punctuation, and nothing that it says. */
function withoutLabels(xml: string): string {
  const blank = (value: string): string => value.replace(/&#?\w+;|[^\s.,:-]/gu, 'x');
  return xml.replace(
    /\b(text|content-desc|hint|tooltip-text|pane-title|error|extras|state-description)=(?:"([^"]*)"|'([^']*)')/g,
    (_, name: string, double?: string, single?: string) => `${name}="${blank(double ?? single ?? '')}"`,
  );
}

/** The names of apps, windows and displays say what the owner uses. */
function withoutNames(line: string): string {
  return line
    .replace(/(DisplayInfo\{").*?((?:, displayId \d+)?", )/, '$1Screen$2')
    .replace(/uniqueId "(?!local:)[^"]*"/, 'uniqueId "virtual"')
    .replace(/Window\{(\S+ (?:u\d+ )?)([^}]*)\}/g, (whole, head: string, title: string) =>
      /^([\w.]+\/[\w.$]+|\w*(StatusBar|NavigationBar|NotificationShade|InputMethod|Keyguard)\d*)( \w+=\w+)* ?$/.test(
        title,
      )
        ? whole
        : `Window{${head}Other}`,
    )
    .replace(/\b[a-z]\w*(?:\.[A-Za-z]\w*)+(?:\/[\w.$]+)?/g, (name) => {
      if (SYSTEM_NAME.test(name.split('/')[0] ?? '') || name.endsWith('.xml')) return name;
      return name.includes('/') ? 'com.example.app/.Main' : 'com.example.app';
    });
}

/** What a report may hold of a command's output; null for a command that is not known to be harmless. */
export function withoutPersonalData(command: string, output: string): string | null {
  // Where Settings did not open, the tree is another app's.
  if (TREE.test(command)) return /package="[\w.]*settings/.test(output) ? withoutLabels(output) : null;
  const kept = KEPT_LINES.find(([pattern]) => pattern.test(command))?.[1];
  if (!kept) return null;
  return output
    .split('\n')
    .filter((line) => kept.test(line))
    .map(withoutNames)
    .join('\n');
}

/** The raw output that a self-test parsed, so that a failure on somebody's phone can become a fixture. */
export class Transcript {
  readonly #outputs = new Map<string, string[]>();
  readonly #times = new Map<string, number[]>();

  /** The first few different outputs of each command, and the last. */
  get outputs(): RawOutput[] {
    return [...this.#outputs].flatMap(([command, outputs]) => outputs.map((output) => ({ command, output })));
  }

  /** The median time of each kind of command, the slowest first. */
  get times(): Array<{ command: string; ms: number; count: number }> {
    return [...this.#times]
      .map(([command, all]) => {
        const median = all.toSorted((a, b) => a - b)[Math.floor(all.length / 2)] ?? 0;
        return { command, ms: Math.round(median), count: all.length };
      })
      .sort((a, b) => b.ms - a.ms);
  }

  /** For what the self-test has written itself. */
  keep(name: string, text: string): void {
    this.#outputs.set(name, [text]);
  }

  add(words: string[], raw: string, ms?: number): void {
    const kind = words.slice(0, HAS_VERB.includes(words[0] ?? '') ? 2 : 1).join(' ');
    if (ms !== undefined) this.#times.set(kind, [...(this.#times.get(kind) ?? []), ms]);
    const command = words.join(' ').replace(/tapscope-[\w-]+/, 'tapscope-ID');
    const output = withoutPersonalData(command, raw.replace(/tapscope-[\w-]+/g, 'tapscope-ID'))?.slice(
      0,
      MAX_CHARACTERS,
    );
    const earlier = this.#outputs.get(command) ?? [];
    if (output && !earlier.includes(output))
      this.#outputs.set(command, [...earlier.slice(0, VARIANTS), output]);
  }
}
