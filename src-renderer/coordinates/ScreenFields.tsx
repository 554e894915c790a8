import type { ReactNode } from 'react';
import { sizeText } from '@shared/commands/coordinates';
import { plainGeometry } from '@shared/geometry/display';
import { sameSize } from '@shared/geometry/sizes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { usualScreen } from '../stage/store';
import { InputField } from '../ui';

/** What the user typed over the screen on the stage. Empty means: as that screen. */
export interface TypedScreen {
  size: string;
  density: string;
}

const exampleScreen = plainGeometry(usualScreen);

/** Null while what is typed is no size or density. */
export function geometryOf(
  { size, density }: TypedScreen,
  shown: DisplayGeometry | null,
): DisplayGeometry | null {
  const base = shown ?? exampleScreen;
  const input = size.trim() === '' ? base.input : sizeText.safeParse(size).data;
  const dots = density.trim() === '' ? undefined : Number(density);
  if (!input || (dots !== undefined && !(dots >= 1 && dots <= 4000))) return null;
  if (!sameSize(input, base.input)) return plainGeometry(input, dots);
  return dots === undefined ? base : { ...base, density: dots };
}

export const screenAdvice =
  'Give the screen as width x height, such as 1080x2400, and the density as a number, such as 420.';

interface ScreenFieldsProps {
  value: TypedScreen;
  shown: DisplayGeometry | null;
  onChange: (value: TypedScreen) => void;
}

export function ScreenFields({ value, shown, onChange }: ScreenFieldsProps): ReactNode {
  const { width, height } = (shown ?? exampleScreen).input;
  const density = geometryOf({ ...value, density: '' }, shown)?.density;
  return (
    <>
      <InputField
        label="Screen"
        placeholder={`${width}x${height}`}
        value={value.size}
        onText={(text) => onChange({ ...value, size: text })}
      />
      <InputField
        label="Density"
        inputMode="numeric"
        placeholder={String(density ?? 'unknown')}
        value={value.density}
        onText={(text) => onChange({ ...value, density: text })}
      />
    </>
  );
}
