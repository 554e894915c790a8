/** The services that describe displays and windows. */
import { KEYBOARD, NAVIGATION_BAR, SECURE_ACTIVITY, STATUS_BAR } from '../../apps';
import type { DisplayState } from '../../contract';
import type { Windows } from '../../page-contract';
import type { Size } from '../../profiles';
import { lines, type Tool } from '../../shell/tool';
import { type Display, turn } from '../../system/display';
import type { Phone } from '../../system/phone';

const SHADE_WINDOW = 'Window{b04 u0 NotificationShade}';

interface Screen extends DisplayState {
  display: Display;
  component: string;
  window: string;
  record: string;
  frames: Windows['frames'];
  hasToast: boolean;
}

function screens(phone: Phone): Promise<Screen[]> {
  return Promise.all(
    phone.displays.map(async (display) => {
      const state = await display.state();
      const replayed = /\spackage="([\w.]+)"/.exec(String(display.config.replay?.tree))?.[1];
      const [name, activity] = replayed ? [replayed, 'MainActivity'] : [state.package, state.activity];
      const component = `${name}/.${activity}`;
      const { frames, toast } = await display.page.windows();
      const window = `Window{a1b2c${state.id} u0 ${name}/${name}.${activity}}`;
      return {
        ...state,
        display,
        component,
        frames,
        hasToast: toast !== null,
        window,
        record: `ActivityRecord{d4e5f${state.id} u0 ${component} t${state.id + 7}}`,
      };
    }),
  );
}

/** A dump with a heading and then a part for each display. */
function perDisplay(
  heading: string,
  part: (screen: Screen, phone: Phone) => string,
): (phone: Phone) => Promise<string> {
  return async (phone) => lines([heading, ...(await screens(phone)).map((screen) => part(screen, phone))]);
}

function displayInfo(
  { panel }: Display,
  size: Size,
  rotation: number,
  density: number,
  power: string,
): string {
  const pixels = `${size.width} x ${size.height}`;
  return (
    `DisplayInfo{"${panel.name}", displayId ${panel.id}, displayGroupId 0, FLAG_SECURE, FLAG_TRUSTED, real ${pixels}, ` +
    `largest app ${pixels}, smallest app ${pixels}, mode 1, defaultMode 1, ` +
    `supportedModes [{id=1, width=${panel.width}, height=${panel.height}, fps=60.0}], rotation ${rotation}, state ${power}, ` +
    `type ${panel.id === 0 ? 'INTERNAL' : 'EXTERNAL'}, uniqueId "local:${panel.physicalId}", app ${pixels}, ` +
    `density ${density} (${panel.density}.0 x ${panel.density}.0) dpi, layerStack ${panel.id}, removeMode 0}`
  );
}

const display: Tool = (_args, { phone }) => {
  const power = phone.screenOn ? 'ON' : 'OFF';
  const logical = phone.displays.map(
    (each) => `  Display ${each.id}:
    mDisplayId=${each.id}
    mLayerStack=${each.id}
    mHasContent=true
    mPrimaryDisplayDevice=${each.panel.name}
    mBaseDisplayInfo=${displayInfo(each, each.panel, 0, each.panel.density, power)}
    mOverrideDisplayInfo=${displayInfo(each, each.size, each.config.rotation, each.density, power)}`,
  );
  return lines([
    'DISPLAY MANAGER (dumpsys display)\n  mSafeMode=false\n',
    `Logical Displays: size=${logical.length}`,
    ...logical,
    `\nDisplay Power State:\n  mScreenState=${power}`,
  ]);
};

function bars({ width, height, density }: Screen): Record<'statusBars' | 'navigationBars' | 'ime', string> {
  const pixels = (dp: number): number => Math.round((dp * density) / 160);
  const navigationTop = height - pixels(NAVIGATION_BAR);
  const keyboardTop =
    navigationTop - Math.min(pixels(KEYBOARD.height), Math.round(height * KEYBOARD.largestShare));
  return {
    statusBars: `[0,0][${width},${pixels(STATUS_BAR)}]`,
    navigationBars: `[0,${navigationTop}][${width},${height}]`,
    ime: `[0,${keyboardTop}][${width},${height}]`,
  };
}

