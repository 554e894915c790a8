import { TapscopeError } from '@shared/errors';
import type { Rotation } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import type { Conditions } from '@shared/variants/conditions';
import type { Phone } from '../phone';
import { setLanguage } from './app-settings';
import { asker, changeControl, type ControlTarget } from './device-controls';

/** `seen` is the screen as it was before. */
export async function applyConditions(
  phone: Phone,
  target: ControlTarget,
  { dark, font, display, size, landscape, language }: Conditions,
  { geometry, foreground }: Observation,
): Promise<void> {
  if (language) {
    if (!foreground)
      throw new TapscopeError('no-app', 'No app is in front, so none can be given a language.');
    await setLanguage(target, foreground.package, language);
  }
  if (dark !== undefined) await changeControl(target, 'dark-mode', String(dark), false);
  if (font) await changeControl(target, 'font-scale', String(font), false);
  if (size) await changeControl(target, 'size', size, false);
  if (display) {
    const density = geometry.density ?? Number(await asker(target)(['wm', 'density'], /(\d+)\s*$/));
    await changeControl(target, 'density', String(Math.round(density * display)), false);
  }
  if (landscape !== undefined && landscape !== geometry.input.width > geometry.input.height) {
    target.signal.throwIfAborted();
    await phone.device.turn(((geometry.rotation + 1) % 2) as Rotation, phone.displayId, target.changes);
  }
}
