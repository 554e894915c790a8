import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { listInstalledApps } from '@shared/commands/apps';
import { call } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { useAnswer } from '../ui';
import { focusPrompt } from './PromptBox';
import { setDraft } from './store';

const settings = 'com.android.settings';
const shop = 'com.example.shop';
const notes = 'com.example.notes';

/** Plain steps cannot choose, so each begins by restarting an app that always opens on the same screen. */
const literalExamples = [
  {
    app: settings,
    prompt:
      'stop Settings, open Settings, scroll to "About phone", tap "About phone", expect "Android version"',
  },
  {
    app: notes,
    prompt: 'stop Notes, open Notes, type "Groceries" into "Title", tap "Save", expect "Note saved"',
  },
];

const modelExamples = [
  { app: settings, prompt: 'Turn on the dark theme' },
  { app: settings, prompt: 'Which Android version is this?' },
  { app: shop, prompt: 'In the Shop app, put the cheapest lamp in the cart' },
];

/** A phone that cannot list its apps gets no examples, and its own row in the device list says why. */
function usePackages(device: string | null): string[] {
  const { value } = useAnswer(device, (signal) =>
    device === null ? null : call(listInstalledApps, {}, { device, signal }),
  );
  return value?.apps.map((app) => app.package) ?? [];
}

export function Examples({ hasModel }: { hasModel: boolean }): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const packages = usePackages(device);
  const examples = (hasModel ? modelExamples : literalExamples).filter(({ app }) => packages.includes(app));
  const advice = hasModel ? 'Say what you want done.' : 'Write plain steps, with labels in quotes.';
  return (
    <div className="scroll agent-examples">
      <p className="muted">
        {device === null ? 'Choose a phone first.' : advice} {examples.length > 0 && 'For example:'}
      </p>
      <ul aria-label="Example prompts">
        {examples.map(({ prompt: example }) => (
          <li key={example}>
            <button
              type="button"
              className="row wide-button"
              title={example}
              onClick={() => {
                setDraft(example);
                focusPrompt();
              }}
            >
              <CornerDownRight size={12} aria-hidden />
              <span className="truncate">{example}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
