import { Download, FileQuestion } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { readDeviceFile } from '@shared/commands/files';
import { decodeText } from '@shared/text';
import { call, nameOf } from '../bridge';
import { Button, CopyTextButton, Dialog, EmptyState, Notice, Pre, Segmented, useImageUrl } from '../ui';
import { Answer } from './ReadingParts';
import { Rows } from './ReportSections';
import { formatBytes } from './store';
import { pull } from './transfers';
import { useReading } from './use-reading';

/** More would make the window stall while it lays the text out. */
const shownCharacters = 200_000;
const views = { table: 'Preferences', text: 'XML' };

function textOf(bytes: Uint8Array): string | null {
  try {
    const text = decodeText(bytes);
    return text.includes('\0') ? null : text;
  } catch {
    return null;
  }
}

/** The entries of a SharedPreferences file, by key. Null for any other text. */
function preferencesOf(text: string): Array<Record<string, string>> | null {
  if (!/^\s*(<\?xml[^>]*>\s*)?<map[\s/>]/.test(text)) return null;
  const parsed = new DOMParser().parseFromString(text, 'application/xml');
  if (parsed.querySelector('parsererror')) return null;
  const rows = [...parsed.documentElement.children].map((entry) => ({
    Key: entry.getAttribute('name') ?? '',
    Type: entry.tagName,
    Value:
      entry.tagName === 'set'
        ? JSON.stringify([...entry.children].map((member) => member.textContent))
        : (entry.getAttribute('value') ?? entry.textContent),
  }));
  return rows.length > 0 ? rows.sort((a, b) => a.Key.localeCompare(b.Key)) : null;
}

function Picture({ path, bytes }: { path: string; bytes: Uint8Array }): ReactNode {
  const url = useImageUrl(bytes);
  const [failed, setFailed] = useState(false);
  return failed ? (
    <EmptyState icon={FileQuestion} title="This is neither UTF-8 text nor a picture">
      Pull it, and open it with a program for its kind.
    </EmptyState>
  ) : (
    <img src={url} alt={nameOf(path)} onError={() => setFailed(true)} />
  );
}

/** What a file holds decides how it is shown, not its name. */
function Content({ path, bytes }: { path: string; bytes: Uint8Array }): ReactNode {
  const text = useMemo(() => textOf(bytes), [bytes]);
  const rows = useMemo(() => (text ? preferencesOf(text) : null), [text]);
  const [view, setView] = useState<'table' | 'text'>('table');
  return (
    <div className="stack">
      <div className="row">
        {rows && <Segmented label="Show as" value={view} options={views} onChange={setView} />}
        <span className="grow truncate muted">
          {formatBytes(bytes.length)} · {path}
        </span>
        {text && <CopyTextButton text={text} what="the text" />}
        <Button icon={Download} run={() => pull(path)}>
          Pull…
        </Button>
      </div>
      {text === null ? (
        <Picture path={path} bytes={bytes} />
      ) : rows && view === 'table' ? (
        <Rows rows={rows} />
      ) : (
        <Pre>{text.slice(0, shownCharacters) || 'This file is empty.'}</Pre>
      )}
      {text && !rows && text.length > shownCharacters && (
        <Notice>
          These are the first {shownCharacters.toLocaleString('en')} characters. Copy or pull it for all.
        </Notice>
      )}
    </div>
  );
}

export function FilePreview({ path, onClose }: { path: string; onClose: () => void }): ReactNode {
  const reading = useReading(path, (options) => call(readDeviceFile, { path }, options));
  return (
    <Dialog title={nameOf(path)} className="tools-preview" onClose={onClose}>
      <Answer reading={reading}>{(bytes) => <Content path={path} bytes={bytes} />}</Answer>
    </Dialog>
  );
}
