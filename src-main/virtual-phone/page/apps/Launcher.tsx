import {
  CloudSun,
  Lock,
  type LucideIcon,
  NotebookPen,
  Palette,
  Settings,
  ShoppingBag,
  Ticket,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { type App, APPS, appOf } from '../../apps';
import { device, forceStop, home, launch, state, toast } from '../store';
import { Button, Icon, Text, View } from '../views';

const ICONS: Record<string, [glyph: LucideIcon, hue: number]> = {
  Settings: [Settings, 260],
  Shop: [ShoppingBag, 35],
  Notes: [NotebookPen, 85],
  Sketch: [Palette, 330],
  Vault: [Lock, 170],
  Tickets: [Ticket, 215],
};

/** The launcher itself, which has no icon, and five apps. */
const IN_HOTSEAT = 6;

function shortcut(app: App): ReactElement | null {
  const [Glyph, hue] = ICONS[app.label] ?? [];
  if (!Glyph || !device.packages.includes(app.package)) return null;
  return (
    <View
      key={app.package}
      type="TextView"
      id="icon"
      text={app.label}
      desc={app.label}
      className="shortcut"
      hue={hue}
      onClick={() => launch(app.package)}
      onLongClick={() => toast(`${app.label} 1.0`)}
    >
      <span>
        <Glyph />
      </span>
      {app.label}
    </View>
  );
}

export function Launcher(): ReactElement {
  return (
    <View type="android.view.ViewGroup" id="workspace" className="workspace">
      <View id="glance" className="glance">
        <Text id="time" className="time">
          9:30
        </Text>
        <Text id="greeting">Good morning</Text>
        <View id="weather" className="weather">
          <Icon of={CloudSun} />
          <Text>21° and mostly sunny</Text>
        </View>
      </View>
      <div>
        <div className="hotseat spare">{APPS.slice(IN_HOTSEAT).map(shortcut)}</div>
        <View type="android.view.ViewGroup" id="hotseat" className="hotseat">
          {APPS.slice(0, IN_HOTSEAT).map(shortcut)}
        </View>
      </div>
    </View>
  );
}

export function RecentsActivity(): ReactElement {
  const running = [...new Set(state.stack.map(appOf))].filter((app) => app.label in ICONS).reverse();
  const clearAll = (): void => {
    for (const app of running) forceStop(app.package);
    home();
  };
  return (
    <View id="overview_panel" className="centred overview">
      <Text className="headline">{running.length > 0 ? 'Recent apps' : 'No recent items'}</Text>
      {running.length > 0 && (
        <>
          <View className="hotseat">{running.map(shortcut)}</View>
          <Button id="clear_all" onClick={clearAll}>
            Clear all
          </Button>
        </>
      )}
    </View>
  );
}
