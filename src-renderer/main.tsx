import './no-eval';
import './ui/theme.css';
import './ui/controls.css';
import { createRoot } from 'react-dom/client';
import type { Feature } from './shell/feature';
import { Workbench } from './app/Workbench';

const features = Object.values(
  import.meta.glob<Feature>('./*/feature.tsx', { eager: true, import: 'feature' }),
);
const root = document.getElementById('root');
if (root) createRoot(root).render(<Workbench features={features} />);
