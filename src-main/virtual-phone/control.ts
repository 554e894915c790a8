import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import type { Adbd } from './adbd/adbd';
import { INSTRUMENTATION } from './appium/instrumentation';
import type { AppiumServer } from './appium/server';
import { APPS, findActivity } from './apps';
import { join } from './bytes';
import { choose } from './choice';
import type { LogLine, PhoneControl, ShellReply } from './contract';
import { FAULTS } from './faults';
import { createPace } from './pace';
import type { Handlers } from './rpc';
import { runCaptured } from './shell/run';
import { socketRpc } from './socket-rpc';
import { crash } from './system/crashes';
import type { Display } from './system/display';
import type { Phone } from './system/phone';
import { APPIUM_SERVER } from './system/processes';
import { loadReplay } from './system/replay';
import { dumpXml } from './tools/hierarchy';

function controls(phone: Phone, adbd: Adbd): Handlers<PhoneControl> {
  const display = (id = 0): Display => {
    const found = phone.display(id);
    if (!found) throw new Error(`The virtual phone has no display ${id}.`);
    return found;
  };
  let foreignTest: Promise<unknown> | undefined;
  const installAppium = (): void => {
    for (const name of [APPIUM_SERVER, `${APPIUM_SERVER}.test`]) phone.packages.add(name);
  };
  const appium = (): AppiumServer => {
    if (!phone.appium) throw new Error("Appium's server is not running on the virtual phone.");
    return phone.appium;
  };
  return {
    installAppium,
    async startAppiumSession() {
      installAppium();
      if (phone.uiAutomationHeld) throw new Error('UiAutomation is already registered.');
      foreignTest = runCaptured(phone, `am instrument -w ${INSTRUMENTATION}`);
      // It gets as far as listening without waiting for anything.
      await setTimeout(0);
      await appium().answer('POST', '/session', '');
      return appium().sessionId ?? '';
    },
    async appium(method, path, body = {}) {
      const [status, value] = await appium().answer(
        method,
        `/session/${appium().sessionId}${path}`,
        JSON.stringify(body),
      );
      if (appium().isFinished) phone.processes.stopApp(APPIUM_SERVER);
      return { status, value };
    },
    async state() {
      const displays = await Promise.all(phone.displays.map((each) => each.state()));
      const { screenOn, uiAutomationHeld, clipboard, clipboardOverlay } = phone;
      const first = displays[0] ?? (await display().state());
      return {
        ...first,
        displays,
        screenOn,
        locked: phone.power.locked,
        uiAutomationHeld,
        clipboard,
        clipboardOverlay,
        shadeOpen: phone.shadeOpen,
        intents: phone.intents,
        location: phone.location,
        packages: phone.packages.names(),
      };
    },
    inputs: () => phone.input.received,
    droppedInputs: () => phone.input.dropped,
    clearInputs: () => phone.input.clearRecords(),
    resources: () => ({
      ...adbd.resources(),
      reverses: [...phone.reverses.keys()],
      processes: phone.processes.commands().map((command) => command.line),
      files: phone.files.paths(),
      pointersDown: phone.input.pointersDown(),
    }),
    shellHistory: () => phone.shellHistory,
    shell: (line) => runCaptured(phone, line),
    async reset() {
      if (foreignTest) phone.processes.stopApp(APPIUM_SERVER);
      await foreignTest;
      foreignTest = undefined;
      await phone.reset();
      await adbd.plug();
    },
    setFault: (name, on) => phone.setFault(choose('fault', name, FAULTS), on),
    setPace: (name, options) => phone.setPace(createPace(name, options)),
    stage: (screens, timing) => phone.stage.show([screens].flat(), timing),
    servePages: (pages) => void (phone.web.pages = { ...phone.web.pages, ...pages }),
    async webView(url, method, params) {
      for (const deadline = performance.now() + 30_000; performance.now() < deadline; await setTimeout(10)) {
        await display().state();
        const view = phone.web.all().findLast(({ place }) => place.url === url);
        if (view) return view.steady().then(() => view.send(method, params));
      }
      throw new Error(`No WebView was opened with ${url}.`);
    },
    popUp: () => display().page.popUp(),
    breakControls: (ids) => display().page.breakControls(ids),
    treeReads: () => phone.stage.reads,
    screenXml: async () => String(await dumpXml(phone, display())),
    open(name, id) {
      const activity = findActivity(name);
      if (activity) return display(id).page.open(activity);
      throw new Error(
        `No activity "${name}". Choose from ${APPS.flatMap((app) => app.activities).join(', ')}.`,
      );
    },
    lock: (kind = 'swipe') => phone.power.lock(kind),
    async finger(path, durationMs = 60) {
      const origin = { source: 'finger', display: 0, pid: 0 } as const;
      for (const [index, point] of path.entries()) {
        phone.input.inject({ kind: 'touch', action: index ? 'move' : 'down', pointer: 0, ...point }, origin);
        await setTimeout(durationMs / path.length);
        if (index === path.length - 1)
          phone.input.inject({ kind: 'touch', action: 'up', pointer: 0, ...point }, origin);
      }
    },
    rotate: (rotation) => phone.rotation.turn(rotation),
    setSize: (size) => display().change({ size }),
    async replay(picture, tree) {
      await display().change({ replay: loadReplay(picture, tree), size: null, rotation: 0 });
      await phone.rotation.turn(0);
    },
    unplug: () => adbd.unplug(),
    plug: () => adbd.plug(),
    putFile: (path, content) => phone.files.write(path, join(content), { makeFolders: true }),
    readFile: (path) => phone.files.stat(path)?.content ?? null,
    setClipboard: (text) => phone.setClipboard(text),
    log(lines) {
      for (const line of lines.map((each) => (typeof each === 'string' ? { message: each } : each))) {
        const { package: name, secondsAgo = 0, ...entry }: LogLine = line;
        const pid = name ? phone.processes.startApp(name) : entry.pid;
        phone.log.write({ tag: 'Test', ...entry, pid, time: phone.now() - secondsAgo * 1000 });
      }
    },
    playClip: (clip) => phone.playClip(clip),
    takeSentFrames: () => phone.sentFrames.splice(0),
    crash: (packageName, kind = 'java') => crash(phone, packageName, kind),
    setIdleTimeout: (milliseconds) => void (phone.pace.idleTimeout = milliseconds),
  };
}

/** Listens for tests on a loopback port of its own, and returns that port. */
export async function serveControl(phone: Phone, adbd: Adbd): Promise<number> {
  const server = createServer((socket) => {
    const { remote } = socketRpc<{ runScript(id: number, argv: string[]): ShellReply | undefined }>(socket, {
      ...controls(phone, adbd),
      script(source: string, flags: string, id: number): void {
        phone.scripts.unshift({
          pattern: new RegExp(source, flags),
          run: (argv) => remote.runScript(id, argv),
        });
      },
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
