import { Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, EmptyState } from '../ui';
import { useOtherReadyDevices } from './devices';
import { showDevice } from './workspace';

export function ShowOtherPhones({ small }: { small?: boolean }): ReactNode {
  return useOtherReadyDevices().map(({ serial, name }) => (
    <Button key={serial} small={small} variant="primary" title={serial} onClick={() => showDevice(serial)}>
      Show {name}
    </Button>
  ));
}

/** For a pane that needs a phone, while none is shown. */
export function NoPhone(): ReactNode {
  return useOtherReadyDevices().length > 0 ? (
    <EmptyState icon={Smartphone} title="No phone is chosen" actions={<ShowOtherPhones />} />
  ) : (
    <EmptyState icon={Smartphone} title="No phone is ready">
      Connect one, or start the virtual phone.
    </EmptyState>
  );
}
