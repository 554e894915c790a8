import { Gamepad2, Images, Maximize2, Volume1, Volume2, ZoomIn } from 'lucide-react';
import { useEffect } from 'react';
import { requestedDevice } from '@shared/commands/desktop';
import { settingsState, updateSettings } from '@shared/commands/settings';
import { KEY } from '@shared/keys';
import { stageSettings } from '@shared/settings/stage';
import { call, currentSettings, subscribe, useSettings, useTopic } from '../bridge';
import type { Action, Feature } from '../shell/feature';
import { showDevice, toggleMaximised, useWorkspace } from '../shell/workspace';
import { copyScreenshot, drive, rotate, saveScreenshot } from './device-actions';
import { playLive, useSideBySide } from './live';
import { showPad } from './Rail';
import { chooseMode, modes, showSideBySide } from './Stage';
import { StageNotices } from './StageNotices';
import { setZoom, unfreeze, useStage } from './store';
import { pressKey } from './touches';
import { OverrideBadge, VideoFigures } from './VideoStatus';
import { showVirtualPhone } from './Welcome';

const qualities = { light: 'Light', balanced: 'Balanced', full: 'Full' };

function LiveVideo(): null {
  const { device, display } = useWorkspace();
  const [{ quality }] = useSettings(stageSettings);
  const settingsKnown = useTopic(settingsState) !== undefined;
  const isAlone = !useSideBySide();
  useEffect(() => subscribe(requestedDevice, (request) => showDevice(request.device, request.display)), []);
  useEffect(
    () => (device && settingsKnown && isAlone ? playLive(device, display, quality) : undefined),
    [device, display, quality, settingsKnown, isAlone],
  );
  useEffect(
    () =>
      useWorkspace.subscribe((now, before) => {
        if (now.device === before.device || now.device === null) return;
        unfreeze();
        setZoom(1);
      }),
    [],
  );
  return null;
}

/** A text field keeps its own keys. The hidden field that types into the phone does not count as one. */
function outsideTextFields(): boolean {
  const focused = document.activeElement?.shadowRoot?.activeElement ?? document.activeElement;
  return !focused?.matches(':read-write') || focused.closest('.stage-drive') !== null;
}

function keyAction(title: string, keyCode: number, keywords: string, shortcut?: string): Action {
  return {
    title,
    menu: 'Device',
    shortcut,
    when: outsideTextFields,
    keywords: `press key button ${keywords}`,
    run: () => pressKey(keyCode),
  };
}

export const feature: Feature = {
  order: 0,
  Root: LiveVideo,
  Notices: StageNotices,
  Indicators: OverrideBadge,
  FooterStatus: VideoFigures,
  actions: [
    ...modes.map(({ value, label, keywords }, index): Action => ({
      title: label,
      menu: 'View',
      shortcut: `Mod+${index + 1}`,
      listed: 'Modes',
      keywords: `mode ${keywords}`,
      run: () => chooseMode(value),
    })),
    {
      title: 'Side by side',
      menu: 'View',
      shortcut: 'Mod+G',
      keywords: 'grid all devices several phones drive together broadcast compare',
      run: () => showSideBySide(!useWorkspace.getState().grid),
    },
    keyAction('Back', KEY.BACK, 'navigate', 'Mod+B'),
    keyAction('Home', KEY.HOME, 'launcher', 'Mod+H'),
    keyAction('Recents', KEY.APP_SWITCH, 'overview app switcher', 'Mod+E'),
    keyAction('Power', KEY.POWER, 'lock wake sleep screen off'),
    {
      ...keyAction('Volume up', KEY.VOLUME_UP, 'sound louder'),
      offered: { in: 'phone', icon: Volume2 },
    },
    {
      ...keyAction('Volume down', KEY.VOLUME_DOWN, 'sound quieter'),
      offered: { in: 'phone', icon: Volume1 },
    },
    {
      title: 'D-pad',
      menu: 'Device',
      keywords: 'tv remote arrows',
      offered: { in: 'phone', icon: Gamepad2 },
      run: () => drive(showPad),
    },
    {
      title: 'Rotate',
      menu: 'Device',
      shortcut: 'Mod+R',
      when: outsideTextFields,
      keywords: 'landscape portrait orientation turn',
      run: rotate,
    },
    {
      title: 'Save a screenshot',
      menu: 'File',
      shortcut: 'Mod+Shift+S',
      keywords: 'take capture picture image png screencap',
      run: saveScreenshot,
    },
    {
      title: 'Copy a screenshot',
      menu: 'File',
      shortcut: 'Mod+Shift+C',
      keywords: 'capture picture image clipboard',
      offered: { in: 'phone', icon: Images, group: 1 },
      run: copyScreenshot,
    },
    {
      title: 'Zoom into the picture',
      menu: 'View',
      keywords: 'magnify enlarge',
      offered: { in: 'phone', label: 'Zoom in', icon: ZoomIn, group: 2 },
      run: () => setZoom(useStage.getState().zoom * 1.5),
    },
    {
      title: 'Maximise or restore the phone',
      menu: 'View',
      keywords: 'maximize expand enlarge full layout pane',
      offered: {
        in: 'phone',
        label: 'Fill the window',
        icon: Maximize2,
        group: 2,
        checked: () => useWorkspace.getState().maximised === 'stage',
      },
      run: () => toggleMaximised('stage'),
    },
    {
      title: 'Fit the picture',
      menu: 'View',
      keywords: 'zoom out reset',
      run: () => setZoom(1),
    },
    ...Object.entries(qualities).map(([value, label]): Action => ({
      title: `Video quality: ${label}`,
      menu: 'View',
      keywords: 'setting resolution fps frame rate bitrate lag slow blurry',
      offered: {
        in: 'phone',
        label: `${label} video`,
        group: 3,
        checked: () => currentSettings(stageSettings).quality === value,
      },
      run: () => call(updateSettings, { section: stageSettings.name, patch: { quality: value } }),
    })),
    {
      title: 'Start a virtual phone',
      menu: 'Device',
      keywords: 'emulator simulator demo try',
      run: () => showVirtualPhone(),
    },
  ],
};
