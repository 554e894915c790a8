import './agent.css';
import { Bot } from 'lucide-react';
import { useEffect } from 'react';
import { flushSync } from 'react-dom';
import type { Feature } from '../shell/feature';
import { revealPane, useWorkspace } from '../shell/workspace';
import { AgentPage } from './AgentPage';
import { AgentPane } from './AgentPane';
import { focusPrompt } from './PromptBox';
import { clearFeeds, followRuns } from './store';

function FollowRuns(): null {
  useEffect(followRuns, []);
  return null;
}

function writePrompt(): void {
  if (!useWorkspace.getState().presentation) flushSync(() => revealPane('agent'));
  focusPrompt();
}

export const feature: Feature = {
  order: 70,
  settings: {
    id: 'agent',
    title: 'Agent',
    icon: Bot,
    Page: AgentPage,
    entries: {
      Policy: 'tree first vision only targets',
      'Locate visual targets': 'deep zoom second call grounding',
      Strict: 'policy breach audit',
      Steps: 'max maximum limit budget',
      Seconds: 'max maximum time limit budget timeout',
      Tokens: 'max maximum limit budget cost',
      Background: 'context system prompt instructions',
      'Cache plans': 'replay reuse',
      'Empty the cache': 'clear delete plans',
      Secrets: 'password credentials variables keychain',
      Module: 'your own custom actions plugin script',
      'Choose a module…': 'custom actions',
    },
  },
  UnderTabs: AgentPane,
  Root: FollowRuns,
  actions: [
    {
      title: 'Write a prompt',
      menu: 'View',
      shortcut: 'Mod+L',
      keywords: 'agent ask ai task goal',
      run: writePrompt,
    },
    {
      title: 'New conversation',
      menu: 'View',
      keywords: 'agent clear forget steps',
      run: clearFeeds,
    },
  ],
};
