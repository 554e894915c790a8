import { plainGeometry } from '@shared/geometry/display';
import { parseTreeXml } from '@shared/tree/parse-xml';

type Attributes = Record<string, string | boolean | number>;

const escape = (text: string) =>
  text.replace(/[&<>"\n\r\t]/g, (character) => `&#${character.charCodeAt(0)};`);

/** `node('Button', [0, 0, 10, 10], { text: 'OK' }, ...children)` as dump XML. */
export function node(
  name: string,
  [l, t, r, b]: number[],
  attributes: Attributes = {},
  ...children: string[]
) {
  const all = {
    class: `android.widget.${name}`,
    package: 'app',
    bounds: `[${l},${t}][${r},${b}]`,
    ...attributes,
  };
  const written = Object.entries(all).map(([key, value]) => `${key}="${escape(String(value))}"`);
  return `<node ${written.join(' ')}>${children.join('')}</node>`;
}

export const xml = (...roots: string[]) =>
  `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${roots.join('')}</hierarchy>`;
export const screenXml = (...children: string[]) =>
  xml(node('FrameLayout', [0, 0, 1080, 2400], {}, ...children));
export const screenOf = (...children: string[]) => parseTreeXml(screenXml(...children));
export const geometry = plainGeometry({ width: 1080, height: 2400 }, 480);

export const row = (position: number) => [0, position * 200, 1080, position * 200 + 200];
export const button = (text: string, bounds: number[], more: Attributes = {}) =>
  node('Button', bounds, { text, clickable: true, ...more });
export const label = (text: string, bounds: number[], more: Attributes = {}) =>
  node('TextView', bounds, { text, ...more });
export const field = (bounds: number[], more: Attributes = {}) =>
  node('EditText', bounds, { clickable: true, ...more });
