/** What to change, in the terms of the tool that missed. A cause without an entry keeps its general cure. */
import type { TapTool } from './tools';

const appiumByElement =
  'Call element.click(), or "mobile: clickGesture" with elementId, in place of the coordinates.';
const maestroByElement =
  'Replace "tapOn: point" with tapOn by text or id, or give the point in percent, such as "50%,90%".';
const midsceneFamily =
  'Set MIDSCENE_MODEL_FAMILY to the family of the model that really answers; calibrating the model ("tapscope calibrate") measures it.';
const midsceneSize =
  'Remove any override of the device’s size(), and pass alwaysRefreshScreenInfo: true to AndroidDevice, so that Midscene reads the size for each tap.';
const midsceneShrink =
  'Raise screenshotShrinkFactor until the provider leaves the picture alone, and do not resize screenshots or scale points yourself.';

function each(ids: string[], cure: string): Record<string, string> {
  return Object.fromEntries(ids.map((id) => [id, cure]));
}

const turns = ['rotation-90', 'rotation-180', 'rotation-270', 'stale-orientation'];
const sizes = ['video-size', 'override', 'shrink', 'provider-resize'];

const cures: Partial<Record<TapTool, Record<string, string>>> = {
  appium: {
    'bar-shift': `Do not add or subtract the height from getSystemBars(): getRect() and pointerMove both count from the display’s corner. ${appiumByElement}`,
    'bar-left-out': `getWindowRect() can leave out the bars; take realDisplaySize from "mobile: deviceInfo". ${appiumByElement}`,
    dp: `Appium on Android takes pixels: multiply dp by getDisplayDensity() ÷ 160, exactly once. ${appiumByElement}`,
    ...each(
      sizes,
      `Scale points from a picture by realDisplaySize of "mobile: deviceInfo" ÷ the picture’s size. ${appiumByElement}`,
    ),
    ...each(turns, `Call getRect() and getWindowRect() again after setOrientation(). ${appiumByElement}`),
    'wrong-display': 'Set the driver’s currentDisplayId setting to the display that the app is on.',
    'gesture-zone': 'Bring the element inwards with "mobile: scrollGesture" before the tap.',
    other: appiumByElement,
    moved:
      'Find the element again just before the tap, and call element.click() in place of a rect that was read earlier.',
    covered:
      'Close what lies over it first, with "mobile: hideKeyboard" for the keyboard, or wait until it has gone.',
    disabled:
      'Wait for it first: waitForEnabled() in WebdriverIO, elementToBeClickable in Java, element_to_be_clickable in Python.',
    restless:
      'Wait until two calls of getRect() agree before the tap, or set the capability appium:disableWindowAnimation.',
  },
  maestro: {
    ...each(['bar-shift', 'bar-left-out', 'dp', 'other', ...sizes, ...turns], maestroByElement),
    'gesture-zone': 'Put scrollUntilVisible with centerElement: true before the tapOn.',
    moved: 'Put waitForAnimationToEnd before the tapOn, and tap by text or id.',
    covered:
      'Put hideKeyboard, or extendedWaitUntil with notVisible for what lies over it, before the tapOn.',
    disabled: 'Add enabled: true to the tapOn’s selector, so that Maestro waits for it.',
    restless: 'Put waitForAnimationToEnd before the tapOn.',
  },
  midscene: {
    'bar-shift':
      'Give Midscene whole screenshots, and remove any offset from your own screenshotBase64() or mouseClick(): its points already include the status bar.',
    dp: 'Midscene hands mouseClick() dp and multiplies them itself: remove any scaling of your own, and any override of size().',
    ...each(['bar-left-out', 'override', ...turns], midsceneSize),
    ...each(['shrink', 'provider-resize', 'video-size'], midsceneShrink),
    ...each(['swapped', 'range-1000', 'range-1', 'padding'], midsceneFamily),
    'wrong-display':
      'Pass displayId to AndroidDevice, with usePhysicalDisplayIdForScreenshot if the picture shows another display.',
    'gesture-zone': 'Put an aiScroll before the aiTap, so that the element is away from the edge.',
    moved: 'Put aiWaitFor before the aiTap: the screen changed while the model was answering.',
    covered: 'Close what lies over it in a step of its own; for the keyboard, set autoDismissKeyboard: true.',
    disabled: 'Put aiWaitFor("… is enabled") before the aiTap.',
    restless: 'Raise the agent’s waitAfterAction, or put aiWaitFor before the aiTap.',
  },
};

export function cureFor(causeId: string, tool: TapTool | undefined, general: string): string {
  return (tool && cures[tool]?.[causeId]) ?? general;
}
