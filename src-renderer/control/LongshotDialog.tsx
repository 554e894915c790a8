import { ScrollText } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { saveLongshot, type SavedLongshot } from '@shared/commands/longshot';
import { toErrorInfo, type ErrorInfo } from '@shared/errors';
import { call, pickSave } from '../bridge';
import { Button, Dialog, ErrorNotice, Field, Notice, Select, Spinner, Toggle, useImageUrl } from '../ui';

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
        Saved {width}×{height} from {screens} {screens === 1 ? 'screen' : 'screens'} as{' '}
        <span className="mono">{files[0]}</span>
        {files.length > 1 && ` and ${files.length - 1} more`}. {warnings.join(' ')}
      </Notice>
      <div className="control-preview">{url && <img src={url} alt="The long screenshot" />}</div>
    </>
  );
}

export function LongshotDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [fromTop, setFromTop] = useState(true);
  const [tileHeight, setTileHeight] = useState(0);
  const [work, setWork] = useState<{ stop: AbortController; progress: string } | null>(null);
  const [outcome, setOutcome] = useState<{ shot?: SavedLongshot; error?: ErrorInfo }>({});

  async function capture(): Promise<void> {
    const stop = new AbortController();
    try {
      const out = await pickSave({ title: 'Save the long screenshot', defaultName: 'longshot.png' });
      if (!out) return;
      setOutcome({});
      setWork({ stop, progress: 'Starting' });
      const options = {
        signal: stop.signal,
        onProgress: (progress: string): void => setWork({ stop, progress }),
      };
      setOutcome({
        shot: await call(saveLongshot, { out, fromTop, tileHeight: tileHeight || undefined }, options),
      });
    } catch (error) {
      if (!stop.signal.aborted) setOutcome({ error: toErrorInfo(error) });
    } finally {
      setWork(null);
    }
  }

  const close = (): void => {
    work?.stop.abort();
    onClose();
  };

  return (
    <Dialog title="Long screenshot" className="control-dialog" onClose={close}>
      <div className="stack">
        <p className="hint">
          Scrolls the list on the screen to its end, and stitches what it shows into one PNG.
        </p>
        <Toggle label="Start from the top" checked={fromTop} onChange={setFromTop} />
        <Field label="Save as">
          <Select label="Save as" value={tileHeight} options={tileOptions} onChange={setTileHeight} />
        </Field>
        <div className="row">
          {work ? (
            <>
              <Button onClick={() => work.stop.abort()}>Cancel</Button>
              <Spinner />
              <output className="muted">{work.progress}</output>
            </>
          ) : (
            <Button variant="primary" icon={ScrollText} onClick={() => void capture()}>
              Capture…
            </Button>
          )}
        </div>
        {outcome.error && <ErrorNotice error={outcome.error} />}
        {outcome.shot && <Saved shot={outcome.shot} />}
      </div>
    </Dialog>
  );
}
