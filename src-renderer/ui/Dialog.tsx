import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './buttons';

interface DialogProps {
  title: string;
  onClose: () => void;
  className?: string;
  /** In CSS pixels. */
  width?: number;
  /** Puts the children one under another. */
  stack?: boolean;
  /** Without the title bar and the padding. */
  bare?: boolean;
  /** A click outside does not close it. */
  holdsWork?: boolean;
  children: ReactNode;
}

function open(dialog: HTMLDialogElement | null): void {
  if (!dialog || dialog.open) return;
  dialog.showModal();
  (dialog.querySelector<HTMLElement>('input:not([type=checkbox]), textarea') ?? dialog).focus();
}

/** A modal dialog, open for as long as it is mounted. */
export function Dialog({
  title,
  onClose,
  className = '',
  width,
  stack,
  bare,
  holdsWork,
  children,
}: DialogProps): ReactNode {
  return (
    <dialog
      ref={open}
      className={`dialog ${className}`}
      style={{ width }}
      aria-label={title}
      closedby={holdsWork ? 'closerequest' : 'any'}
      onClose={(event) => event.target === event.currentTarget && onClose()}
    >
      {bare ? (
        children
      ) : (
        <>
          <header>
            <h2>{title}</h2>
            <IconButton icon={X} label="Close" onClick={onClose} />
          </header>
          <div className="scroll dialog-body">
            {stack ? <div className="stack">{children}</div> : children}
          </div>
        </>
      )}
    </dialog>
  );
}
