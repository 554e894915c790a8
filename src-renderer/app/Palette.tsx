/* oxlint-disable jsx-a11y/prefer-tag-over-role -- A native select can be neither searched nor styled like this. */
import { Search } from 'lucide-react';
import { useEffect, useMemo, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useFeatures, type PaletteEntry } from '../shell/feature';
import { formatShortcut } from '../shell/shortcuts';
import { closeDialog } from '../shell/workspace';
import { attempt, Dialog, ListRow, Spinner, useAnswer } from '../ui';
import { findActions } from './find-actions';

function keepInView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

function choose(action: PaletteEntry | undefined): void {
  if (!action) return;
  closeDialog();
  // After the dialog has gone, so that an action can move the focus.
  setTimeout(() => attempt(action.run));
}

export function Palette({ actions }: { actions: PaletteEntry[] }): ReactNode {
  const features = useFeatures();
  const [query, setQuery] = useState('');
  const [position, setPosition] = useState(0);
  const load = async (): Promise<PaletteEntry[]> =>
    (await Promise.all(features.map(async (feature) => (await feature.load?.()) ?? []))).flat();
  const loaded = useAnswer(features, load).value;
  /** The query on which Enter was pressed before the phone had answered. */
  const [entered, setEntered] = useState<string | null>(null);
  const asking = loaded === undefined;
  const found = useMemo(() => {
    if (query.trim() === '') return actions;
    const suggested = features.flatMap((feature) => feature.suggest?.(query) ?? []);
    return findActions([...suggested, ...actions, ...(loaded ?? [])], query);
  }, [features, actions, loaded, query]);

  useEffect(() => {
    if (entered === query && !asking) choose(found[0]);
  }, [entered, query, asking, found]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: found.length - 1 }[event.key];
    if (step !== undefined) setPosition((position + step) % Math.max(1, found.length));
    else if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    else if (found.length === 0) setEntered(query);
    else choose(found[position]);
    event.preventDefault();
  };

  return (
    <Dialog title="Commands" onClose={closeDialog} className="palette" width={560} bare>
      <label className="row palette-search">
        <Search size={16} aria-hidden />
        <input
          role="combobox"
          aria-label="Search commands"
          aria-expanded={found.length > 0}
          aria-controls="palette-list"
          aria-activedescendant={found[position] && `palette-${position}`}
          placeholder="A command, an app or a setting, such as “restart shop” or “dark”"
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setPosition(0);
            setEntered(null);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      <div
        id="palette-list"
        className="palette-list"
        role="listbox"
        aria-label="Matches"
        hidden={found.length === 0}
      >
        {found.map((action, index) => (
          <ListRow
            key={index}
            id={`palette-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === position}
            ref={index === position ? keepInView : undefined}
            onClick={() => choose(action)}
          >
            <span className="grow truncate">{action.title}</span>
            {action.shortcut && <kbd>{formatShortcut(action.shortcut)}</kbd>}
            <span className="hint palette-menu">{action.menu}</span>
          </ListRow>
        ))}
      </div>
      {found.length === 0 && (
        <output className="row muted padded">
          {asking && <Spinner />}
          {asking ? 'Reading the phone’s apps…' : 'No command, app or setting matches. Try fewer words.'}
        </output>
      )}
    </Dialog>
  );
}
