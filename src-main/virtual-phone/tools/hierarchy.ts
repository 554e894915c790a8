/** The two XML forms of a UI tree: `uiautomator dump`'s and the Appium server's. */
import type { UiNode } from '../page-contract';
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

function element(node: UiNode, windowId?: number): string {
  const isAppium = windowId !== undefined;
  const optional = (value: string): string | undefined => (isAppium && !value ? undefined : value);
  const [left, top, right, bottom] = node.bounds;
  const tag = isAppium ? node.class : 'node';
  const values = {
    index: node.index,
    text: node.text,
    'resource-id': optional(node.id),
    class: node.class,
    package: node.package,
    'content-desc': optional(node.desc),
    ...Object.fromEntries(FLAGS.map((flag) => [flag, node.flags.includes(flag)])),
    bounds: `[${left},${top}][${right},${bottom}]`,
    hint: optional(node.hint),
    ...(isAppium && { displayed: true, 'window-id': windowId }),
  };
  const children = node.children.map((child) => element(child, windowId)).join('');
  return `<${tag}${attributes(values)}${children ? `>${children}</${tag}>` : ' />'}`;
}

/** Returns false when the screen is still busy after `timeout`. */
export async function waitForIdle(
  phone: Phone,
  display: Display,
  timeout: number,
  signal: AbortSignal,
): Promise<boolean> {
  const deadline = performance.now() + timeout;
  await display.steady();
  while (phone.has('never-idle') || !(await display.page.isIdle())) {
    if (performance.now() >= deadline) return false;
    await sleep(POLL_MS, signal);
  }
  return true;
}

export function hasRoot(phone: Phone): boolean {
  return phone.screenOn && !phone.has('null-root');
}

export async function dumpXml(phone: Phone, display: Display, allWindows: boolean): Promise<string | Buffer> {
  const { replay, rotation } = display.config;
  if (replay) return replay.tree;
  const { active, others } = await display.page.windows();
  if (phone.has('short-root'))
    active.bounds[3] = Math.min(active.bounds[3], display.size.height - SHORT_ROOT_PX);
  const roots = [active, ...(allWindows ? others : [])].map((root) => element(root));
  return `${DECLARATION}<hierarchy rotation="${rotation}">${roots.join('')}</hierarchy>`;
}

export async function appiumXml(display: Display, allWindows: boolean): Promise<string> {
  const { replay, rotation } = display.config;
  if (replay) return String(replay.tree);
  const { active, others, toast } = await display.page.windows();
  const roots = [active, ...(allWindows ? others : [])].map((root, index) => element(root, index + 1));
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
