import './variants.css';
import { Images } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Feature } from '../shell/feature';
import { setOpen, useVariants } from './store';
import { VariantsDialog } from './VariantsDialog';

function Root(): ReactNode {
  return useVariants((state) => state.isOpen) && <VariantsDialog />;
}

export const feature: Feature = {
  order: 66,
  Root,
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
