import { FileText, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { pickOpen } from '../bridge';
import { flowFiles } from '../flows/store';
import { Button, Dialog, Form, InputField } from '../ui';
import { runOnAll } from './store';

export function RunDialog({ serials, onClose }: { serials: string[]; onClose: () => void }): ReactNode {
  const [prompt, setPrompt] = useState('');
  const run = (what: Parameters<typeof runOnAll>[1]): Promise<void> => {
    onClose();
    return runOnAll(serials, what);
  };
  const runFlows = async (): Promise<void> => {
    const what = await pickOpen({ title: 'Run a flow on all phones', filters: flowFiles });
    if (what.length > 0) await run({ what });
  };
  return (
    <Dialog title={`Run on ${serials.length} phones`} onClose={onClose}>
      <Form className="stack" run={() => run({ prompt })}>
        <InputField
          label="Prompt"
          hint="Each phone gets a run of its own, and you get one summary."
          value={prompt}
          placeholder='open Settings, tap "Wi-Fi"'
          onText={setPrompt}
        />
        <div className="row">
          <Button icon={FileText} run={runFlows}>
            Run a flow…
          </Button>
          <span className="grow" />
          <Button type="submit" variant="primary" icon={Play} disabled={prompt.trim() === ''}>
            Run the prompt
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
