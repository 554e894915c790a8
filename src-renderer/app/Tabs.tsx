import { Activity, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useFeatures } from '../shell/feature';
import { MaximiseButton } from '../shell/MaximiseButton';
import { Contained } from '../shell/Slot';
import { showTab, useWorkspace } from '../shell/workspace';

export function Tabs(): ReactNode {
  const tabs = useFeatures().flatMap(({ tab }) => (tab ? [tab] : []));
  // A remembered tab may be one that this version lacks.
  const current = useWorkspace(({ tab }) => (tabs.find(({ id }) => id === tab) ?? tabs[0])?.id);
  const [opened, setOpened] = useState([current]);
  if (!opened.includes(current)) setOpened([...opened, current]);

  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    const next = step === undefined ? undefined : tabs[(index + step) % tabs.length];
    if (!next) return;
    showTab(next.id);
    document.getElementById(`tab-${next.id}`)?.focus();
  };

  return (
    <div className="tabs">
      <div className="tabs-bar">
        <div role="tablist" aria-label="Panes">
          {tabs.map(({ id, title, icon: Icon }, index) => (
            <button
              key={id}
              id={`tab-${id}`}
              type="button"
              role="tab"
              title={title}
              aria-label={title}
              aria-selected={id === current}
              tabIndex={id === current ? 0 : -1}
              onClick={() => showTab(id)}
              onKeyDown={(event) => onKeyDown(event, index)}
            >
              <Icon size={14} aria-hidden />
              <span>{title}</span>
            </button>
          ))}
        </div>
        <MaximiseButton pane="tabs" />
      </div>
      {tabs
        .filter(({ id }) => opened.includes(id))
        .map(({ id, Pane }) => (
          <Activity key={id} mode={id === current ? 'visible' : 'hidden'}>
            <div role="tabpanel" aria-labelledby={`tab-${id}`}>
              <Contained>
                <Pane />
              </Contained>
            </div>
          </Activity>
        ))}
    </div>
  );
}
