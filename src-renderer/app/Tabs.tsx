import { X } from 'lucide-react';
import { Activity, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useFeatures, type Tab } from '../shell/feature';
import { MaximiseButton } from '../shell/MaximiseButton';
import { Contained } from '../shell/Slot';
import { closeDock, showDock, showTab, useWorkspace } from '../shell/workspace';
import { IconButton } from '../ui';

interface TabGroupProps<Id> {
  label: string;
  className?: string;
  tabs: Array<Tab<Id>>;
  /** Null while none is shown. */
  current: Id | null;
  onChoose: (id: Id) => void;
  /** Buttons at the end of the bar. */
  children: ReactNode;
}

function TabGroup<Id extends string>({
  label,
  className = '',
  tabs,
  current,
  onChoose,
  children,
}: TabGroupProps<Id>): ReactNode {
  const [opened, setOpened] = useState([current]);
  if (!opened.includes(current)) setOpened([...opened, current]);

  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    const next = step === undefined ? undefined : tabs[(index + step) % tabs.length];
    if (!next) return;
    onChoose(next.id);
    document.getElementById(`tab-${next.id}`)?.focus();
  };

  return (
    <section className={`card tabs ${className}`} aria-label={label} data-pane>
      <h2 className="visually-hidden">{label}</h2>
      <div className="tabs-bar">
        <div role="tablist" aria-label={label}>
          {tabs.map(({ id, title, icon: Icon }, index) => (
            <button
              key={id}
              id={`tab-${id}`}
              type="button"
              role="tab"
              aria-selected={id === current}
              tabIndex={id === current ? 0 : -1}
              onClick={() => onChoose(id)}
              onKeyDown={(event) => onKeyDown(event, index)}
            >
              <Icon size={14} aria-hidden />
              {title}
            </button>
          ))}
        </div>
        <div className="tabs-buttons">{children}</div>
      </div>
      {tabs
        .filter(({ id }) => opened.includes(id))
        .map(({ id, Pane }) => (
          <Activity key={id} mode={id === current ? 'visible' : 'hidden'}>
            <div className="fill" role="tabpanel" aria-labelledby={`tab-${id}`}>
              <Contained>
                <Pane />
              </Contained>
            </div>
          </Activity>
        ))}
    </section>
  );
}

export function Tabs(): ReactNode {
  const tabs = useFeatures().flatMap(({ tab }) => tab ?? []);
  const current = useWorkspace(({ tab }) => tab);
  return (
    <TabGroup label="Tabs" tabs={tabs} current={current} onChoose={showTab}>
      <MaximiseButton pane="tabs" />
    </TabGroup>
  );
}

export function Dock(): ReactNode {
  const tabs = useFeatures().flatMap(({ dock }) => dock ?? []);
  const current = useWorkspace(({ dock, dockOpen }) => (dockOpen ? dock : null));
  return (
    <TabGroup label="Dock" className="dock" tabs={tabs} current={current} onChoose={showDock}>
      <MaximiseButton pane="dock" />
      <IconButton icon={X} label="Close the dock" onClick={closeDock} />
    </TabGroup>
  );
}
