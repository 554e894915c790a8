import { Socket } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Handlers, type Message, Rpc } from '../../src-main/virtual-phone/rpc';
import { now } from './figures';
import type { Midscene } from './midscene';

// Midscene's video path always dials adb's default port. The benchmark's own server must get that call.
const connect = Reflect.get(Socket.prototype, 'connect');
Socket.prototype.connect = function (this: Socket, options: any, ...rest: unknown[]) {
  const port = Number(process.env.ANDROID_ADB_SERVER_PORT);
  return Reflect.apply(connect, this, [options?.port === 5037 ? { ...options, port } : options, ...rest]);
};

let device: any;
let agent: any;
let ratio = 1;

const calls: Handlers<Midscene> = {
  async connect(address, { video, waitAfterAction }) {
    const entry = pathToFileURL(join(process.env.TAPSCOPE_MIDSCENE!, 'dist/es/index.mjs'));
    const { AndroidAgent, AndroidDevice } = await import(entry.href);
    device = new AndroidDevice(address, { scrcpyConfig: { enabled: video } });
    await device.connect();
    agent = new AndroidAgent(device, { waitAfterAction });
    ratio = (await device.getDisplayDensity()) / 160;
  },
  async click(x, y) {
    const start = now();
    await device.mouseClick(x / ratio, y / ratio);
    return start;
  },
  async tapPixel(x, y) {
    await agent.callActionInActionSpace('Tap', { locate: { prompt: 'a pixel', bbox: [x, y, x, y] } });
  },
  async screenshot() {
    const start = now();
    const dataUrl = await device.screenshotBase64();
    return { milliseconds: now() - start, dataUrl };
  },
  async act(prompt) {
    const start = now();
    await agent.aiAct(prompt);
    return now() - start;
  },
  close: () => device.destroy(),
};

const rpc = new Rpc((message) => process.send!(message), calls);
process.on('message', (message) => void rpc.receive(message as Message));
