import { randomUUID } from 'node:crypto';
import { STATUS_BAR } from '../apps';
import type { XmlMatch } from '../page-contract';
import type { Call } from '../shell/tool';
import type { Display } from '../system/display';
import type { InputRouter, Origin } from '../system/input';
import { MODEL } from '../system/properties';
import { appiumXml, hasRoot, waitForIdle } from '../tools/hierarchy';
import { type ActionChain, perform } from './actions';
import { centreOf, Elements, rectOf, toXPath } from './elements';
import { WebDriverError } from './errors';

const KEY = { back: 4, enter: 66 };
const DEFAULT_SETTINGS = { waitForIdleTimeout: 10_000, enableMultiWindows: false, currentDisplayId: 0 };

interface Body {
  capabilities?: object;
  settings?: object;
  text?: string;
  replace?: boolean;
  strategy?: string;
  selector?: string;
  context?: string;
  keycode?: number;
  actions?: ActionChain[];
}

const noSuchElement = (): Error =>
  new WebDriverError(
    'no such element',
    'An element could not be located on the page using the given search parameters',
  );
const unknownCommand = (): Error =>
  new WebDriverError('unknown command', 'The requested resource could not be found');

/** The routes of the UiAutomator2 server that reading, tapping and typing need. */
export class AppiumServer {
  sessionId: string | null = null;
  isFinished = false;
  readonly #call: Call;
  readonly #input: InputRouter;
  readonly #elements = new Elements((xpath) => this.#search(xpath));
  #settings = DEFAULT_SETTINGS;
  #capabilities = {};

  constructor(call: Call) {
    this.#call = call;
    this.#input = call.phone.input;
  }

