import { useRef, type ReactNode } from 'react';
import { NoPhone } from '../shell/NoPhone';
import { useWorkspace } from '../shell/workspace';
import { useWork } from '../ui';
import type { TerminalSession } from './terminal-session';

/** By serial. They outlast the pane, as their shells do. */
const sessions = new Map<string, TerminalSession>();

export function TerminalView(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const place = useRef<HTMLDivElement>(null);
  const show = async (hidden: AbortSignal): Promise<void> => {
    const loaded = await import('./terminal-session');
    if (!device || !place.current || hidden.aborted) return;
    const session = sessions.get(device) ?? new loaded.TerminalSession(device);
    sessions.set(device, session);
    session.showIn(place.current, hidden);
  };
  useWork(show, [device]);
  return device ? <div ref={place} className="tools-terminal" /> : <NoPhone />;
}
