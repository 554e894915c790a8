import './coordinates.css';
import { Crosshair } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { CoordinatesLayer } from './CoordinatesLayer';
import { MarkingNotice } from './doctor/MarkingNotice';
import { openSelectedNode, TraceNodeButton } from './node-trace';
import { Readout } from './Readout';
import { TouchFollower } from './recent';
import { showView } from './store';

export const feature: Feature = {
  order: 20,
  Layer: CoordinatesLayer,
  Footer: Readout,
  Notices: MarkingNotice,
  Root: TouchFollower,
  NodeActions: TraceNodeButton,
  actions: [
    {
      id: 'coordinates.node',
      title: 'Explain a tap on the selected element',
      keywords: 'trace',
      menu: 'View',
      offered: { in: 'node', label: 'Where would a tap land?', icon: Crosshair },
      run: openSelectedNode,
    },
    {
      id: 'coordinates.trace',
      title: 'Explain the last tap',
      keywords: 'trace coordinates pixels dp convert',
      menu: 'View',
      run: () => showView('trace'),
    },
    {
      id: 'coordinates.workbench',
      title: 'See where a model’s answer lands',
      keywords: 'workbench convert bbox',
      menu: 'View',
      run: () => showView('workbench'),
    },
    {
      id: 'coordinates.doctor',
      title: 'Find out why a tap missed',
      keywords: 'offset doctor shift wrong place',
      menu: 'View',
      run: () => showView('doctor'),
    },
  ],
};
