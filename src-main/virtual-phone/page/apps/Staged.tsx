import { Star } from 'lucide-react';
import type { CSSProperties, ReactElement } from 'react';
import { STAGED } from '../../apps';
import { componentOf, type StagedEffect, type StagedElement, type StagedScreen } from '../../staging';
import { focusField } from '../editing';
import {
  appLanguage,
  commit,
  component,
  device,
  openStaged,
  scale,
  state,
  toast,
  toggle,
  top,
} from '../store';
import { system } from '../system';
import { Field, namesOn, View, type ViewProps } from '../views';
import { WebView } from '../web-view';

/** Each element with its key in the app's state: its id, or else its place. */
function keyed(elements: StagedElement[] = [], parent = ''): [key: string, element: StagedElement][] {
  return elements.map((element, index) => [element.id ?? `${parent}#${index}`, element]);
}

function descendants(elements?: StagedElement[], parent?: string): ReturnType<typeof keyed> {
  return keyed(elements, parent).flatMap(([key, each]) => [[key, each], ...descendants(each.children, key)]);
}

const isField = (element: StagedElement): boolean =>
  element.editable ??
  (element.password ||
    Boolean(element.format ?? element.maxLength) ||
    Boolean(element.class?.endsWith('EditText')));

function describe(screen: StagedScreen): void {
  const known = state.described.findIndex(({ name }) => name === screen.name);
  if (known < 0 || (!screen.name && !state.described.some((each) => isSameActivity(each, screen))))
    state.described.push(screen);
  else if (screen.name) state.described[known] = screen;
  const { package: packageName, activity } = componentOf(screen);
  void system().staged(packageName, activity);
  fill(screen);
}

function fill(screen: StagedScreen): void {
  for (const [key, element] of descendants(screen.elements)) {
    if (isField(element) && element.text) state.fields[key] ??= element.text;
    if (element.checkable) state.toggles[key] ??= element.checked ?? false;
  }
}

/** Puts the fields and toggles of a staged app back to what the test described. */
export function clearStaged(packageName: string): void {
  for (const screen of state.described.filter((each) => componentOf(each).package === packageName)) {
    for (const [key] of descendants(screen.elements)) {
      delete state.fields[key];
      delete state.toggles[key];
    }
    fill(screen);
  }
}

function isSameActivity(a: StagedScreen, b: StagedScreen): boolean {
  return JSON.stringify(componentOf(a)) === JSON.stringify(componentOf(b));
}

export function stage(screens: StagedScreen[]): void {
  for (const screen of screens) describe(screen);
  present(screens.slice(0, 1));
}

function present(screens: StagedScreen[]): void {
  openStaged(screens);
  const [key] = descendants(screens.at(-1)?.elements).find(([, { focused }]) => focused) ?? [];
  if (key) focusField(key);
}

function act({ afterMs, ...effect }: StagedEffect, packageName: string): void {
  if (afterMs) {
    const { generation } = state;
    return void setTimeout(() => {
      if (generation === state.generation) act(effect, packageName);
      commit();
    }, afterMs);
  }
  const { show } = effect;
  const next = typeof show === 'string' ? state.described.find(({ name }) => name === show) : show;
  if (next) {
    const screen = { package: packageName, ...next };
    if (next === show) describe(screen);
    present([...state.staged, screen]);
  } else if (show) toast(`No staged screen is named ${JSON.stringify(show)}`);
  if (effect.toast) toast(effect.toast);
  if (effect.crash) void system().crash(packageName);
}

function classOf(element: StagedElement): string {
  if (element.class) return element.class;
  if (isField(element)) return 'EditText';
  if (element.stars) return 'RatingBar';
  if (element.checkable) return 'CheckBox';
  if (element.scrollable) return 'ScrollView';
  if (element.children) return 'LinearLayout';
  if (element.text === undefined) return element.onClick || element.clickable ? 'ImageButton' : 'ImageView';
  return element.onClick || element.clickable ? 'Button' : 'TextView';
}

