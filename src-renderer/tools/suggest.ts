/** The palette's entries that act on the phone at once: its apps, its controls, and a typed link. */
import { openDeepLink } from '@shared/commands/apps';
import { controlLabels, controlNames, type ControlName } from '@shared/commands/controls';
import { call } from '../bridge';
import type { PaletteEntry } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';
import { drive } from '../stage/device-actions';
import { actionsOf, installedApps } from './app-actions';
import { changeControl, switchControl, valueSuggestions } from './control-actions';

const keywords: Record<ControlName, string> = {
  'dark-mode': 'theme night light',
  'font-scale': 'text size large',
  size: 'resolution screen',
  density: 'dpi screen',
  animations: 'motion',
  wifi: 'network offline',
  'airplane-mode': 'airplane flight offline network',
  shade: 'notifications',
  location: 'gps mock geo position',
  battery: 'charge low power',
};

function entry(title: string, words: string, run: () => unknown): PaletteEntry {
  return { title, keywords: words, menu: 'Device', run: () => drive(run) };
}

const controlEntries = controlNames.flatMap((control) => {
  const label = controlLabels[control];
  const words = `${keywords[control]} set turn toggle`;
  const values = valueSuggestions[control];
  const setTo = (value: string): PaletteEntry =>
    entry(`${label}: ${value}`, words, () => changeControl(control, value));
  return values
    ? values.map(setTo)
    : [entry(`${label}: switch`, words, () => switchControl(control)), ...['on', 'off'].map(setTo)];
});

/** A control's name with a value that the list lacks, such as "font scale 1.7". */
function typedValue(query: string): PaletteEntry[] {
  const value = /\s(-?\d[-\d.,x× ]*)%?$/.exec(query)?.[1]?.trim();
  if (!value) return [];
  return controlNames.flatMap((control) =>
    valueSuggestions[control]?.includes(value) === false
      ? entry(`${controlLabels[control]}: ${value}`, `${keywords[control]} set`, () =>
          changeControl(control, value),
        )
      : [],
  );
}

/** What needs no answer from the phone. */
export function suggestControls(query: string): PaletteEntry[] {
  if (useWorkspace.getState().device === null) return [];
  const url = /[a-z][a-z\d+.-]*:\/\/\S+/i.exec(query)?.[0];
  const link = url ? [entry(`Open ${url} on the phone`, 'deep link', () => call(openDeepLink, { url }))] : [];
  return [...link, ...controlEntries, ...typedValue(query)];
}

export async function suggestApps(): Promise<PaletteEntry[]> {
  return (await installedApps()).flatMap((app) =>
    Object.values(actionsOf(app)).map(({ title, keywords: words, sends, run }): PaletteEntry => ({
      title,
      keywords: `${words} app ${app.package}`,
      menu: 'App',
      run: () => (sends ? drive(run) : run()),
    })),
  );
}
