import { CornerLeftUp, Download, File, Folder, FolderOpen, FolderSymlink, Upload } from 'lucide-react';
import { type DragEvent, type ReactNode, useState } from 'react';
import { type DeviceFile, listFiles } from '@shared/commands/files';
import { call, pathOf } from '../bridge';
import { attempt, Button, EmptyState, IconButton, Notice } from '../ui';
import { Answer, RefreshButton } from './ReadingParts';
import { formatBytes, useTools } from './store';
import { pull, push } from './transfers';
import { useReading } from './use-reading';

const maxShown = 2000;
const icons = { folder: Folder, link: FolderSymlink, file: File, other: File };

function FileRow({
  file,
  path,
  open,
}: {
  file: DeviceFile;
  path: string;
  open: (path: string) => void;
}): ReactNode {
  const Icon = icons[file.kind];
  const opens = file.kind === 'folder' || file.kind === 'link';
  const facts = (
    <>
      <Icon size={14} className="muted" aria-hidden />
      <span className="grow truncate">{file.name}</span>
      {file.bytes !== null && <span className="hint">{formatBytes(file.bytes)}</span>}
      <span className="hint">{file.modified}</span>
    </>
  );
  return (
    <li className="list-row tools-row">
      {opens ? (
        <button
          type="button"
          className="row grow tools-folder"
          aria-label={`Open ${file.name}`}
          onClick={() => open(path)}
        >
          {facts}
        </button>
      ) : (
        <span className="row grow">{facts}</span>
      )}
      <span className="tools-actions">
        {file.kind !== 'folder' && (
          <IconButton
            small
            icon={Download}
            label={`Pull ${file.name}`}
            onClick={() => attempt(() => pull(path))}
          />
        )}
      </span>
    </li>
  );
}

export function FilesView(): ReactNode {
  const [folder, setFolder] = useState('/sdcard');
  const [typed, setTyped] = useState(folder);
  const changes = useTools((tools) => tools.changes);
  const reading = useReading(folder, (signal) => call(listFiles, { path: folder }, { signal }), changes);
  const open = (path: string): void => {
    const clean = `/${path.split('/').filter(Boolean).join('/')}`;
    setFolder(clean);
    setTyped(clean);
  };
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    const files = [...event.dataTransfer.files].map(pathOf);
    attempt(() => push(folder, files));
  };
  return (
    <>
      <form
        className="toolbar"
        onSubmit={(event) => {
          event.preventDefault();
          open(typed);
        }}
      >
        <IconButton
          icon={CornerLeftUp}
          label="Parent folder"
          disabled={folder === '/'}
          onClick={() => open(folder.replace(/[^/]*$/, ''))}
        />
        <input
          className="grow mono"
          aria-label="Folder on the device"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button icon={Upload} title="Or drop files on this list" onClick={() => attempt(() => push(folder))}>
          Push…
        </Button>
        <RefreshButton reading={reading} />
      </form>
      <div className="scroll tools-list" onDrop={onDrop}>
        <Answer reading={reading}>
          {({ files, unread, cut }) => (
            <>
              <ul aria-label="Files">
                {files.slice(0, maxShown).map((file) => (
                  <FileRow
                    key={file.name}
                    file={file}
                    path={`${folder === '/' ? '' : folder}/${file.name}`}
                    open={open}
                  />
                ))}
              </ul>
              {(cut || files.length > maxShown) && (
                <Notice tone="warning">
                  This folder has more than is shown. `tapscope files pull` takes any path.
                </Notice>
              )}
              {unread.length > 0 && (
                <Notice tone="warning">
                  Lines of an unknown format, shown raw:<pre className="tools-raw">{unread.join('\n')}</pre>
                </Notice>
              )}
              {files.length + unread.length === 0 && (
                <EmptyState icon={FolderOpen} title="This folder is empty">
                  Drop files here to push them.
                </EmptyState>
              )}
            </>
          )}
        </Answer>
      </div>
    </>
  );
}