function styleOf({ bounds, height, colour, row, only, fixedText }: StagedElement): CSSProperties {
  const [left = 0, upper = 0, right = 0, bottom = 0] = bounds?.map((pixels) => pixels / scale()) ?? [];
  return {
    ...(height !== undefined && { height, minHeight: 0, flex: 'none' }),
    ...(bounds && {
      position: 'fixed',
      left,
      top: upper,
      width: right - left,
      height: bottom - upper,
      minHeight: 0,
    }),
    ...(fixedText && { fontSize: 16 }),
    ...(row && { flexDirection: 'row' }),
    ...(only === 'tree' && { opacity: 0 }),
    background: colour,
  };
}

function inConfiguration(element: StagedElement): StagedElement | null {
  const qualifiers = [
    state.toggles.dark_theme && 'dark',
    device.width > device.height && 'landscape',
    appLanguage(),
  ];
  const [, other] = Object.entries(element.under ?? {}).find(([name]) => qualifiers.includes(name)) ?? [];
  return other === null ? null : { ...element, ...other };
}

function draw([key, described]: [string, StagedElement], index: number): ReactElement | null {
  const element = inConfiguration(described);
  if (!element) return null;
  const { id, text, desc, hint, enabled = true, selected, checkable, scrollable, stars, onClick } = element;
  const type = classOf(element);
  const common: ViewProps = { type, id, desc, style: styleOf(element), unlisted: element.only === 'picture' };
  const children = keyed(element.children, key).map(draw);
  if (element.url) {
    return (
      <WebView key={`${key} ${element.url}`} {...common} url={element.url} hidden={element.hidden}>
        {children}
      </WebView>
    );
  }
  if (isField(element)) {
    return (
      <Field
        key={`${key} ${index}`}
        {...common}
        name={key}
        hint={hint ?? ''}
        password={element.password}
        format={element.format}
        maxLength={element.maxLength}
        habit={element.habit}
        onFull={() => act(element.onFull ?? {}, component().package)}
        flags={{ enabled }}
      >
        {children}
      </Field>
    );
  }
  const reacts = Boolean(onClick || checkable || stars || (element.clickable ?? type.endsWith('Button')));
  const click = (view: Element): void => {
    if (checkable) toggle(key);
    const { left, width } = view.getBoundingClientRect();
    if (stars) state.fields[key] = String(Math.floor(((state.finger.x - left) / width) * stars) + 1);
    if (onClick) act(onClick, component().package);
  };
  const rating = Number(state.fields[key] ?? 0);
  const looks = { element: true, spinner: type.endsWith('ProgressBar'), list: scrollable, reacts, stars };
  return (
    <View
      // A finger that came down on one element does not click the one that takes its place.
      key={`${key} ${text} ${index}`}
      {...common}
      text={stars ? rating.toFixed(1) : text}
      className={namesOn(looks)}
      onClick={reacts ? click : undefined}
      flags={{
        enabled,
        selected,
        checkable,
        scrollable: Boolean(scrollable),
        unmarked: scrollable === 'unmarked',
        checked: checkable && state.toggles[key],
        clickable: element.clickable ?? reacts,
      }}
    >
      {stars
        ? Array.from({ length: stars }, (_, star) => (
            <Star key={star} fill={star < rating ? 'currentColor' : 'none'} />
          ))
        : (text ?? (!element.children && desc ? '◆' : ''))}
      {children}
    </View>
  );
}

export function StagedPopUp(): ReactElement | null {
  const popUp = top() === STAGED && state.staged.at(-1)?.popUp;
  if (!popUp) return null;
  const style = { ...styleOf({ bounds: popUp.bounds }), background: 'var(--tonal)' };
  const flags = { clickable: false, focusable: false };
  return (
    <View
      type="FrameLayout"
      className={popUp.focusable ? 'popup focusable' : 'popup'}
      style={style}
      onClick={() => {}}
      flags={flags}
    >
      {keyed(popUp.elements, 'popup').map(draw)}
    </View>
  );
}

export function Staged(): ReactElement {
  return (
    <div key={state.staged.length} className="staged">
      {keyed(state.staged.at(-1)?.elements).map(draw)}
    </div>
  );
}
