import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useWorkspace } from '../shell/workspace';
import { focusPrompt } from './PromptBox';
import { useAgent } from './store';

const literalExamples = [
  'open Settings, tap "Wi-Fi", type "hello" into "Name", scroll to "About", press back, expect "Connected"',
  'open Shop, tap "Continue as guest", tap "Add Alpine Mug", tap "Cart", expect "Alpine Mug"',
  'open Settings, tap "Dark theme", expect "Dark theme" is on',
];

const modelExamples = [
  'Turn on the dark theme',
  'Put an Alpine Mug in the cart of the Shop app',
  'Which Android version is this?',
];

export function Examples({ hasModel }: { hasModel: boolean }): ReactNode {
  const connected = useWorkspace((workspace) => workspace.device !== null);
  const advice = hasModel
    ? 'Say what you want done. For example:'
    : 'Write plain steps, with labels in quotes. For example:';
  return (
    <div className="scroll agent-examples">
      <p className="muted">{connected ? advice : 'Put a phone on the stage, then try one of these:'}</p>
      <ul aria-label="Example prompts">
        {(hasModel ? modelExamples : literalExamples).map((example) => (
          <li key={example}>
            <button
              type="button"
              title={example}
              onClick={() => {
                useAgent.setState({ draft: example });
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
