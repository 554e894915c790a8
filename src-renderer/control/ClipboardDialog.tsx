import { ArrowDownToLine, ArrowUpFromLine } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { readClipboard, writeClipboard } from '@shared/commands/clipboard';
import { call } from '../bridge';
import { SharedClipboardSwitch } from '../tools/SharedClipboard';
import { Button, CopyTextButton, Dialog } from '../ui';

export function ClipboardDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useState('');
  const [status, setStatus] = useState("Read the phone's clipboard, or write a text and send it.");

  async function read(): Promise<void> {
    const found = (await call(readClipboard, {})).text;
    if (found !== null) setText(found);
    setStatus(found === null ? "The phone's clipboard holds no text." : 'Read from the phone.');
  }

  async function write(): Promise<void> {
    const { verified } = await call(writeClipboard, { text });
    setStatus(verified ? "It is on the phone's clipboard." : 'Sent, but it could not be read back.');
  }

  return (
    <Dialog title="Phone clipboard" className="control-dialog" width={440} onClose={onClose} stack>
      <textarea
        aria-label="Clipboard text"
        rows={6}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <div className="row wrap">
        <Button icon={ArrowDownToLine} run={read}>
          Read from phone
        </Button>
        <Button icon={ArrowUpFromLine} run={write}>
          Send to phone
        </Button>
        <CopyTextButton disabled={text === ''} text={text} what="the text" />
      </div>
      <output className="hint">{status}</output>
      <SharedClipboardSwitch />
    </Dialog>
  );
}
