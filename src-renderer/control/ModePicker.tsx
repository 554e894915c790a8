import type { ReactNode } from 'react';
import { controlSettings } from '@shared/settings/control';
import { useSettings } from '../bridge';
import { Select } from '../ui';

export const modes = [
  { value: 'approve', label: 'Approve each step', hint: 'Every step that touches the phone waits for you.' },
  { value: 'guarded', label: 'Guarded', hint: 'Asks before delete, pay, uninstall, reset and raw shell.' },
  { value: 'automatic', label: 'Automatic', hint: 'Asks only before raw shell.' },
] as const;

export function ModePicker(): ReactNode {
  const [{ mode }, update] = useSettings(controlSettings);
  return (
    <Select
      label="Approval mode"
      title={modes.find(({ value }) => value === mode)?.hint}
      value={mode}
      options={modes}
      onChange={(next) => update({ mode: next })}
    />
  );
}
