import { expect } from '@playwright/test';
import { updateSettings } from '@shared/commands/settings';
import { centreOf } from '../integration/virtual-phone/screen';
import { openConsole, pagePoint, picture } from '../support/console';
import { startModelEndpoint } from '../support/model-endpoint';
import { startVirtualPhone } from '../support/virtual-phone';

/** A console on a virtual phone that shows the shop, with the moves that a person would make. */
export async function openDesk() {
  const [phone, model] = await Promise.all([startVirtualPhone(), startModelEndpoint()]);
  await phone.open('CatalogActivity');
  const app = await openConsole({ device: phone.address, size: { width: 1280, height: 720 } });
  const { page } = app;
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const configure = (section: string, patch: object) =>
    page.evaluate((call) => (window as any).tapscope.call(call), {
      id: -1,
      name: updateSettings.name,
      args: { section, patch },
    });
  const clickAt = async (x: number, y: number) => page.mouse.click(...(await pagePoint(page, x, y)));

  return {
    ...app,
    phone,
    model,
    button,
    configure,
    clickAt,
    pane: page.getByRole('region', { name: 'Tabs' }).getByRole('tabpanel'),
    showTab: (name: string) => page.getByRole('tab', { name, exact: true }).click(),
    useModel: () =>
      configure('models', { planner: { baseUrl: model.baseUrl, name: 'scripted', family: 'qwen3-vl' } }),
    /** The phone's tree is asked again while Tapscope is reading it. */
    async placeOf(label: string) {
      let place = { x: 0, y: 0 };
      await expect(async () => void (place = await centreOf(phone, label))).toPass();
      return place;
    },
    /** Waits until the video has stopped changing. */
    async atRest() {
      if (!(await picture(page).isVisible())) return;
      let last: Buffer = Buffer.alloc(0);
      const unchanged = async () => {
        const before = last;
        last = await picture(page).screenshot();
        return last.equals(before);
      };
      await expect.poll(unchanged, { intervals: [700] }).toBe(true);
    },
    async close() {
      await app.close();
      await Promise.all([phone.stop(), model.close()]);
    },
  };
}

export type Desk = Awaited<ReturnType<typeof openDesk>>;
