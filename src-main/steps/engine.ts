import type { Phones } from '@main/device/phones';
import type { RunStore } from '@main/runs/run-store';
import type { Audience, CommandSpec } from '@shared/commands/spec';
import type { Secrets, Settings } from '@shared/settings/section';
import type { Bus } from '@shared/topics';
import type { Caller } from './caller';
import type { Control } from './control/control';
import type { Vault } from './vault';

/** The command table, as the layers under it see it. */
export interface Commands {
  specs(audience?: Audience): CommandSpec[];
  callByName(name: string, args: unknown, caller: Caller, audience?: Audience): Promise<unknown>;
}

/** What steps, planners and flows work with. */
export interface Engine {
  /** The data folder. */
  home: string;
  bus: Bus;
  settings: Settings;
  secrets: Secrets;
  vault: Vault;
  table: Commands;
  phones: Phones;
  runs: RunStore;
  control: Control;
  hasWindow(this: void): boolean;
}
