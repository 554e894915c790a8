import type { ReactNode } from 'react';
import { clamp } from '@shared/geometry/bounds';
import { Button } from '../ui';
import { ExactWords } from './ExactWords';
import { answer, useRequests } from './use-control';

const gap = 8;

/** Opens under the button that asked, or in the middle when the command came from elsewhere. */
function openAtFocus(dialog: HTMLDialogElement | null): void {
  if (!dialog || dialog.open) return;
  const asker = document.activeElement?.closest('button')?.getBoundingClientRect();
  dialog.showModal();
  if (!asker) return;
  const { offsetWidth: width, offsetHeight: height } = dialog;
  const fitsBelow = asker.bottom + height + 2 * gap < innerHeight;
  Object.assign(dialog.style, {
    margin: 0,
    left: `${clamp(asker.right - width, gap, innerWidth - width - gap)}px`,
    top: `${fitsBelow ? asker.bottom + gap : Math.max(gap, asker.top - height - gap)}px`,
  });
}

/** A person's own guarded command, as a plain question. Closing it answers no. */
export function ConfirmDialog(): ReactNode {
  const [request] = useRequests().own;
  if (!request) return null;
  const { id, text, reason } = request;
  return (
    <dialog
      key={id}
      ref={openAtFocus}
      className="dialog control-confirm"
      aria-label="Confirm"
      closedby="any"
      onClose={() => answer(request, 'skip')}
    >
      <div className="stack">
        <strong>{text}?</strong>
        {reason && <p className="muted">It needs your word, because {reason}</p>}
        <ExactWords request={request} />
        <div className="row">
          <span className="grow" />
          <Button onClick={() => answer(request, 'skip')}>Cancel</Button>
          <Button variant="danger" onClick={() => answer(request, 'approve')}>
            Approve
          </Button>
        </div>
      </div>
    </dialog>
  );
}
