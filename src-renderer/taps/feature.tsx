import './taps.css';
import { Pointer } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { chooseLogToFollow, chooseRecord, dropRecord } from './records';
import { TapsLayer } from './TapsLayer';
import { TapsPane } from './TapsPane';
import { Watcher } from './Watcher';

export const feature: Feature = {
  order: 15,
  tab: {
    id: 'taps',
    title: 'Taps',
    icon: Pointer,
    keywords: 'coordinates watch appium maestro midscene missed wrong place show taps pointer location',
    Pane: TapsPane,
  },
  Layer: TapsLayer,
  Root: Watcher,
  drop: dropRecord,
  actions: [
    {
      title: 'Open another tool’s report or log…',
      menu: 'File',
      keywords: 'appium maestro midscene dump taps',
      run: () => chooseRecord(),
    },
    {
      title: 'Follow another tool’s log…',
      menu: 'File',
      keywords: 'appium maestro midscene watch tail',
      run: () => chooseLogToFollow(),
    },
  ],
};
