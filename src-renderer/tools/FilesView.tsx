import {
  CornerLeftUp,
  Download,
  File,
  Folder,
  FolderOpen,
  FolderPlus,
  FolderSymlink,
  FolderUp,
  Trash2,
  Upload,
} from 'lucide-react';
import { type DragEvent, type ReactNode, useState } from 'react';
import { createFolder, deleteFile, type DeviceFile, listFiles } from '@shared/commands/files';
import { call, pathOf } from '../bridge';
import { attempt, Button, Dialog, EmptyState, Form, IconButton, Input, Notice, Pre } from '../ui';
import { FilePreview } from './FilePreview';
import { Answer, RefreshButton } from './ReadingParts';
import { changePhone, formatBytes, showTool, useTools } from './store';
import { pull, pullFolder, push, pushFolder } from './transfers';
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
  const [shown, setShown] = useState(false);
  return (
    <li className="list-row tools-row">
      <button
        type="button"
        className="row grow tools-folder"
        aria-label={`Open ${file.name}`}
        disabled={file.kind === 'other'}
        onClick={() => (opens ? open(path) : setShown(true))}
      >
        <Icon size={14} className="muted" aria-hidden />
        <span className="grow truncate">{file.name}</span>
        {file.bytes !== null && <span className="hint">{formatBytes(file.bytes)}</span>}
        <span className="hint">{file.modified}</span>
      </button>
      {shown && <FilePreview path={path} onClose={() => setShown(false)} />}
      <span className="button-group">
        <IconButton
          small
          icon={Download}
          label={`Pull ${file.name}`}
          run={() => (file.kind === 'folder' ? pullFolder : pull)(path)}
        />
        <IconButton
          small
          icon={Trash2}
          label={`Delete ${file.name}`}
          onClick={() => changePhone(() => call(deleteFile, { path }))}
        />
      </span>
    </li>
  );
}

function NewFolder({ parent, onClose }: { parent: string; onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  return (
    <Dialog title="New folder" width={400} onClose={onClose}>
      <Form
        className="row"
        run={() => changePhone(() => call(createFolder, { path: `${parent}/${name.trim()}` }).then(onClose))}
      >
        <Input className="grow" aria-label="Name" value={name} onText={setName} />
        <Button type="submit" disabled={name.trim() === ''}>
          Create
        </Button>
      </Form>
    </Dialog>
  );
}

export function FilesView(): ReactNode {
  const folder = useTools((tools) => tools.folder);
  const [typed, setTyped] = useState<string | null>(null);
  const [isNaming, setNaming] = useState(false);
  const changes = useTools((tools) => tools.changes);
  const reading = useReading(folder, (options) => call(listFiles, { path: folder }, options), changes);
  const open = (path: string): void => {
    const clean = `/${path.split('/').filter(Boolean).join('/')}`;
    showTool('files', { folder: clean });
    setTyped(null);
  };
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    const files = [...event.dataTransfer.files].map(pathOf);
    attempt(() => push(folder, files));
  };
  return (
    <>
      <Form className="toolbar" run={() => open(typed ?? folder)}>
        <IconButton
          icon={CornerLeftUp}
          label="Parent folder"
          disabled={folder === '/'}
          onClick={() => open(folder.replace(/[^/]*$/, ''))}
        />
        <Input
          className="grow mono"
          aria-label="Folder on the device"
          value={typed ?? folder}
          onText={setTyped}
        />
        <Button icon={Upload} title="Or drop files on this list" run={() => push(folder)}>
          Push…
        </Button>
        <IconButton icon={FolderUp} label="Push a folder…" run={() => pushFolder(folder)} />
        <IconButton icon={FolderPlus} label="New folder" onClick={() => setNaming(true)} />
        <RefreshButton reading={reading} />
      </Form>
      {isNaming && <NewFolder parent={folder} onClose={() => setNaming(false)} />}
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
                  This folder has more than is shown. Pull the folder to get all of it.
                </Notice>
              )}
              {unread.length > 0 && (
                <Notice tone="warning">
                  Lines of an unknown format, shown raw:
                  <Pre className="well tools-raw">{unread.join('\n')}</Pre>
                </Notice>
              )}
              {files.length + unread.length === 0 && (
                <EmptyState icon={FolderOpen} title="This folder is empty">
                  Drop files or folders here to push them.
                </EmptyState>
              )}
            </>
          )}
        </Answer>
      </div>
    </>
  );
}
