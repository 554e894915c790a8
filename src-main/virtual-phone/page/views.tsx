/** Android's widgets. Each `View` is one node of the UI tree; plain elements are only layout. */
import { ArrowLeft, type LucideIcon } from 'lucide-react';
import type { CSSProperties, HTMLAttributes, ReactElement, ReactNode } from 'react';
import { focusField } from './editing';
import { finish, state, toggle } from './store';

export interface ViewProps {
  /** A class of `android.widget`, or a full name. */
  type?: string;
  id?: string;
  text?: string;
  desc?: string;
  hint?: string;
  className?: string;
  flags?: Record<string, boolean | undefined>;
  hue?: number;
  style?: CSSProperties;
  /** Drawn, and left out of the tree. */
  unlisted?: boolean;
  /** The key of a field's text, where that is not its id. */
  name?: string;
  format?: string;
  maxLength?: number;
  habit?: string;
  onClick?: (view: Element) => void;
  onLongClick?: () => void;
  onSubmit?: () => void;
  onFull?: () => void;
  children?: ReactNode;
}

/** The names that are switched on, with spaces between. */
export const namesOn = (switches: Record<string, unknown>): string =>
  Object.keys(switches)
    .filter((name) => switches[name])
    .join(' ');

export function View(props: ViewProps): ReactElement {
  const { type = 'LinearLayout', onClick, onLongClick, onSubmit, hue } = props;
  const flags = {
    enabled: true,
    touchable: onClick,
    clickable: onClick,
    focusable: onClick,
    'long-clickable': onLongClick,
  };
  const only =
    (handler?: (view: Element) => void) => (event: { currentTarget: Element; stopPropagation(): void }) => {
      event.stopPropagation();
      handler?.(event.currentTarget);
    };
  const behaviour: HTMLAttributes<HTMLDivElement> = {
    onClick: only(onClick),
    onContextMenu: only(onLongClick),
    onSubmit: only(onSubmit),
    onInput: only(props.onFull),
    style: hue === undefined ? props.style : ({ '--hue': hue } as object),
  };
  return (
    <div
      className={props.className}
      data-class={type.includes('.') ? type : `android.widget.${type}`}
      data-id={props.id}
      data-name={props.name}
      data-format={props.format}
      data-max-length={props.maxLength}
      data-habit={props.habit}
      data-unlisted={props.unlisted || undefined}
      data-text={props.text}
      data-desc={props.desc}
      data-hint={props.hint}
      data-flags={namesOn({ ...flags, ...props.flags })}
      {...behaviour}
    >
      {props.children ?? props.text}
    </div>
  );
}

export function Text({ children, ...rest }: ViewProps & { children: string }): ReactElement {
  return <View type="TextView" text={children} {...rest} className={`text ${rest.className ?? ''}`} />;
}

export function Button({ children, ...rest }: ViewProps & { children: string }): ReactElement {
  return <View type="Button" text={children} {...rest} className={`button ${rest.className ?? ''}`} />;
}

export function Icon({ of: Glyph, ...rest }: ViewProps & { of: LucideIcon }): ReactElement {
  return (
    <View
      type={rest.onClick ? 'ImageButton' : 'ImageView'}
      {...rest}
      className={`icon ${rest.className ?? ''}`}
    >
      <Glyph />
    </View>
  );
}

export function List({ id, children }: { id: string; children: ReactNode }): ReactElement {
  return (
    <View
      type="androidx.recyclerview.widget.RecyclerView"
      id={id}
      className="list"
      flags={{ scrollable: true }}
    >
      {children}
    </View>
  );
}

export function Toolbar({ title, up, children }: ViewProps & { title: string; up?: boolean }): ReactElement {
  return (
    <View type="android.view.ViewGroup" id="toolbar" className={up ? 'toolbar' : 'toolbar large'}>
      {up && <Icon of={ArrowLeft} desc="Navigate up" onClick={finish} />}
      <Text id="toolbar_title">{title}</Text>
      {children}
    </View>
  );
}

interface RowProps extends ViewProps {
  title: string;
  summary?: string;
  icon?: LucideIcon;
}

/** As on a real phone, the row is what is clickable and its label is a child. */
export function Row({ title, summary, icon, children, ...rest }: RowProps): ReactElement {
  return (
    <View {...rest} className={`row ${rest.className ?? ''}`}>
      {icon && <Icon of={icon} className="tile" />}
      <View type="RelativeLayout" className="grow">
        <Text id="android:id/title">{title}</Text>
        {summary && (
          <Text id="android:id/summary" className="muted">
            {summary}
          </Text>
        )}
      </View>
      {children}
    </View>
  );
}

export function SwitchRow(props: RowProps & { id: string }): ReactElement {
  const checked = state.toggles[props.id];
  return (
    <Row {...props} onClick={() => toggle(props.id)}>
      <View type="Switch" id={`${props.id}_switch`} className="switch" flags={{ checkable: true, checked }} />
    </Row>
  );
}

interface FieldProps extends ViewProps {
  hint: string;
  password?: boolean;
}

export function Field({ hint, password, className = '', children, ...rest }: FieldProps): ReactElement {
  const name = rest.name ?? rest.id ?? '';
  const shown = Array.from(state.fields[name] ?? '', (character) => (password ? '•' : character));
  const focused = state.focused === name;
  const [start, end] = focused ? state.selection : [shown.length, shown.length];
  return (
    <View
      type="EditText"
      desc={hint}
      {...rest}
      name={name}
      // An empty field reports its hint as its text, as Android's own does.
      text={shown.join('') || (rest.habit === 'flutter' ? '' : hint)}
      hint={hint}
      className={`field ${className} ${shown.length > 0 || focused ? 'filled' : ''}`}
      flags={{ focused, password, 'long-clickable': true, ...rest.flags }}
      onClick={() => focusField(name)}
      onLongClick={() => focusField(name)}
    >
      {children}
      <span>
        {shown.slice(0, start).join('')}
        {focused && <mark>{shown.slice(start, end).join('')}</mark>}
        {shown.slice(end).join('')}
      </span>
    </View>
  );
}
