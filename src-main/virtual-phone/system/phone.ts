import { EventEmitter } from 'node:events';
import type { AdbStream } from '../adbd/stream';
import type { AppiumServer } from '../appium/server';
import { LAUNCHER } from '../apps';
import type { Battery, Clip, Intent, Location, ShellReply } from '../contract';
import type { Fault } from '../faults';
import type { Options } from '../options';
import { createPace, type Delay, type Pace } from '../pace';
import { type Panel, PROFILES } from '../profiles';
import { sleep } from '../shell/tool';
import { WebViews } from '../web/web-views';
import { crash, type CrashRecord } from './crashes';
import { Display } from './display';
import { Files } from './files';
import { InputRouter } from './input';
import { Log } from './log';
import { Packages } from './packages';
import { Power } from './power';
import { Processes } from './processes';
import { Rotation } from './rotation';
import { LATIN_KEYBOARD, PINYIN_KEYBOARD, Settings } from './settings';
import { Stage } from './stage';

export interface Script {
  pattern: RegExp;
  run(argv: string[]): Promise<ShellReply | undefined>;
}

const CLOCK_SKEW_MS = 3 * 3600_000;
const CLIPBOARD_OVERLAY_MS = 6000;

/** Everything that outlives a command. Emits `fault` when one is switched, `clip`, `clipboard` and `toast`. */
export class Phone extends EventEmitter<{
  fault: [];
  clip: [];
  clipboard: [];
  toast: [text: string];
}> {
  readonly displays: Display[];
  readonly files = new Files(() => this.now());
  readonly log = new Log(() => this.now());
  readonly processes = new Processes(this.log);
  readonly packages = new Packages();
  readonly input = new InputRouter(this);
  readonly stage = new Stage(async (screens) => this.display(0)?.page.stage(screens));
  /** Who accepts ADB streams to a socket on the phone, such as `tcp:6790`. */
  readonly sockets = new Map<string, (stream: AdbStream) => void>();
  /** Sockets on the phone that lead to a host. */
  readonly reverses = new Map<string, { local: string; owner: object; dial(): Promise<AdbStream> }>();
  readonly web = new WebViews(this);
  readonly settings = new Settings();
  readonly rotation = new Rotation(this);
  readonly power = new Power(this);
  scripts: Script[] = [];
  /** What `setprop` has set. */
  readonly properties = new Map<string, string>();
  shellHistory: string[] = [];
  crashes: CrashRecord[] = [];
  intents: Intent[] = [];
  location: Location | null = null;
  /** What `dumpsys battery` was told to report. */
  batteryOverride: Battery | null = null;
  shadeOpen = false;
  appium: AppiumServer | null = null;
  clip: Clip | null = null;
  readonly sentFrames: { index: number; time: number }[] = [];
  clipboard = '';
  clipboardOverlay: string | null = null;
  pace = createPace('quick');
  /** Whether one of this phone's own commands has UiAutomation. */
  uiAutomationInUse = false;
  readonly #options: Options;
  #faults = new Set<Fault>();
  #overlayTimer: NodeJS.Timeout | undefined;

  constructor(options: Options) {
    super();
    this.setMaxListeners(0);
    this.#options = options;
    const panels: Panel[] = PROFILES[options.profile];
    this.displays = panels.map(
      (panel) =>
        new Display(panel, {
          copy: (text) => this.setClipboard(text),
          toast: (text) => void this.emit('toast', text),
          webViewPlaced: (id, place) =>
            this.web.place(id, place, async (picture) =>
              this.display(panel.id)?.page.showWebView(id, picture),
            ),
          webViewInput: (id, input) => this.web.take(id, input),
          crash: (packageName) => void crash(this, packageName, 'java'),
          staged: (packageName, activity) => this.packages.add(packageName, activity),
          resumed: (packageName, activity) => {
            this.processes.startApp(packageName, activity);
            const message = `Displayed ${packageName}/.${activity} for user 0`;
            this.log.write({ tag: 'ActivityTaskManager', message });
          },
        }),
    );
    this.settings.on('change', () => {
      this.power.restartTimeout();
      void this.updateScreens();
    });
  }

  get uiAutomationHeld(): boolean {
    return this.uiAutomationInUse || this.has('uiautomation-held') || this.has('mobile-mcp');
  }

  get screenOn(): boolean {
    return this.power.awake && !this.has('screen-off');
  }

  now(): number {
    return Date.now() + (this.has('clock-skew') ? CLOCK_SKEW_MS : 0);
  }

  has(fault: Fault): boolean {
    return this.#faults.has(fault);
  }

  display(id: number): Display | undefined {
    return this.displays.find((display) => display.id === id);
  }

  async reset(): Promise<void> {
    const { faults, replay, pace } = this.#options;
    this.#faults = new Set(faults);
    if (this.clip) this.playClip(null);
    Object.assign(this, {
      scripts: [],
      shellHistory: [],
      crashes: [],
      intents: [],
      location: null,
      batteryOverride: null,
      shadeOpen: false,
      clipboard: '',
      clipboardOverlay: null,
      pace: createPace(pace),
    });
    const { files, log, processes, packages, input, stage, settings, rotation, power } = this;
    for (const part of [files, log, processes, packages, input, stage, settings, rotation, power])
      part.reset();
    this.processes.startApp(LAUNCHER, 'Launcher');
    await Promise.all(
      this.displays.map(async (display) => {
        await display.change({
          ...display.defaults(),
          ...(replay && display.id === 0 && { replay, size: null }),
        });
        await display.page.reset();
      }),
    );
    this.web.reset();
    await this.showPackages();
    await this.#applyFaults();
  }

  async setFault(fault: Fault, on: boolean): Promise<void> {
    if (on) this.#faults.add(fault);
    else this.#faults.delete(fault);
    await this.#applyFaults();
  }

  async setPace(pace: Pace): Promise<void> {
    this.pace = pace;
    await this.updateScreens();
  }

  /** Takes as long as that step does at the present pace. */
  async take(delay: Delay, signal: AbortSignal): Promise<void> {
    const time = this.pace.delays[delay];
    if (time > 0) await sleep(time, signal);
  }

  /** Resolves at once unless the fault is on. */
  async whileFault(fault: Fault): Promise<void> {
    while (this.has(fault)) await new Promise<void>((resolve) => this.once('fault', resolve));
  }

  playClip(clip: Clip | null): void {
    this.clip = clip;
    this.emit('clip');
  }

  setClipboard(text: string): void {
    if (text === this.clipboard) return;
    if (this.has('clipboard-overlay')) void this.showClipboardOverlay(text);
    this.clipboard = text;
    this.emit('clipboard');
  }

  showClipboardOverlay(text: string | null): Promise<void> {
    clearTimeout(this.#overlayTimer);
    this.clipboardOverlay = text;
    if (text !== null)
      this.#overlayTimer = setTimeout(() => void this.showClipboardOverlay(null), CLIPBOARD_OVERLAY_MS);
    return this.updateScreens();
  }

  setShade(open: boolean): Promise<void> {
    this.shadeOpen = open;
    return this.updateScreens();
  }

  async forceStop(packageName: string): Promise<void> {
    await Promise.all(this.displays.map((display) => display.page.forceStop(packageName)));
    if (packageName !== LAUNCHER) this.processes.stopApp(packageName);
  }

  async showPackages(): Promise<void> {
    await Promise.all(this.displays.map((display) => display.page.setPackages(this.packages.names())));
  }

  async #applyFaults(): Promise<void> {
    this.log.flood(this.has('logcat-flood'));
    const forced = this.has('landscape-app') ? 1 : null;
    if (forced !== this.rotation.forced) {
      this.rotation.forced = forced;
      await this.rotation.apply();
    }
    this.processes.setForeign('idleApp', this.has('idle-uiautomator-app'));
    this.processes.setForeign('appium', this.has('uiautomation-held'));
    this.processes.setForeign('mobileMcp', this.has('mobile-mcp'));
    const keyboard = this.has('pinyin-keyboard') ? PINYIN_KEYBOARD : LATIN_KEYBOARD;
    this.settings.put('secure', 'default_input_method', keyboard);
    this.power.restartTimeout();
    this.web.listen();
    this.emit('fault');
    await this.updateScreens();
  }

  async updateScreens(): Promise<void> {
    const { settings, pace } = this;
    const animates = Number(settings.get('global', 'transition_animation_scale') ?? 1);
    const conditions = {
      screenOn: this.screenOn,
      locked: this.power.locked,
      shadeOpen: this.shadeOpen,
      rewritesText: this.has('keyboard-rewrites'),
      composesText: this.has('pinyin-keyboard'),
      clipboardOverlay: this.clipboardOverlay,
      fontScale: Number(settings.get('system', 'font_scale')) || 1,
      languages: Object.fromEntries(this.packages.all().map(({ name, locales }) => [name, locales])),
      showsTouches: settings.get('system', 'show_touches') === '1',
      showsPointer: settings.get('system', 'pointer_location') === '1',
      habits: { ...pace.habits, transitions: pace.habits.transitions * animates },
    };
    await Promise.all(this.displays.map((display) => display.change({ conditions })));
  }
}
