import type { ReactNode } from 'react';

export function Stage({ presented = false }: { presented?: boolean }): ReactNode {
  return <main className={presented ? 'stage' : 'stage card'} aria-label="Stage" />;
}
