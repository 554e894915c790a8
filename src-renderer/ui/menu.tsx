import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import { Fragment, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import { create } from 'zustand';
import { clamp } from '@shared/geometry/bounds';
import { IconButton } from './buttons';
import { attempt } from './toasts';

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  keys?: string;
  checked?: boolean;
  disabled?: boolean;
  run(this: void): unknown;
}

/** A line is drawn between groups. What is false or empty is left out. */
type Groups = Array<Array<MenuItem | false | null | undefined | ''>>;

interface OpenMenu {
  label: string;
  groups: MenuItem[][];
  x: number;
  y: number;
  opener: Element | null;
}

const useOpenMenu = create<{ menu: OpenMenu | null }>(() => ({ menu: null }));
const edge = 6;

/** Opens at the pointer for a right click, and under the button for any other. */
export function openMenu(event: MouseEvent, label: string, given: Groups): void {
  event.preventDefault();
  const { left, bottom } = event.currentTarget.getBoundingClientRect();
  const [x, y] = event.type === 'contextmenu' ? [event.clientX, event.clientY] : [left, bottom + 4];
  const groups = given
    .map((group) => group.flatMap((item) => item || []))
    .filter((group) => group.length > 0);
  useOpenMenu.setState({ menu: { label, groups, x, y, opener: document.activeElement } });
}

interface MoreButtonProps {
  /** As in "More for the log". */
  of: string;
  menu: string;
  small?: boolean;
  groups: () => Groups;
}

export function MoreButton({ of, menu, small, groups }: MoreButtonProps): ReactNode {
  const open = (event: MouseEvent): void => openMenu(event, menu, groups());
  return (
    <IconButton small={small} icon={Ellipsis} label={`More for ${of}`} aria-haspopup="menu" onClick={open} />
  );
}

function close(): void {
  const opener = useOpenMenu.getState().menu?.opener;
  useOpenMenu.setState({ menu: null });
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

/** Manual, since an automatic popover would close when the right button that opened it is released. */
function show(element: HTMLElement | null): (() => void) | undefined {
  if (!element) return undefined;
  const { x = 0, y = 0 } = useOpenMenu.getState().menu ?? {};
  element.showPopover();
  element.style.left = `${clamp(x, edge, innerWidth - element.offsetWidth - edge)}px`;
  element.style.top = `${clamp(y, edge, innerHeight - element.offsetHeight - edge)}px`;
  element.querySelector<HTMLElement>('button:enabled')?.focus();
  const closed = new AbortController();
  // The click that closes the menu must not also tap the phone under it.
  const closeOutside = (event: PointerEvent): void => {
    if (element.contains(event.target as Node)) return;
    event.stopPropagation();
    close();
  };
  window.addEventListener('pointerdown', closeOutside, { capture: true, signal: closed.signal });
  window.addEventListener('resize', close, closed);
  return () => closed.abort();
}

function onKeyDown(event: KeyboardEvent): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')];
  const at = items.indexOf(document.activeElement as HTMLElement);
  const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (to !== undefined) items.at(to)?.focus();
  else if (event.key === 'Escape' || event.key === 'Tab') close();
  else return;
  event.preventDefault();
  event.stopPropagation();
}

function Item({ item: { label, icon, keys, checked, disabled, run } }: { item: MenuItem }): ReactNode {
  const Icon = checked ? Check : icon;
  return (
    <button
      type="button"
      className="row"
      role={checked === undefined ? 'menuitem' : 'menuitemcheckbox'}
      aria-checked={checked}
      tabIndex={-1}
      disabled={disabled}
      onPointerMove={({ currentTarget }) => currentTarget.focus()}
      onClick={() => {
        close();
        attempt(run);
      }}
    >
      <span className="menu-icon">{Icon && <Icon size={14} aria-hidden />}</span>
      <span className="grow truncate">{label}</span>
      {keys && (
        <span className="hint" aria-hidden>
          {keys}
        </span>
      )}
    </button>
  );
}

/** The window's one menu. */
export function Menu(): ReactNode {
  const { menu } = useOpenMenu();
  if (!menu) return null;
  return (
    <nav aria-label="Open menu" style={{ display: 'contents' }}>
      <div
        key={`${menu.x} ${menu.y}`}
        ref={show}
        className="floating menu"
        popover="manual"
        role="menu"
        aria-label={menu.label}
        tabIndex={-1}
        onKeyDown={onKeyDown}
      >
        {menu.groups.map((items, group) => (
          <Fragment key={group}>
            {group > 0 && <hr />}
            {items.map((item) => (
              <Item key={item.label} item={item} />
            ))}
          </Fragment>
        ))}
      </div>
    </nav>
  );
}
