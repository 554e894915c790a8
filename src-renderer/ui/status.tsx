import { CircleAlert, CircleCheck, Info, LoaderCircle, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { toErrorInfo, type ErrorInfo } from '@shared/errors';
import { Button } from './buttons';
import { cureInWindow } from './cures';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

const toneIcons = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface Toned {
  tone?: Tone;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', title, children }: Toned & { title?: string }): ReactNode {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {children}
    </span>
  );
}

interface NoticeProps extends Toned {
  /** What can be done about it, by the label of its button. One that is false is left out. */
  choices?: Record<string, (() => unknown) | false | null | undefined>;
  /** Other controls, after those buttons. */
  action?: ReactNode;
}

export function Notice({ tone = 'neutral', choices = {}, action, children }: NoticeProps): ReactNode {
  const Icon = toneIcons[tone];
  const offered = Object.entries(choices).flatMap(([label, run]) => (run ? { label, run } : []));
  return (
    <div className="notice" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon size={14} aria-hidden />
      <div className="grow">{children}</div>
      {(action || offered.length > 0) && (
        <div className="row wrap notice-actions unless-empty">
          {offered.map(({ label, run }) => (
            <Button key={label} small run={run}>
              {label}
            </Button>
          ))}
          {action}
        </div>
      )}
    </div>
  );
}

export function Warnings({
  warnings = [],
  choices,
}: Pick<NoticeProps, 'choices'> & { warnings?: string[] }): ReactNode {
  return warnings.map((warning, index) => (
    <Notice key={index} tone="warning" choices={choices}>
      {warning}
    </Notice>
  ));
}

function isErrorInfo(error: unknown): error is ErrorInfo {
  return typeof error === 'object' && error !== null && 'code' in error && 'message' in error;
}

type ErrorNoticeProps = Pick<NoticeProps, 'choices'> & { error: unknown; children?: ReactNode };

/** The cause and the cure of a thrown error or an `ErrorInfo`, if there is one. Children are other controls. */
export function ErrorNotice({ error, choices, children }: ErrorNoticeProps): ReactNode {
  if (error === null || error === undefined) return null;
  const info = isErrorInfo(error) ? error : toErrorInfo(error);
  const cure = cureInWindow(info);
  return (
    <Notice tone="danger" choices={choices} action={children}>
      {info.message} {cure && <span className="muted">{cure}</span>}
    </Notice>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, actions }: EmptyStateProps): ReactNode {
  return (
    <div className="centred empty-state">
      <Icon size={24} strokeWidth={1.5} aria-hidden />
      <h3>{title}</h3>
      {children && <p>{children}</p>}
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="section" aria-label={title}>
      <header className="row">
        <h3>{title}</h3>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function Spinner({ label = 'Working', size = 14 }: { label?: string; size?: number }): ReactNode {
  return <LoaderCircle className="spinner" size={size} aria-label={label} />;
}

/** What is being done, or how it ended. It takes the rest of its row. */
export function WorkStatus({ stage, ending }: { stage: string | null; ending?: string | null }): ReactNode {
  return (
    <output className="row grow muted">
      {stage && <Spinner />}
      {stage ?? ending}
    </output>
  );
}

/** One line, without what is false or empty. */
export function joinFacts(facts: Array<string | number | false | null | undefined>): string {
  return facts.filter(Boolean).join(' · ');
}
