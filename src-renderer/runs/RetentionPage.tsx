import type { ReactNode } from 'react';
import { revealFile } from '@shared/commands/desktop';
import { pruneRuns, runsUsage } from '@shared/commands/runs';
import { countOf } from '@shared/runs/timeline';
import { runsSettings } from '@shared/settings/runs';
import { call, useSettings } from '../bridge';
import { Button, Section, SelectField, toast } from '../ui';
import { useStored } from './use-stored';

const choices = [256, 1024, 2048, 5120, 20_480, 102_400];

function formatMegabytes(megabytes: number): string {
  return megabytes < 1024
    ? `${Number(megabytes.toFixed(1))} MiB`
    : `${Number((megabytes / 1024).toFixed(1))} GiB`;
}

async function prune(): Promise<void> {
  toast(`Removed ${countOf((await call(pruneRuns, {})).removed, 'run')}.`);
}

export function RetentionPage(): ReactNode {
  const [{ maxMegabytes }, update] = useSettings(runsSettings);
  const { value: usage } = useStored(() => call(runsUsage, {}));
  const sizes = [...new Set([...choices, maxMegabytes])].sort((a, b) => a - b);
  return (
    <Section title="Retention">
      <SelectField
        label="Disk space for runs"
        hint="When a run ends, the oldest go until the rest fit. Pinned runs and the newest one always stay."
        value={maxMegabytes}
        options={sizes.map((value) => ({ value, label: formatMegabytes(value) }))}
        onChange={(value) => update({ maxMegabytes: value })}
      />
      {usage && (
        <div className="row">
          <span className="grow">Runs take {formatMegabytes(usage.usedBytes / 2 ** 20)}.</span>
          <Button disabled={usage.usedBytes <= maxMegabytes * 2 ** 20} run={prune}>
            Remove the oldest now
          </Button>
          <Button disabled={usage.usedBytes === 0} run={() => call(revealFile, { path: usage.folder })}>
            Show the folder
          </Button>
        </div>
      )}
    </Section>
  );
}
