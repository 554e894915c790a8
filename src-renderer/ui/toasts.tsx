import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode, type RefObject } from 'react';
import { create } from 'zustand';
import { copyText } from '@shared/commands/desktop';
import { toErrorInfo } from '@shared/errors';
import { plainly, troubleOf } from '@shared/runs/audience';
import { call } from '../bridge';
import { IconButton } from './buttons';
import { errorInWindow } from './cures';
import { Notice, type Tone } from './status';

interface Toast {
  text: string;
  tone: Tone;
  /** What stands for it before a room. */
  plain?: string | null;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== gone) }));
}

export function toast(text: string, tone: Tone = 'success', plain?: Toast['plain']): void {
  const added = { text, tone, plain };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.text !== text).slice(-3), added],
  }));
  setTimeout(() => dismiss(added), tone === 'success' ? 2500 : 12_000);
}

/** Does some work for a click. If it fails, the cause and the cure are shown. */
export function attempt(work: () => unknown): void {
  new Promise((resolve) => resolve(work())).catch((error: unknown) => {
    const info = toErrorInfo(error);
    if (info.code !== 'stopped') toast(errorInWindow(error), 'danger', troubleOf(info));
  });
}

export function copy(text: string, what = text): void {
  attempt(async () => {
    await call(copyText, { text });
    toast(`Copied ${what.length > 80 ? 'to the clipboard' : what}`);
  });
}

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
      <div ref={problemLayer} className="toasts" popover="manual">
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
      <div ref={successLayer} className="floating toast-success" popover="manual">
        {success && <Notice tone="success">{say(success)}</Notice>}
      </div>
    </>
  );
}