const windowDisplays = perDisplay(
  'WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)',
  (screen, phone) => {
    const { id, width, height, rotation, density, display } = screen;
    const { panel, config } = display;
    const { locked } = phone.power;
    const base = config.size ? ` base=${config.size.width}x${config.size.height} ${density}dpi` : '';
    // A replayed screen has no buttons of ours over it, so taps pass as under gesture navigation.
    const tappable = config.replay ? { tappableElement: '[0,0][0,0]' } : {};
    const sources = Object.entries({ ...bars(screen), ...tappable }).map(
      ([type, frame], index) =>
        `        InsetsSource id=46e9000${index} type=${type} frame=${frame} visible=${type !== 'ime' || screen.keyboard} flags= sideHint=${index ? 'BOTTOM' : 'TOP'}`,
    );
    return `  Display: mDisplayId=${id} (organized)
    init=${panel.width}x${panel.height} ${panel.density}dpi${base} cur=${width}x${height} app=${width}x${height}
  mCurrentFocus=${locked || phone.shadeOpen ? SHADE_WINDOW : phone.screenOn ? screen.window : 'null'}
  mFocusedApp=${screen.record}

  DisplayFrames w=${width} h=${height} r=${rotation}

  DisplayPolicy
    mAwake=${phone.screenOn} mScreenOnEarly=${phone.screenOn} mScreenOnFully=${phone.screenOn}
    mShowingDream=false mDreamingLockscreen=${locked}
    isKeyguardShowing=${locked}

  DisplayRotation
    mRotation=${rotation} mDeferredRotationPauseCount=0

  WindowInsetsStateController
    InsetsState
      mDisplayFrame=Rect(0, 0 - ${width}, ${height})
${lines(sources)}`;
  },
);

const windowWindows = perDisplay('WINDOW MANAGER WINDOWS (dumpsys window windows)', (screen, phone) => {
  const whole = `[0,0][${screen.width},${screen.height}]`;
  const { statusBars, navigationBars, ime } = bars(screen);
  type Listed = [title: string, type: string, frame: string, isShown: boolean];
  const own = (title: string, type: string, at: number[] | null): Listed[] =>
    at ? [[title, type, `[${at[0]},${at[1]}][${at[2]},${at[3]}]`, true]] : [];
  const windows: Listed[] = [
    ['Window{b01 u0 NavigationBar0}', 'NAVIGATION_BAR', navigationBars, true],
    ['Window{b02 u0 StatusBar}', 'STATUS_BAR', statusBars, true],
    ['Window{b03 u0 InputMethod}', 'INPUT_METHOD', ime, screen.keyboard],
    ...own('Window{b06 u0 Dialog}', 'APPLICATION', screen.frames.dialog),
    ...own('Window{b07 u0 PopupWindow:5c1e0f2}', 'APPLICATION_PANEL', screen.frames.popUp),
    [screen.window, 'BASE_APPLICATION', whole, !phone.power.locked],
  ];
  if (screen.hasToast) windows.unshift(['Window{b08 u0 Toast}', 'TOAST', '[0,0][0,0]', true]);
  if (phone.clipboardOverlay !== null)
    windows.unshift(['Window{b05 u0 ClipboardOverlay}', 'SCREENSHOT', whole, true]);
  if (phone.power.locked || phone.shadeOpen)
    windows.splice(1, 0, [SHADE_WINDOW, 'NOTIFICATION_SHADE', whole, true]);
  const describe = ([title, type, frame, isShown]: Listed, index: number): string => {
    const isApp = title === screen.window;
    const system = type === 'INPUT_METHOD' ? 'com.android.inputmethod.latin' : 'com.android.systemui';
    const isVisible = isShown && phone.screenOn;
    const isSecure = isApp && screen.activity === SECURE_ACTIVITY;
    const flags = phone.has('hex-window-flags')
      ? (0x81810100 + (isSecure ? 0x2000 : 0)).toString(16)
      : `LAYOUT_IN_SCREEN ${isSecure ? 'SECURE ' : ''}SPLIT_TOUCH HARDWARE_ACCELERATED`;
    return `  Window #${index} ${title}:
    mDisplayId=${screen.id} rootTaskId=1
    mOwnerUid=10100 showForAllUsers=false package=${type.includes('APPLICATION') ? screen.component.split('/')[0] : system} appop=NONE
    mAttrs={(0,0)(fillxfill) sim={adjust=resize} ty=${type}
      fl=${flags}
      bhv=DEFAULT}
    mHasSurface=${isVisible} isReadyForDisplay()=${isVisible} mWindowRemovalAllowed=false
    Frames: parent=${whole} display=${whole} frame=${frame} last=${frame} insetsChanged=false
    isOnScreen=${isVisible}
    isVisible=${isVisible}`;
  };
  return windows.map(describe).join('\n');
});

