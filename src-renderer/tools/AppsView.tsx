import { Link, PackagePlus, PackageSearch } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { type InstalledApp, searchApps } from '@shared/apps';
import { listInstalledApps, openDeepLink } from '@shared/commands/apps';
import { call } from '../bridge';
import { Badge, Button, EmptyState, Form, Input, MoreButton, Notice, openMenu, Toggle } from '../ui';
import { actionsOf } from './app-actions';
import { Answer, RefreshButton } from './ReadingParts';
import { useTools } from './store';
import { install } from './transfers';
import { useReading } from './use-reading';

function AppRow({ app }: { app: InstalledApp }): ReactNode {
  const { open, restart, stop, log, files, settings, diagnose, clear, uninstall } = actionsOf(app);
  const name = app.label ?? app.package;
  const groups = [
    [open, restart, stop],
    [log, files, settings, diagnose],
    [clear, uninstall],
  ];
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Its button opens the same menu.
    <li className="list-row tools-row" onContextMenu={(event) => openMenu(event, name, groups)}>
      <span className="grow truncate" title={app.package}>
        {app.label && <strong>{app.label} </strong>}
        <span className={app.label ? 'muted' : undefined}>{app.package}</span>
      </span>
      {app.system && <Badge>System</Badge>}
      <Button small variant="quiet" aria-label={open.title} run={open.run}>
        Open
      </Button>
      <MoreButton small of={name} menu={name} groups={() => groups} />
    </li>
  );
}

function DeepLink(): ReactNode {
  const [url, setUrl] = useState('');
  return (
    <Form className="toolbar tools-footer" run={() => call(openDeepLink, { url: url.trim() })}>
      <Input
        className="grow"
        aria-label="Deep link"
        placeholder="Deep link, such as shop://cart"
        value={url}
        onText={setUrl}
      />
      <Button type="submit" icon={Link} disabled={url.trim() === ''}>
        Open
      </Button>
    </Form>
  );
}

export function AppsView(): ReactNode {
  const [search, setSearch] = useState('');
  const [all, setAll] = useState(false);
  const changes = useTools((tools) => tools.changes);
  const reading = useReading(String(all), (options) => call(listInstalledApps, { all }, options), changes);
  const order = (app: InstalledApp): string =>
    `${app.label ? Number(app.system) : 2} ${app.label ?? app.package}`;
  return (
    <>
      <div className="toolbar">
        <Input
          className="grow"
          type="search"
          aria-label="Search apps"
          placeholder="Search apps"
          value={search}
          onText={setSearch}
        />
        <Toggle label="All packages" checked={all} onChange={setAll} />
        <Button icon={PackagePlus} title="Or drop APKs on the window" run={() => install()}>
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
