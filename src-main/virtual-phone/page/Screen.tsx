import { BatteryFull, Circle, Plane, Play, Signal, Square, Wifi } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Activity, appOf, KEYBOARD, NAVIGATION_BAR, SECURE_ACTIVITY, STAGED, STATUS_BAR } from '../apps';
import { Launcher, RecentsActivity } from './apps/Launcher';
import { NoteActivity, VaultActivity } from './apps/Notes';
import * as settings from './apps/Settings';
import * as shop from './apps/Shop';
import * as account from './apps/ShopAccount';
import { CanvasActivity } from './apps/Sketch';
import { Staged, StagedPopUp } from './apps/Staged';
import { TicketsActivity } from './apps/Tickets';
import { clockText } from './habits';
import { Keyboard } from './Keyboard';
import { pressKey } from './keys';
import { Overlays } from './Overlays';
import { appLanguage, ask, device, type Dialog, scale, state, top } from './store';
import { Button, Icon, namesOn, Text, View } from './views';

const ACTIVITIES: Record<Activity, () => ReactElement> = {
  Launcher,
  RecentsActivity,
  NoteActivity,
  VaultActivity,
  CanvasActivity,
  TicketsActivity,
  Staged,
  ...settings,
  ...shop,
  ...account,
};

function Alert({ dialog }: { dialog: Dialog }): ReactElement {
  const confirm = (): void => {
    ask(null);
    dialog.onConfirm();
  };
  return (
    <View className="scrim" onClick={() => ask(null)}>
      <View type="FrameLayout" className="dialog" onClick={() => {}} flags={{ focusable: false }}>
        <Text id="android:id/alertTitle" className="headline">
          {dialog.title}
        </Text>
        <Text id="android:id/message" className="muted">
          {dialog.message}
        </Text>
        <View id="android:id/buttonPanel" className="actions">
          <Button id="android:id/button2" className="plain" onClick={() => ask(null)}>
            {dialog.cancel ?? 'Cancel'}
          </Button>
          <Button id="android:id/button1" onClick={confirm}>
            {dialog.confirm}
          </Button>
        </View>
      </View>
    </View>
  );
}

function SystemBars(): ReactElement {
  return (
    <>
      <View type="FrameLayout" id="status_bar" className="bar status">
        <Text id="clock">{clockText()}</Text>
        <Text className="badge">Virtual</Text>
        <span className="grow" />
        {state.toggles.wifi && <Icon of={Wifi} desc="Wifi signal full." />}
        <Icon of={state.toggles.airplane_mode ? Plane : Signal} />
        <Icon of={BatteryFull} desc="Battery 100 percent." />
      </View>
      <View type="FrameLayout" id="navigation_bar_frame" className="bar navigation">
        <Icon of={Play} id="back" desc="Back" className="mirrored" onClick={() => pressKey('BACK')} />
        <Icon of={Circle} id="home" desc="Home" onClick={() => pressKey('HOME')} />
        <Icon of={Square} id="recent_apps" desc="Overview" onClick={() => pressKey('APP_SWITCH')} />
      </View>
    </>
  );
}

const isRightToLeft = (): boolean => ['ar', 'fa', 'he', 'ur'].includes(appLanguage());

export function Screen(): ReactElement {
  if (device.picture) return <img src={device.picture} alt="" className={device.screenOn ? '' : 'off'} />;
  const classes = {
    screen: true,
    dark: state.toggles.dark_theme,
    off: !device.screenOn,
    // Nobody holds this phone, so what a capture would leave out is never drawn.
    secure: top() === SECURE_ACTIVITY && !device.locked,
    // The other screens shrink for the keyboard; this one stays under it.
    resized: state.keyboard && top() !== 'CatalogActivity',
  };
  const style = {
    zoom: scale(),
    '--font-scale': device.fontScale,
    '--status': `${STATUS_BAR}px`,
    '--navigation': `${NAVIGATION_BAR}px`,
    '--keys': `min(${KEYBOARD.height}px, ${KEYBOARD.largestShare * 100}%)`,
  };
  return (
    <div className={namesOn(classes)} data-app={top() === STAGED ? STAGED : appOf(top()).label} style={style}>
      <View type="FrameLayout" className="window" style={{ direction: isRightToLeft() ? 'rtl' : 'ltr' }}>
        <View type="FrameLayout" id="android:id/content" className="content">
          {state.stack.map((name) => {
            const Content = ACTIVITIES[name];
            return (
              <div key={name} className="activity" inert={name !== top()}>
                {state.loaded.includes(name) && (
                  <Text id="promotion" className="promotion">
                    New season, new colours
                  </Text>
                )}
                <Content />
              </div>
            );
          })}
        </View>
        {device.habits.spinner && (
          <View type="ProgressBar" id="busy" className={`spinner ${device.habits.spinner}`} />
        )}
      </View>
      <StagedPopUp />
      {state.keyboard && <Keyboard />}
      {state.dialog && <Alert dialog={state.dialog} />}
      <Overlays />
      <SystemBars />
      {state.toast && <div className="toast">{state.toast}</div>}
    </div>
  );
}