  async answer(method: string, url: string, body: string): Promise<[status: number, value: unknown]> {
    const { phone, pid } = this.#call;
    phone.log.write({ tag: 'appium', pid, message: `channel read: ${method} ${url}` });
    try {
      return [200, (await this.#route(method, url, JSON.parse(body || '{}') as Body)) ?? null];
    } catch (thrown) {
      const { status, name, message } =
        thrown instanceof WebDriverError ? thrown : new WebDriverError('unknown error', String(thrown));
      return [status, { error: name, message, stacktrace: '' }];
    }
  }

  get #display(): Display {
    const display = this.#call.phone.display(this.#settings.currentDisplayId);
    if (!display) throw new WebDriverError('unknown error', 'The display is gone');
    return display;
  }

  async #route(method: string, url: string, body: Body): Promise<unknown> {
    const [, id, rest = ''] = /^\/session\/([^/]+)(.*?)\/?$/.exec(url) ?? [];
    if (id && id !== this.sessionId)
      throw new WebDriverError('invalid session id', `The session identified by ${id} is not known`);
    const [, element, property = ''] = /^\/element\/([^/]+)\/(.+)$/.exec(rest) ?? [];
    if (element) return this.#use(await this.#elements.get(element), property, body);
    const { size, density } = this.#display;
    switch (`${method} ${id ? `ID${rest}` : url}`) {
      case 'GET /status':
        return { ready: true, message: 'UiAutomator2 Server is ready to accept commands' };
      case 'GET /sessions':
        return this.sessionId ? [{ id: this.sessionId, capabilities: this.#capabilities }] : [];
      case 'POST /session':
        this.sessionId = randomUUID();
        this.#settings = DEFAULT_SETTINGS;
        this.#capabilities = body.capabilities ?? {};
        return { sessionId: this.sessionId, capabilities: this.#capabilities };
      case 'GET ID':
        return {};
      case 'DELETE ID':
        this.isFinished = true;
        return null;
      case 'POST ID/appium/settings': {
        const { currentDisplayId } = this.#settings;
        this.#settings = { ...this.#settings, ...body.settings };
        // A value that cannot be applied is only logged.
        if (!this.#call.phone.display(this.#settings.currentDisplayId))
          this.#settings.currentDisplayId = currentDisplayId;
        return null;
      }
      case 'GET ID/appium/settings':
        return this.#settings;
      case 'GET ID/source':
        return this.#source();
      case 'GET ID/screenshot':
        return (await this.#display.capture()).toPNG().toString('base64');
      case 'POST ID/keys':
        return this.#type(body.text ?? '', body.replace ?? false);
      case 'POST ID/element':
      case 'POST ID/elements': {
        if (body.context)
          throw new WebDriverError('invalid selector', 'The virtual phone searches only from the root');
        const found = await this.#elements.find(toXPath(body.strategy ?? '', body.selector ?? ''));
        if (rest === '/element' && found.length === 0) throw noSuchElement();
        return rest === '/element' ? found[0] : found;
      }
      case 'POST ID/actions':
        return perform(body.actions ?? [], this.#elements, this.#origin, this.#call);
      case 'POST ID/back':
      case 'POST ID/appium/device/press_keycode':
        return void this.#input.press(body.keycode ?? KEY.back, this.#origin);
      case 'GET ID/window/current/size':
        return size;
      case 'GET ID/orientation':
        return size.width > size.height ? 'LANDSCAPE' : 'PORTRAIT';
      case 'GET ID/appium/device/pixel_ratio':
        return density / 160;
      case 'GET ID/appium/device/system_bars':
        return { statusBar: Math.round((STATUS_BAR * density) / 160) };
      case 'GET ID/appium/device/info':
        return {
          apiVersion: '34',
          platformVersion: '14',
          manufacturer: 'Tapscope',
          model: MODEL,
          realDisplaySize: `${size.width}x${size.height}`,
          displayDensity: density,
        };
      default:
        throw unknownCommand();
    }
  }

  async #use(element: XmlMatch, property: string, body: Body): Promise<unknown> {
    if (['rect', 'size', 'location'].includes(property)) return rectOf(element);
    if (property === 'text' || property.startsWith('attribute/'))
      return element[property.replace('attribute/', '')];
    if (!['click', 'value', 'clear'].includes(property)) throw unknownCommand();
    if (property === 'click' || element.focused !== 'true') {
      for (const action of ['down', 'up'] as const)
        this.#input.inject({ kind: 'touch', action, pointer: 0, ...centreOf(element) }, this.#origin);
    }
    return property === 'click' ? null : this.#type(body.text ?? '', body.replace ?? true);
  }

  async #source(): Promise<string> {
    const { phone, signal } = this.#call;
    const { waitForIdleTimeout, enableMultiWindows } = this.#settings;
    if (!hasRoot(phone))
      throw new WebDriverError(
        'unknown error',
        'Timed out waiting for the root AccessibilityNodeInfo in the active window',
      );
    const { delays, idleTimeout } = phone.pace;
    const limits = { quiet: delays.appiumQuiet, timeout: Math.min(waitForIdleTimeout, idleTimeout) };
    await waitForIdle(phone, this.#display, limits, signal);
    await phone.take('beforeAppiumRead', signal);
    const xml = await appiumXml(this.#display, enableMultiWindows);
    await phone.stage.wasRead('uiautomator2');
    await phone.take('afterAppiumRead', signal);
    return xml;
  }

  async #search(xpath: string): Promise<XmlMatch[]> {
    return this.#display.page.evaluate(await this.#source(), xpath).catch((error: Error) => {
      throw new WebDriverError('invalid selector', error.message);
    });
  }

  async #type(given: string, replace: boolean): Promise<void> {
    if (!(await this.#display.state()).focused) throw noSuchElement();
    const text = given.replace(/\\n$/, '');
    this.#input.inject({ kind: 'text', text, replace }, this.#origin);
    if (text !== given) this.#input.press(KEY.enter, this.#origin);
  }

  get #origin(): Origin {
    return { source: 'uiautomator2', display: this.#display.id, pid: this.#call.pid };
  }
}
