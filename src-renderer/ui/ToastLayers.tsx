import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode, type RefObject } from 'react';
import { plainly } from '@shared/runs/audience';
import { IconButton } from './buttons';
import { Notice } from './status';
import { dismiss, type Toast, useToasts } from './toasts';

/** Shown anew for each message, which puts it above any dialog that has opened since. */
function useTopLayer(wanted: () => boolean, messages: unknown): RefObject<HTMLDivElement | null> {
  const layer = useRef<HTMLDivElement>(null);
  useEffect(() => {
    layer.current?.togglePopover(false);
    if (wanted()) layer.current?.togglePopover(true);
  }, [wanted, messages]);
  return layer;
}

const always = (): boolean => true;
const behindDialog = (): boolean => document.querySelector('dialog:modal') !== null;

/** Problems stand in the flow, where they cover nothing. The newest success floats by for a moment. */
export function Toasts({ presented = false }: { presented?: boolean }): ReactNode {
  const { toasts } = useToasts();
  const say = ({ text, plain }: Toast): string => (presented ? (plain ?? plainly(text)) : text);
  const success = toasts.findLast(({ tone }) => tone === 'success');
  const successLayer = useTopLayer(always, success);
  const problemLayer = useTopLayer(behindDialog, toasts);
  return (
    <>
      <div ref={problemLayer} className="toasts unless-empty" popover="manual">
        {toasts
          .filter(({ tone }) => tone !== 'success')
          .map((shown) => (
            <Notice
              key={shown.text}
              tone={shown.tone}
              action={<IconButton small icon={X} label="Dismiss" onClick={() => dismiss(shown)} />}
            >
              {say(shown)}
            </Notice>
          ))}
      </div>
      <div ref={successLayer} className="floating toast-success unless-empty" popover="manual">
        {success && <Notice tone="success">{say(success)}</Notice>}
      </div>
    </>
  );
}
