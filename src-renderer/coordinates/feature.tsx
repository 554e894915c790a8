import './coordinates.css';
import { Crosshair } from 'lucide-react';
import type { Action, Feature } from '../shell/feature';
import { CoordinatesLayer } from './CoordinatesLayer';
import { MarkingNotice } from './doctor/MarkingNotice';
import { openSelectedNode, TraceNodeButton } from './node-trace';
import { Readout } from './Readout';
import { TouchFollower } from './recent';
import { type CoordinatesView, showView } from './store';

function opens(view: CoordinatesView, title: string, keywords: string): Action {
  return { title, keywords, menu: 'View', run: () => showView(view) };
}

export const feature: Feature = {
  order: 20,
  Layer: CoordinatesLayer,
  Footer: Readout,
  Notices: MarkingNotice,
  Root: TouchFollower,
  NodeActions: TraceNodeButton,
  actions: [
    {
      title: 'Explain a tap on the selected element',
      keywords: 'trace',
      menu: 'View',
      offered: { in: 'node', label: 'Where would a tap land?', icon: Crosshair },
      run: openSelectedNode,
    },
    opens('trace', 'Explain the last tap', 'trace coordinates pixels dp convert'),
    opens('workbench', 'See where a model’s answer lands', 'workbench convert bbox'),
    opens('doctor', 'Find out why a tap missed', 'offset doctor shift wrong place'),
  ],
};
