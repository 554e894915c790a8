import type { Phones } from '@main/device/phones';
import type { RunStore } from '@main/runs/run-store';
import type { Secrets, Settings } from '@shared/settings/section';
import type { Bus } from '@shared/topics';
import type { Control } from './control/control';
import type { CommandTable } from './table';

/** What the handlers of one host share. */
export interface Services {
  /** The data folder. */
  home: string;
  bus: Bus;
  settings: Settings;
  secrets: Secrets;
  table: CommandTable;
  phones: Phones;
  runs: RunStore;
  control: Control;
  hasWindow(this: void): boolean;
  /** Runs when the host closes, the last registered first, while the phones are still connected. */
  onClose(this: void, cleanUp: () => Promise<void> | void): void;
}
