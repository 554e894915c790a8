/** A sign-in form over a list, as each toolkit reports it. None has an id. The shapes are those of captured trees. */
import type { StagedElement, StagedScreen } from './virtual-phone';

const view = (more: StagedElement, ...children: StagedElement[]): StagedElement => ({
  class: 'android.view.View',
  children,
  ...more,
});
const group = (more: StagedElement, ...children: StagedElement[]) =>
  view({ class: 'android.view.ViewGroup', ...more }, ...children);
const cities = Array.from({ length: 24 }, (_, index) => `City ${index + 1}`);
const toasts = (toast: string): StagedElement => ({ onClick: { toast } });
const list = (className: string, rows: StagedElement[]) =>
  view({ class: className, scrollable: true, bounds: [0, 1000, 1080, 2200] }, ...rows);

/** A label is a child of its field or of the bare view that takes the click, beside an empty node with the role. */
const composeButton = (text: string) =>
  view(toasts(text), { text }, { class: 'Button', clickable: false, height: 1 });
const compose = [
  view(
    { class: 'androidx.compose.ui.platform.ComposeView' },
    { editable: true, children: [{ text: 'Email', height: 16 }] },
    { password: true, children: [{ text: 'Password', height: 16 }] },
    composeButton('Sign in'),
  ),
  list('android.view.View', cities.map(composeButton)),
];

/** Labels are descriptions, the lines of a row are merged, and a field's label is only in its hint. */
const flutter = [
  view(
    {},
    { editable: true, hint: 'Email', habit: 'flutter' },
    { password: true, hint: 'Password', habit: 'flutter' },
    { class: 'Button', desc: 'Sign in', ...toasts('Sign in') },
  ),
  list(
    'ScrollView',
    cities.map((city) => view({ desc: `${city}\nOpen today`, ...toasts(city) })),
  ),
];

/** A touchable repeats its child's text as its description, and a field capitalises unless it is told not to. */
const touchable = (text: string) => group({ desc: text, ...toasts(text) }, { text });
const reactNative = [
  group(
    {},
    { editable: true, hint: 'Email', habit: 'capitalises' },
    { password: true, hint: 'Password' },
    touchable('Sign in'),
  ),
  list('ScrollView', [group({}, ...cities.map(touchable))]),
];

export const toolkitScreens: Record<string, StagedScreen> = {
  Compose: { elements: compose },
  Flutter: { elements: flutter },
  'React Native': { elements: reactNative },
};
