import { z } from 'zod';
import { defineCommand, windowCommand } from './spec';

export interface DeviceFile {
  name: string;
  kind: 'folder' | 'file' | 'link' | 'other';
  /** Of a file alone. */
  bytes: number | null;
  modified: string;
}

export interface FolderListing {
  path: string;
  files: DeviceFile[];
  /** Lines of the listing that describe no file, as they came. */
  unread: string[];
  cut: boolean;
}

export interface Transfer {
  from: string;
  to: string;
  bytes: number;
  /** Of a folder alone: how many files were copied, and the links and special files, which are not. */
  files?: number;
  skipped?: string[];
}

const devicePath = z.string().max(1024).startsWith('/', 'A path on the device begins with /');
const printTransfer = ({ from, to, bytes, files, skipped = [] }: Transfer): string =>
  [
    `Copied ${from} to ${to} (${files === undefined ? '' : `${files} files, `}${bytes} bytes).`,
    ...skipped.map((path) => `Not copied, as it is a link or a special file: ${path}`),
  ].join('\n');

export const listFiles = defineCommand<FolderListing>()('files.list', {
  description: 'List a folder on the device',
  args: { path: devicePath.default('/sdcard').describe('The folder') },
  risk: 'read',
  offeredTo: ['api'],
  cli: {
    positionals: ['path'],
    text: ({ files, unread, cut }) =>
      [
        ...files.map(
          ({ name, kind, bytes, modified }) => `${modified} ${String(bytes ?? kind).padStart(12)} ${name}`,
        ),
        ...unread.map((line) => `Not understood: ${line}`),
        ...(cut ? ['Cut at the limit.'] : []),
      ].join('\n') || 'The folder is empty.',
  },
});

export const pushToDevice = defineCommand<Transfer>()('files.push', {
  description: 'Copy a file or folder to the device',
  args: {
    file: z.string().min(1).describe('The file or folder here'),
    to: devicePath.default('/sdcard/Download/').describe('A file or folder on the device'),
    replace: z.boolean().optional().describe('Overwrite a file that is there'),
  },
  risk: 'input',
  cli: { positionals: ['file', 'to'], text: printTransfer },
});

export const pullFromDevice = defineCommand<Transfer>()('files.pull', {
  description: 'Copy a file or folder from the device',
  args: {
    file: devicePath.describe('The file or folder on the device'),
    to: z.string().min(1).default('.').describe('A file or folder here'),
    replace: z.boolean().optional().describe('Overwrite a file that is here'),
  },
  risk: 'host',
  cli: { positionals: ['file', 'to'], text: printTransfer },
});

export const maxPreviewBytes = 16 * 1024 * 1024;

/** Read a small file from the device, to show it. */
export const readDeviceFile = windowCommand<Uint8Array>()('files.read', { path: devicePath });

export const createFolder = defineCommand<{ path: string }>()('files.mkdir', {
  description: 'Create a folder on the device, with its parents',
  args: { path: devicePath.describe('The folder') },
  risk: 'input',
  cli: { positionals: ['path'], text: ({ path }) => `${path} is a folder.` },
});

export const deleteFile = defineCommand<{ path: string }>()('files.delete', {
  description: 'Delete a file, or a folder with all that is in it, from the device',
  args: { path: devicePath.describe('The file or folder') },
  risk: 'destructive',
  caption: ({ path }) => `Delete ${path} from the phone, with all that is in it`,
  cli: { positionals: ['path'], text: ({ path }) => `Deleted ${path}.` },
});

/** Copy a recording or trace out of the data folder. */
export const saveCopy = windowCommand()('files.save-copy', {
  file: z.string().min(1),
  to: z.string().min(1),
});
