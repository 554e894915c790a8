import { controlLabels, readControls, setControl, type ControlName } from '@shared/commands/controls';
import { toErrorInfo } from '@shared/errors';
import { call } from '../bridge';
import { toast } from '../ui';
import { askFirst, changePhone } from './store';

/** A control that is not here is a switch. */
export const valueSuggestions: Partial<Record<ControlName, string[]>> = {
  'font-scale': ['0.85', '1', '1.15', '1.3', '1.5', '2'],
  size: ['default', '720x1280', '720x1600', '1080x1920', '1080x2400'],
  density: ['default', '320', '420', '480', '560'],
  location: ['default', '51.5007,-0.1246', '40.6892,-74.0445', '35.6586,139.7454'],
  battery: ['default', '5', '15', '50', '100'],
};

export function changeControl(control: ControlName, value: string, force?: boolean): void {
  changePhone(async () => {
    try {
      const now = await call(setControl, { control, value, force });
      toast(`${controlLabels[control]}: ${now.value}`);
    } catch (thrown) {
      const { code, message } = toErrorInfo(thrown);
      if (code !== 'needs-approval') throw thrown;
      askFirst({ control, value, message });
    }
  });
}

export async function switchControl(control: ControlName): Promise<void> {
  const state = (await call(readControls, {})).find((each) => each.control === control);
  changeControl(control, state?.value === 'off' ? 'on' : 'off');
}
