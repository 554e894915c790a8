import './variants.css';
import { Images } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Feature } from '../shell/feature';
import { useChosenPhones, useTogether } from '../together/store';
import { Button } from '../ui';
import { setOpen, useVariants } from './store';
import { VariantsDialog } from './VariantsDialog';

function Root(): ReactNode {
  return useVariants((state) => state.isOpen) && <VariantsDialog />;
}

function VariantsButton(): ReactNode {
  const serials = useChosenPhones();
  const isRunning = useTogether(({ running }) => running !== null);
  return (
    <Button small icon={Images} disabled={serials.length === 0 || isRunning} onClick={() => setOpen(true)}>
      Variants…
    </Button>
  );
}

export const feature: Feature = {
  order: 66,
  Root,
  SideBySideTools: VariantsButton,
  actions: [
    {
      title: 'Variants of this screen…',
      menu: 'Device',
      keywords: 'contact sheet matrix compare translation localisation rtl layout',
      offered: { in: 'phone', label: 'Variants…', icon: Images, group: 1 },
      run: () => setOpen(true),
    },
  ],
};
