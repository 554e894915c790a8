import type { ReactNode } from 'react';

/** Text as it was written. It takes the focus, so that the keyboard can scroll a long one. */
export function Pre({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <pre className={className} tabIndex={0}>
      {children}
    </pre>
  );
}
