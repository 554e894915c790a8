/** The XML forms of a UI tree: `uiautomator dump`'s, u2.jar's and the Appium server's. */
import type { UiNode, Windows } from '../page-contract';
import { sleep } from '../shell/tool';
import type { Display } from '../system/display';
import type { Phone } from '../system/phone';

const DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>";
const FLAGS =
  'checkable checked clickable enabled focusable focused scrollable long-clickable password selected'.split(
    ' ',
  );
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const SHORT_ROOT_PX = 126;
const POLL_MS = 50;

function attributes(values: Record<string, string | number | boolean | undefined>): string {
  const escape = (found: string): string => ENTITIES[found] ?? `&#${found.codePointAt(0)};`;
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(
      ([name, value]) => ` ${name}="${String(value).replace(/[&<>"\n\t\r\u{10000}-\u{10ffff}]/gu, escape)}"`,
    )
    .join('');
}

const boundsOf = ({ bounds: [left, top, right, bottom] }: UiNode): string =>
  `[${left},${top}][${right},${bottom}]`;

/** `more` has the attributes that one source adds to every node. */
function element(node: UiNode, more: Record<string, string | number | boolean | undefined> = {}): string {
  const isAppium = 'window-id' in more;
  const optional = (value: string): string | undefined => (isAppium && !value ? undefined : value);
  const tag = isAppium ? node.class : 'node';
  const values = {
    index: node.index,
    text: node.text,
    'resource-id': optional(node.id),
    class: node.class,
    package: node.package,
    'content-desc': optional(node.desc),
    ...Object.fromEntries(FLAGS.map((flag) => [flag, node.flags.includes(flag)])),
    bounds: boundsOf(node),
    hint: optional(node.hint),
    ...more,
  };
  const children = node.children.map((child) => element(child, more)).join('');
  return `<${tag}${attributes(values)}${children ? `>${children}</${tag}>` : ' />'}`;
}

/** Waits for `quiet` milliseconds without an event. Returns false when they have not come after `timeout`. */
export async function waitForIdle(
  phone: Phone,
  display: Display,
  { quiet, timeout }: { quiet: number; timeout: number },
  signal: AbortSignal,
): Promise<boolean> {
  const deadline = performance.now() + timeout;
  await display.steady();
  for (;;) {
    const quietFor = phone.has('never-idle') ? null : await display.page.quietFor();
    if (quietFor !== null && quietFor >= quiet) return true;
    const left = deadline - performance.now();
    if (left <= 0) return false;
    await sleep(Math.min(left, quietFor === null ? POLL_MS : quiet - quietFor), signal);
  }
}

export function hasRoot(phone: Phone): boolean {
  return phone.screenOn && !phone.has('null-root');
}

const hierarchy = (root: UiNode, { config }: Display): string =>
  `<hierarchy rotation="${config.rotation}">${element(root)}</hierarchy>`;
const withDots = (xml: string): string => xml.replace(/&#\d{5,};/g, '..');

async function dumpedWindows(phone: Phone, display: Display): Promise<Windows> {
  const windows = await display.page.windows();
  const { bounds } = windows.active;
  if (phone.has('short-root')) bounds[3] = Math.min(bounds[3], display.size.height - SHORT_ROOT_PX);
  return windows;
}

/** The active window of one display. */
export async function dumpXml(phone: Phone, display: Display): Promise<string | Buffer> {
  if (display.config.replay) return display.config.replay.tree;
  const xml = DECLARATION + hierarchy((await dumpedWindows(phone, display)).active, display);
  return phone.has('dump-dots') ? withDots(xml) : xml;
}

/** Every window of every display, topmost first. */
export async function windowsXml(phone: Phone): Promise<string> {
  const displays = phone.displays.map(async (display) => {
    const { active, others, frames } = await dumpedWindows(phone, display);
    const windows = [...others, active].map((root, index, all) => {
      const isApp = root.package === active.package && root.package !== 'com.android.systemui';
      const type = isApp ? 'APPLICATION' : root.package.includes('inputmethod') ? 'INPUT_METHOD' : 'SYSTEM';
      const values = {
        index,
        title: isApp && String(root.bounds) === String(frames.popUp) ? 'Pop-Up Window' : '',
        bounds: boundsOf(root),
        active: root === active,
        focused: root === active,
        layer: all.length - 1 - index,
        type: `TYPE_${type}`,
      };
      return `<window${attributes(values)}>${hierarchy(root, display)}</window>`;
    });
    return `<display id="${display.id}">${windows.join('')}</display>`;
  });
  const xml = `${DECLARATION}<displays>${(await Promise.all(displays)).join('')}</displays>`;
  return phone.has('dump-dots') ? withDots(xml) : xml;
}

/** Every window of every display, in no useful order, clipped to the first display, with two dots for an emoji. */
export async function readerXml(phone: Phone, first: Display): Promise<string> {
  if (first.config.replay) return String(first.config.replay.tree);
  const { width, height } = first.size;
  const shift = phone.has('reader-shifted') ? 400 : 0;
  const clipped = (node: UiNode): UiNode => {
    const [left, top, right, bottom] = node.bounds;
    const bounds: UiNode['bounds'] = [
      left,
      top + shift,
      Math.min(right, width),
      Math.min(bottom + shift, height),
    ];
    return { ...node, bounds, children: node.children.map(clipped) };
  };
  const displays = phone.displays.map(async (display) => {
    const { active, others } = await display.page.windows();
    const roots = [...others.slice(0, 1), ...(hasRoot(phone) ? [active] : []), ...others.slice(1)];
    return roots
      .map((root) => element(clipped(root), { 'visible-to-user': true, 'display-id': display.id }))
      .join('');
  });
  const roots = (await Promise.all(displays)).join('');
  return withDots(`${DECLARATION}<hierarchy rotation="${first.config.rotation}">${roots}</hierarchy>`);
}

export async function appiumXml(display: Display, allWindows: boolean): Promise<string> {
  const { replay, rotation } = display.config;
  if (replay) return String(replay.tree);
  const { active, others, toast } = await display.page.windows();
  const roots = [active, ...(allWindows ? others : [])].map((root, index) =>
    element(root, { displayed: true, 'window-id': index + 1 }),
  );
  if (toast) {
    const name = 'android.widget.Toast';
    const values = {
      index: roots.length,
      package: 'com.android.settings',
      class: name,
      text: toast,
      displayed: true,
    };
    roots.push(`<${name}${attributes(values)} />`);
  }
  const root = attributes({ index: 0, class: 'hierarchy', rotation, ...display.size });
  return `${DECLARATION}\r\n<hierarchy${root}>${roots.join('')}</hierarchy>`;
}
