/** The phone's side of `resources/tree-reader`. The pushed files must be there, but they are not run. */
import { Failure, type Tool, untilAborted } from '../shell/tool';
import { readerXml } from './hierarchy';
import { ALREADY_REGISTERED } from './uiautomator';

export const READER_CLASS = 'tapscope.TreeReader';
const TAG = 'AccessibilityNodeInfoDumper';
const CRASH =
  'error java.lang.NoSuchMethodError: No direct method <init>(Landroid/os/Looper;)V in class Landroid/app/UiAutomation;\n';

export const treeReader: Tool = async (_args, { phone, env, stdin, out, signal, pid }) => {
  const files = env.get('CLASSPATH')?.split(':') ?? [];
  const display = phone.display(0);
  if (!display || files.length < 2 || !files.every((file) => phone.files.wasPushed(file)))
    throw new Failure('Aborted', 134);
  await phone.take('readerStart', signal);
  if (phone.has('reader-crashes')) return CRASH;
  if (phone.uiAutomationHeld) return `error ${ALREADY_REGISTERED}\n`;
  const say = (line: string): Promise<void> => out(`${line.replace(/[\r\n]+/g, ' ')}\n`);
  const sayToast = (text: string): void => void say(`toast ${text}`).catch(() => {});
  phone.uiAutomationInUse = true;
  phone.on('toast', sayToast);
  signal.addEventListener('abort', () => {
    phone.uiAutomationInUse = false;
    phone.off('toast', sayToast);
  });
  await say('ready');
  for await (const chunk of stdin) {
    for (const _request of chunk.filter((byte) => byte === 10)) {
      if (phone.has('reader-crashes')) return CRASH;
      if (phone.has('reader-hangs')) return untilAborted(signal);
      await phone.take('beforeLiveRead', signal);
      await display.steady();
      const xml = await readerXml(phone, display);
      await phone.stage.wasRead('live');
      if (phone.properties.get(`log.tag.${TAG}`) !== 'S') {
        const texts = Object.values((await display.state()).fields);
        phone.log.write({ tag: TAG, pid, message: `Skipping invisible child: text: ${texts.join(' ')}` });
      }
      await phone.take('afterLiveRead', signal);
      await say(`tree ${xml}`);
    }
  }
  return 0;
};
