import {
  Eraser,
  FolderLock,
  Info,
  Link,
  PackagePlus,
  PackageSearch,
  Play,
  ScrollText,
  Square,
  Trash2,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type InstalledApp, searchApps } from '@shared/apps';
import { launch, stopApp } from '@shared/commands/actions';
import { clearAppData, listInstalledApps, openDeepLink, removeApp } from '@shared/commands/apps';
import { TapscopeError } from '@shared/errors';
import { call } from '../bridge';
import { showLogOf } from '../logs/store';
import { attempt, Badge, Button, EmptyState, IconButton, Notice, toast, Toggle } from '../ui';
import { Answer, RefreshButton } from './ReadingParts';
import { changePhone, showTool, useTools } from './store';
import { install } from './transfers';
import { useReading } from './use-reading';

function AppRow({ app }: { app: InstalledApp }): ReactNode {
  const name = app.label ?? app.package;
  const step = (spec: typeof stopApp, done?: string) => (): void =>
    attempt(async () => {
      const { error } = await call(spec, { app: app.package });
      if (error) throw TapscopeError.from(error);
      if (done) toast(done);
    });
  const destroy = (spec: typeof removeApp, done: string) => (): void =>
    changePhone(() => call(spec, { package: app.package }).then(() => toast(done)));
  return (
    <li className="list-row tools-row">
      <span className="grow truncate" title={app.package}>
        {app.label && <strong>{app.label} </strong>}
        <span className={app.label ? 'muted' : undefined}>{app.package}</span>
      </span>
      {app.system && <Badge>System</Badge>}
      <span className="tools-actions">
        <IconButton small icon={Play} label={`Launch ${name}`} onClick={step(launch)} />
        <IconButton
          small
          icon={Square}
          label={`Force ${name} to stop`}
          onClick={step(stopApp, `Stopped ${name}`)}
        />
        <IconButton small icon={ScrollText} label={`Log of ${name}`} onClick={() => showLogOf(app.package)} />
        <IconButton
          small
          icon={Info}
          label={`Diagnose ${name}`}
          onClick={() => showTool('diagnostics', { subject: 'app', package: app.package })}
        />
        <IconButton
          small
          icon={FolderLock}
          label={`Files of ${name}`}
          onClick={() => showTool('files', { folder: `/data/data/${app.package}` })}
        />
        <IconButton
          small
          icon={Eraser}
          label={`Clear the data of ${name}`}
          onClick={destroy(clearAppData, `Cleared the data of ${name}`)}
        />
        <IconButton
          small
          icon={Trash2}
          label={`Uninstall ${name}`}
          onClick={destroy(removeApp, `Uninstalled ${name}`)}
        />
      </span>
    </li>
  );
}

function DeepLink(): ReactNode {
  const [url, setUrl] = useState('');
  return (
    <form
      className="toolbar tools-footer"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(() => call(openDeepLink, { url: url.trim() }));
      }}
    >
      <input
        className="grow"
        aria-label="Deep link"
        placeholder="Deep link, such as shop://cart"
        value={url}
        onChange={({ target }) => setUrl(target.value)}
      />
      <Button type="submit" icon={Link} disabled={url.trim() === ''}>
        Open
      </Button>
    </form>
  );
}

export function AppsView(): ReactNode {
  const [search, setSearch] = useState('');
  const [all, setAll] = useState(false);
  const changes = useTools((tools) => tools.changes);
  const reading = useReading(String(all), (signal) => call(listInstalledApps, { all }, { signal }), changes);
  const order = (app: InstalledApp): string =>
    `${app.label ? Number(app.system) : 2} ${app.label ?? app.package}`;
  return (
    <>
      <div className="toolbar">
        <input
          className="grow"
          type="search"
          aria-label="Search apps"
          placeholder="Search apps"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Toggle label="All packages" checked={all} onChange={setAll} />
        <Button
          icon={PackagePlus}
          title="Or drop APKs on the window"
          onClick={() => attempt(() => install())}
        >
          Install…
        </Button>
        <RefreshButton reading={reading} />
      </div>
      <div className="scroll tools-list">
        <Answer reading={reading}>
          {({ apps, labelsMissing }) => {
            const shown = searchApps(apps, search).sort((a, b) => order(a).localeCompare(order(b)));
            return (
              <>
                {labelsMissing && <Notice tone="warning">Labels cannot be read here. {labelsMissing}</Notice>}
                <ul aria-label="Apps">
                  {shown.map((app) => (
                    <AppRow key={app.package} app={app} />
                  ))}
                </ul>
                {shown.length === 0 && (
                  <EmptyState icon={PackageSearch} title="No app matches">
                    Change the search{all ? '' : ', or turn on All packages'}.
                  </EmptyState>
                )}
              </>
            );
          }}
        </Answer>
      </div>
      <DeepLink />
    </>
  );
}
