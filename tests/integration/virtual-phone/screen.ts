import type { VirtualPhone } from '../../support/virtual-phone';

export async function dump(phone: VirtualPhone): Promise<string> {
  return (await phone.shell('uiautomator dump >/dev/null && cat /sdcard/window_dump.xml')).stdout;
}

/** The centre of the first node that has this text or description. */
export async function centreOf(phone: VirtualPhone, label: string) {
  const found = new RegExp(`(?:text|content-desc)="${label}"[^>]*bounds="([^"]+)"`).exec(
    await phone.screenXml(),
  );
  if (!found) throw new Error(`"${label}" is not on the screen.`);
  const [left, top, right, bottom] = found[1]!.match(/\d+/g)!.map(Number) as [number, number, number, number];
  return { x: (left + right) >> 1, y: (top + bottom) >> 1 };
}

export async function tap(phone: VirtualPhone, ...labels: string[]): Promise<void> {
  for (const label of labels) {
    const { x, y } = await centreOf(phone, label);
    await phone.shell(`input tap ${x} ${y}`);
  }
}
