import { Search } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { attempt, Dialog } from '../ui';
import type { PaletteEntry } from '../shell/feature';
import { findActions } from './find-actions';
import { formatShortcut } from '../shell/shortcuts';
import { closeDialog } from '../shell/workspace';

function keepInView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

export function Palette({ actions }: { actions: PaletteEntry[] }): ReactNode {
  const [query, setQuery] = useState('');
  const [position, setPosition] = useState(0);
  const found = findActions(actions, query);

  const choose = (action: PaletteEntry | undefined): void => {
    if (!action) return;
    closeDialog();
    // After the dialog has gone, so that an action can move the focus.
    setTimeout(() => attempt(action.run));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: found.length - 1 }[event.key];
    if (step !== undefined) setPosition((position + step) % Math.max(1, found.length));
    else if (event.key === 'Enter') choose(found[position]);
    else return;
    event.preventDefault();
  };

  return (
    <Dialog title="Commands" onClose={closeDialog} className="palette" bare>
      <label className="palette-search">
        <Search size={16} aria-hidden />
        <input
          aria-label="Search commands"
          placeholder="Search commands and settings"
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setPosition(0);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      <div className="palette-list">
        {found.map((action, index) => (
          <button
            key={action.id}
            type="button"
            className="list-row"
            aria-current={index === position}
            ref={index === position ? keepInView : undefined}
            onClick={() => choose(action)}
          >
            <span className="palette-menu">{action.menu}</span>
            <span className="grow">{action.title}</span>
            {action.shortcut && <kbd>{formatShortcut(action.shortcut)}</kbd>}
          </button>
        ))}
        {found.length === 0 && (
          <p className="muted padded">No command or setting matches. Try fewer words.</p>
        )}
      </div>
    </Dialog>
  );
}
