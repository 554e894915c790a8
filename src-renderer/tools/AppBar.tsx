import { useState, type ReactNode } from 'react';
import { readAppInFront, readAppVersion } from '@shared/commands/apps';
import type { ForegroundApp } from '@shared/observation';
import { call } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { drive } from '../stage/device-actions';
import { useStage } from '../stage/store';
import { Button, joinFacts, MoreButton, useAnswer } from '../ui';
import { actionsOf, installedApps, type AppAction } from './app-actions';
import { useTools } from './store';

interface ShownApp extends ForegroundApp {
  label: string | null;
  version: string | null;
  inFront: boolean;
}

/** On the home screen it stays with the app that was in front last, so that one that has crashed can be restarted. */
function useApp(): ShownApp | null {
  const settledAt = useStage((stage) => stage.settledAt);
  const changes = useTools((tools) => tools.changes);
  const [front, setFront] = useState<ForegroundApp | null>(null);
  const [app, setApp] = useState<Omit<ShownApp, 'activity' | 'inFront'> | null>(null);
  // A phone that does not answer is told of in the messages, and the bar keeps what it knew.
  useAnswer(null, (signal) => call(readAppInFront, {}, { signal }).then(setFront), [settledAt, changes]);

  const name = front?.package;
  const describe = async (signal: AbortSignal): Promise<void> => {
    const apps = await installedApps();
    const found = apps.find((each) => each.package === name);
    const read = found && (await call(readAppVersion, { package: found.package }, { signal }));
    if (signal.aborted) return;
    if (found && read) setApp({ ...found, ...read });
    else setApp((last) => (apps.some((each) => each.package === last?.package) ? last : null));
  };
  useAnswer(null, describe, [name, changes]);

  const inFront = front !== null && front.package === app?.package;
  return app && { ...app, inFront, activity: inFront ? front.activity : null };
}

const guarded =
  ({ sends, run }: AppAction) =>
  (): unknown =>
    sends ? drive(run) : run();

function Bar(): ReactNode {
  const app = useApp();
  if (!app) return null;
  const { restart, clear, log, open, stop, files, settings, diagnose, uninstall } = actionsOf(app);
  const menu = [[open, stop], [files, settings, diagnose], [uninstall]].map((group) =>
    group.map((action) => ({ label: action.label, icon: action.icon, run: guarded(action) })),
  );
  return (
    <fieldset className="tools-app-bar" aria-label="App">
      <span className="truncate" title={[app.package, app.activity].filter(Boolean).join('\n')}>
        <strong className="semibold">{app.label ?? app.package}</strong>{' '}
        <span className="muted">
          {joinFacts([app.version, app.inFront ? app.activity?.split('.').at(-1) : 'not in front'])}
        </span>
      </span>
      {[restart, clear, log].map((action) => (
        <Button
          key={action.label}
          variant="quiet"
          icon={action.icon}
          title={action.title}
          run={guarded(action)}
        >
          {action.label}
        </Button>
      ))}
      <MoreButton of="the app" menu="App" groups={() => menu} />
    </fieldset>
  );
}

/** The app in front, in the title bar. */
export function AppBar(): ReactNode {
  const key = useWorkspace(({ device, display }) => `${display} ${device}`);
  const connected = useStage(({ liveGeometry, video }) => liveGeometry !== null && video.mode !== 'waiting');
  return connected && <Bar key={key} />;
}
