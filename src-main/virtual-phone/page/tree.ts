import type { UiNode, Windows, XmlMatch } from '../page-contract';
import type { Bounds } from '../staging';
import { component, device, state } from './store';

export function boundsOf(element: Element): Bounds {
  const box = element.getBoundingClientRect();
  return [Math.round(box.left), Math.round(box.top), Math.round(box.right), Math.round(box.bottom)];
}

function clip([left, top, right, bottom]: Bounds, to: Bounds): Bounds {
  return [Math.max(left, to[0]), Math.max(top, to[1]), Math.min(right, to[2]), Math.min(bottom, to[3])];
}

/** The nearest descendants that are views; other elements are only there for layout. */
function childViews(parent: Element): HTMLElement[] {
  return [...parent.children].flatMap((child) => {
    if (!(child instanceof HTMLElement) || child.inert || child.dataset.unlisted) return [];
    return child.dataset.class ? [child] : childViews(child);
  });
}

function toNode(view: HTMLElement, index: number, packageName: string, visible: Bounds): UiNode {
  const { class: className = '', id, text = '', desc = '', hint = '', flags = '', dpad } = view.dataset;
  const bounds = clip(boundsOf(view), visible);
  const isVisible = bounds[0] < bounds[2] && bounds[1] < bounds[3];
  const inner = flags.includes('scrollable') ? bounds : visible;
  return {
    index,
    class: className,
    package: packageName,
    id: !id || id.includes(':') ? (id ?? '') : `${packageName}:id/${id}`,
    text,
    desc,
    hint,
    flags: [
      ...flags.split(' ').filter((flag) => flag !== 'scrollable' || !flags.includes('unmarked')),
      ...(dpad ? ['focused'] : []),
    ],
    bounds,
    children: (isVisible ? childViews(view) : [])
      .map((child, position) => toNode(child, position, packageName, inner))
      .filter(({ bounds: [left, top, right, bottom] }) => left < right && top < bottom),
  };
}

const SYSTEM_UI = 'com.android.systemui';

/** The lock screen or the dialog when there is one, otherwise the activity on screen. */
export function activeWindow(): HTMLElement {
  return (
    document.querySelector('.shade') ??
    document.querySelector('.dialog') ??
    document.querySelector('.popup.focusable') ??
    document.querySelector('.window') ??
    document.body
  );
}

export function windows(): Windows {
  const screen: Bounds = [0, 0, device.width, device.height];
  const all = (selector: string, packageName: string): UiNode[] =>
    [...document.querySelectorAll<HTMLElement>(selector)].map((view) => toNode(view, 0, packageName, screen));
  return {
    active: toNode(
      activeWindow(),
      0,
      activeWindow().matches('.shade') ? SYSTEM_UI : component().package,
      screen,
    ),
    others: [
      ...all('.bar, .clipboard', SYSTEM_UI),
      ...all('.keyboard', 'com.android.inputmethod.latin'),
      ...all('.popup:not(.focusable)', component().package),
    ],
    frames: { popUp: all('.popup', '')[0]?.bounds ?? null, dialog: all('.dialog', '')[0]?.bounds ?? null },
    toast: state.toast,
  };
}

export function evaluate(xml: string, xpath: string): XmlMatch[] {
  const tree = new DOMParser().parseFromString(xml, 'text/xml');
  const found = tree.evaluate(xpath, tree, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index))
    .filter((node) => node instanceof Element)
    .map(({ attributes }) => Object.fromEntries(Array.from(attributes, ({ name, value }) => [name, value])));
}