const activities = perDisplay(
  'ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)',
  ({ id, record, component }) => `Display #${id} (activities from top to bottom):
  * Task{c3d4e${id} #${id + 7} type=standard I=${component} U=0 visible=true mode=fullscreen sz=1}
    topResumedActivity=${record}
    * Hist  #0: ${record}

  ResumedActivity: ${record}`,
);

const viewports = perDisplay('INPUT MANAGER (dumpsys input)\n\nInput Reader State:', (screen) => {
  const { id, width, height, rotation, display } = screen;
  const panel = turn(display.panel, rotation);
  return `  Viewport ${id === 0 ? 'INTERNAL' : 'EXTERNAL'}: displayId=${id}, uniqueId=local:${display.panel.physicalId}, port=${id}, orientation=${rotation}, logicalFrame=[0, 0, ${width}, ${height}], deviceSize=[${panel.width}, ${panel.height}], isActive=[1]
  SurfaceOrientation: ${rotation}`;
});

/** The last touches, with their positions, as a debuggable build prints them. */
function recentQueue(phone: Phone): string {
  const now = performance.timeOrigin + performance.now();
  const events = phone.input.received
    .filter((event) => event.kind === 'touch')
    .slice(-10)
    .map(({ display, action, x, y, time }) =>
      phone.has('retail-input-dump')
        ? `    MotionEvent, age=${Math.round(now - time)}ms`
        : `    MotionEvent(deviceId=-1, source=0x00001002, displayId=${display}, action=${action.toUpperCase()}, pointers=[0: (${x.toFixed(1)}, ${y.toFixed(1)})]), policyFlags=0x0, age=${Math.round(now - time)}ms`,
    );
  return lines([
    '\nInput Dispatcher State:',
    `  RecentQueue: ${events.length > 0 ? `length=${events.length}` : '<empty>'}`,
    ...events,
  ]);
}

export const SCREEN_DUMPS: Record<string, Tool> = {
  accessibility(_args, { phone }) {
    const enabled = phone.settings.get('secure', 'enabled_accessibility_services') ?? '';
    const bound =
      enabled && !phone.uiAutomationHeld ? 'Service[label=TalkBack, feedbackType[FEEDBACK_SPOKEN]]' : '';
    return lines([
      'ACCESSIBILITY MANAGER (dumpsys accessibility)\n\nUser state[',
      `     Bound services:{${bound}}`,
      `     Enabled services:{${enabled && `{${enabled}}`}}]`,
      ...(phone.uiAutomationHeld ? ['Ui Automation[eventTypes=TYPES_ALL_MASK, notificationTimeout=0]'] : []),
    ]);
  },
  activity: (_args, { phone }) => activities(phone),
  display,
  input: async (_args, { phone }) => (await viewports(phone)) + recentQueue(phone),
  input_method: async (_args, { phone }) =>
    `Current Input Method Manager state:\n  mCurMethodId=${phone.settings.get('secure', 'default_input_method')}\n  mInputShown=${(await screens(phone)).some((screen) => screen.keyboard)}\n`,
  power: (_args, { phone }) =>
    `POWER MANAGER (dumpsys power)\n\nPower Manager State:\n  mWakefulness=${phone.screenOn ? 'Awake' : 'Asleep'}\n  mIsPowered=${!phone.has('on-battery')}\n`,
  SurfaceFlinger: (_args, { phone }) =>
    lines(
      phone.displays.map(
        ({ panel }, port) =>
          `Display ${panel.physicalId} (HWC display ${port}): port=${port} pnpId=TAP displayName="${panel.name}"`,
      ),
    ),
  window: async ([part], { phone }) =>
    (part === 'windows' ? '' : await windowDisplays(phone)) +
    (part === 'displays' ? '' : await windowWindows(phone)),
};
