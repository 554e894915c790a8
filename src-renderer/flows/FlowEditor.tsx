import { Check, ChevronRight, CircleAlert, Minus, X, type LucideIcon } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { maxFlowBytes, type FlowStepReport } from '@shared/commands/flows';
import { attempt } from '../ui';
import { edit, saveFlow } from './store';

export type LineMark = FlowStepReport['status'] | 'current' | 'problem';

const icons: Record<LineMark, LucideIcon> = {
  done: Check,
  failed: X,
  skipped: Minus,
  stopped: Minus,
  current: ChevronRight,
  problem: CircleAlert,
};

interface FlowEditorProps {
  text: string;
  marks: Map<number, LineMark>;
  readOnly: boolean;
  /** The line to keep in sight. */
  follow: number | undefined;
}

function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const { value, selectionStart, readOnly } = event.currentTarget;
  if (event.key === 's' && (event.ctrlKey || event.metaKey)) attempt(saveFlow);
  else if (event.key === 'Enter' && !event.nativeEvent.isComposing && !readOnly) {
    const line = value.slice(0, selectionStart).split('\n').at(-1) ?? '';
    // Unlike a change of the value, this stays in the undo history.
    document.execCommand('insertText', false, `\n${/^ */.exec(line)?.[0] ?? ''}`);
  } else return;
  event.preventDefault();
}

/** A text area as large as its text, over the line numbers and the marks, so that all scroll as one. */
export function FlowEditor({ text, marks, readOnly, follow }: FlowEditorProps): ReactNode {
  const lines = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (follow) lines.current?.children[follow - 1]?.scrollIntoView({ block: 'nearest', inline: 'start' });
  }, [follow]);
  return (
    <div className="scroll flows-editor mono">
      <div ref={lines} className="flows-lines" aria-hidden>
        {text.split('\n').map((_, index) => {
          const mark = marks.get(index + 1);
          const Icon = mark && icons[mark];
          return (
            <div key={index} data-mark={mark}>
              <span>{index + 1}</span>
              {Icon && <Icon size={12} strokeWidth={2.5} />}
            </div>
          );
        })}
      </div>
      <textarea
        aria-label="Flow"
        wrap="off"
        spellCheck={false}
        maxLength={maxFlowBytes}
        readOnly={readOnly}
        value={text}
        onChange={({ target }) => edit(target.value)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
