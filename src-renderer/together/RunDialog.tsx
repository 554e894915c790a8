import { FileText, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { pickOpen } from '../bridge';
import { attempt, Button, Dialog, Field } from '../ui';
import { runOnAll } from './store';

export function RunDialog({ serials, onClose }: { serials: string[]; onClose: () => void }): ReactNode {
  const [prompt, setPrompt] = useState('');
  const runFlows = async (): Promise<void> => {
    const filters = [{ name: 'Flow', extensions: ['yaml', 'yml', 'json'] }];
    const what = await pickOpen({ title: 'Run a flow on all phones', filters });
    if (what.length === 0) return;
    onClose();
    await runOnAll(serials, { what });
  };
  return (
    <Dialog title={`Run on ${serials.length} phones`} className="together-run" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          onClose();
          attempt(() => runOnAll(serials, { prompt }));
        }}
      >
        <Field label="Prompt" hint="Each phone gets a run of its own, and you get one summary.">
          <input
            value={prompt}
            placeholder='open Settings, tap "Wi-Fi"'
            onChange={({ target }) => setPrompt(target.value)}
          />
        </Field>
        <div className="row">
          <Button icon={FileText} onClick={() => attempt(runFlows)}>
            Run a flow…
          </Button>
          <span className="grow" />
          <Button type="submit" variant="primary" icon={Play} disabled={prompt.trim() === ''}>
            Run the prompt
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
