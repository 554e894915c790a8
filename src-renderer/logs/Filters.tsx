import { Bookmark, BookmarkPlus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, Dialog, Form, InputField, openMenu, Select } from '../ui';
import { levelOf, withLevel, type Level } from './level-term';
import { forgetFilter, saveFilter, setQuery, useLogs } from './store';

const levelNames: Record<Level, string> = {
  verbose: 'All levels',
  debug: 'Debug and up',
  info: 'Info and up',
  warn: 'Warnings and up',
  error: 'Errors and up',
  assert: 'Fatal only',
};

export function LevelPicker(): ReactNode {
  const query = useLogs((logs) => logs.query);
  return (
    <Select
      label="Lowest level"
      value={levelOf(query)}
      options={levelNames}
      onChange={(level) => setQuery(withLevel(query, level))}
    />
  );
}

function NameDialog({ query, onClose }: { query: string; onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  return (
    <Dialog title="Save this filter" onClose={onClose}>
      <Form
        className="stack"
        run={() => {
          saveFilter(name.trim() || query, query);
          onClose();
        }}
      >
        <InputField
          label="Name"
          hint="It replaces a filter of the same name."
          placeholder={query}
          value={name}
          onText={setName}
        />
        <div>
          <Button type="submit" variant="primary">
            Save
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

export function SavedFilters(): ReactNode {
  const query = useLogs((logs) => logs.query.trim());
  const filters = useLogs((logs) => logs.filters);
  const [naming, setNaming] = useState(false);
  const current = filters.find((filter) => filter.query === query);
  return (
    <>
      <Button
        variant="quiet"
        icon={Bookmark}
        className="logs-filters"
        aria-haspopup="menu"
        onClick={(event) =>
          openMenu(event, 'Filters', [
            [
              { name: 'Everything', query: '' },
              { name: 'Crashes', query: 'is:crash' },
            ].map((filter) => ({
              label: filter.name,
              checked: filter.query === query,
              run: () => setQuery(filter.query),
            })),
            filters.map((filter) => ({
              label: filter.name,
              checked: filter === current,
              run: () => setQuery(filter.query),
            })),
            [
              current
                ? { label: `Forget “${current.name}”`, icon: Trash2, run: () => forgetFilter(current.name) }
                : {
                    label: 'Save this filter…',
                    icon: BookmarkPlus,
                    disabled: query === '',
                    run: () => setNaming(true),
                  },
            ],
          ])
        }
      >
        <span className="truncate">{current?.name ?? 'Filters'}</span>
      </Button>
      {naming && <NameDialog query={query} onClose={() => setNaming(false)} />}
    </>
  );
}
