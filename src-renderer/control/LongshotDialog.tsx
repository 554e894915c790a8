import { ScrollText } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { saveLongshot, type SavedLongshot } from '@shared/commands/longshot';
import { countOf } from '@shared/runs/timeline';
import { call, pickSave } from '../bridge';
import {
  Button,
  Dialog,
  ErrorNotice,
  Notice,
  SelectField,
  Spinner,
  Toggle,
  useImageUrl,
  useTask,
} from '../ui';

const tileOptions = [
  { value: 0, label: 'One picture' },
  ...[2000, 4000, 8000].map((value) => ({ value, label: `Tiles of ${value} pixels` })),
];

function Saved({
  shot: { width, height, screens, files, warnings, preview },
}: {
  shot: SavedLongshot;
}): ReactNode {
  const url = useImageUrl(preview?.bytes);
  return (
    <>
      <Notice tone={warnings.length > 0 ? 'warning' : 'success'}>
        Saved {width}×{height} from {countOf(screens, 'screen')} as <span className="mono">{files[0]}</span>
        {files.length > 1 && ` and ${files.length - 1} more`}. {warnings.join(' ')}
      </Notice>
      <div className="well control-preview">{url && <img src={url} alt="The long screenshot" />}</div>
    </>
  );
}

export function LongshotDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [fromTop, setFromTop] = useState(true);
  const [tileHeight, setTileHeight] = useState(0);
  const { stage, error, result: shot, start, cancel } = useTask<SavedLongshot>();
  async function capture(): Promise<void> {
    const out = await pickSave({ title: 'Save the long screenshot', defaultName: 'longshot.png' });
    if (out)
      start('Starting', (options) =>
        call(saveLongshot, { out, fromTop, tileHeight: tileHeight || undefined }, options),
      );
  }

  return (
    <Dialog title="Long screenshot" className="control-dialog" width={440} onClose={onClose} stack>
      <p className="hint">
        Scrolls the list on the screen to its end, and stitches what it shows into one PNG.
      </p>
      <Toggle label="Start from the top" checked={fromTop} onChange={setFromTop} />
      <SelectField label="Save as" value={tileHeight} options={tileOptions} onChange={setTileHeight} />
      <div className="row">
        {stage ? (
          <>
            <Button onClick={cancel}>Cancel</Button>
            <Spinner />
            <output className="muted">{stage}</output>
          </>
        ) : (
          <Button variant="primary" icon={ScrollText} run={capture}>
            Capture…
          </Button>
        )}
      </div>
      <ErrorNotice error={error} />
      {shot && <Saved shot={shot} />}
    </Dialog>
  );
}
