import './control.css';
import { Clipboard, Lock, ScrollText, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { handBack, pauseControl, stopControl, takeOver } from '@shared/commands/control';
import { closeSessions } from '@shared/commands/outside-agents';
import { call } from '../bridge';
import type { Feature } from '../shell/feature';
import { drive } from '../stage/device-actions';
import { ClipboardDialog } from './ClipboardDialog';
import { ConfirmDialog } from './ConfirmDialog';
import { ControlPage } from './ControlPage';
import { LongshotDialog } from './LongshotDialog';
import { OwnerBadge } from './OwnerBadge';
import { TouchLayer } from './TouchLayer';

type Tool = 'longshot' | 'clipboard' | null;

const useOpenTool = create<{ tool: Tool }>(() => ({ tool: null }));
const open = (tool: Tool): void => useOpenTool.setState({ tool });

/** It scrolls the phone. */
function openLongshot(): Promise<void> {
  return drive(() => open('longshot'));
}

function ToolDialogs(): ReactNode {
  const { tool } = useOpenTool();
  if (tool === 'longshot') return <LongshotDialog onClose={() => open(null)} />;
  return tool && <ClipboardDialog onClose={() => open(null)} />;
}

export const feature: Feature = {
  order: 80,
  settings: {
    id: 'control',
    title: 'Control and APIs',
    icon: ShieldCheck,
    Page: ControlPage,
    entries: {
      Mode: 'approvals approve confirm ask guarded automatic safety',
      'More guarded labels': 'words dangerous risky confirm',
      'Pause before a planned tap (ms)': 'preview marker delay',
      'Serve the HTTP API': 'rest server enable',
      Port: 'http api server',
      'Copy token': 'http api bearer',
      'New token': 'http api bearer renew revoke reset',
      Host: 'mcp client',
      'Copy MCP entry': 'config claude desktop cursor',
    },
  },
  Layer: TouchLayer,
  PresentedLayer: TouchLayer,
  Indicators: OwnerBadge,
  Root: [ToolDialogs, ConfirmDialog],
  actions: [
    {
      title: 'Stop whatever is driving',
      menu: 'Device',
      shortcut: 'Mod+.',
      run: () => call(stopControl, {}),
    },
    {
      title: 'Pause before the next step',
      menu: 'Device',
      run: () => call(pauseControl, { paused: true }),
    },
    {
      title: 'Take control from agents',
      menu: 'Device',
      offered: { in: 'phone', label: 'Keep agents out', icon: Lock, group: 4 },
      run: () => call(takeOver, {}),
    },
    { title: 'Hand back or resume', menu: 'Device', run: () => call(handBack, {}) },
    {
      title: 'End the run of an MCP or HTTP session',
      menu: 'Device',
      run: () => call(closeSessions, {}),
    },
    {
      title: 'Long screenshot…',
      menu: 'Device',
      offered: { in: 'phone', icon: ScrollText, group: 1 },
      run: openLongshot,
    },
    {
      title: 'Phone clipboard…',
      menu: 'Device',
      offered: { in: 'phone', icon: Clipboard, group: 1 },
      run: () => open('clipboard'),
    },
  ],
};
