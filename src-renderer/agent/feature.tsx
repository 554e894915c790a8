import './agent.css';
import { Bot } from 'lucide-react';
import { useEffect } from 'react';
import { flushSync } from 'react-dom';
import type { Feature } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';
import { AgentPage } from './AgentPage';
import { AgentPane } from './AgentPane';
import { PresentationCaption } from './PresentationCaption';
import { focusPrompt } from './PromptBox';
import { followRuns } from './store';

function FollowRuns(): null {
  useEffect(followRuns, []);
  return null;
}

function writePrompt(): void {
  flushSync(() => useWorkspace.setState({ presentation: false }));
  focusPrompt();
}

export const feature: Feature = {
  order: 70,
  settings: { id: 'agent', title: 'Agent', icon: Bot, Page: AgentPage },
  Dock: AgentPane,
  Caption: PresentationCaption,
  Root: FollowRuns,
  actions: [
    { id: 'agent.prompt', title: 'Write a prompt', menu: 'View', shortcut: 'Mod+L', run: writePrompt },
  ],
};
