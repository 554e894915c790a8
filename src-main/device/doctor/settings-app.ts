import { TapscopeError } from '@shared/errors';
import type { Point } from '@shared/geometry/spaces';
import type { UiNode, UiTree } from '@shared/tree/model';
import { isShown } from '@shared/tree/nodes';
import { lockedError, lockOf } from '../lock';
import type { Phone } from '../phone';

/** NEW_TASK and CLEAR_TASK: the page is opened afresh, whatever Settings was showing. */
const AFRESH = '0x10008000';
const ATTEMPTS = 3;

/** The phone's Settings, which every phone has, as the self-test drives it. */
export class SettingsApp {
  /** Known once it has been in front. */
  package: string | null = null;
  readonly phone: Phone;
  readonly signal: AbortSignal;

  constructor(phone: Phone, signal: AbortSignal) {
    this.phone = phone;
    this.signal = signal;
  }

  /** Gives the package that is in front afterwards. */
  async open(page = 'SETTINGS'): Promise<string | null> {
    const { phone, signal } = this;
    const display = phone.displayId ? ['--display', String(phone.displayId)] : [];
    phone.noteInput();
    await phone.adb.run(
      ['am', 'start', '-W', '-S', '-f', AFRESH, ...display, '-a', `android.settings.${page}`],
      { signal },
    );
    await phone.settle({ signal });
    const lock = await lockOf(phone, signal);
    if (lock) throw lockedError(lock);
    const front = (await phone.foreground(signal))?.package ?? null;
    if (front?.includes('settings')) this.package ??= front;
    return front;
  }

  async tree(): Promise<UiTree> {
    const tree = await this.phone.trees.read({ signal: this.signal });
    if (tree.status !== 'failed') return tree;
    throw new TapscopeError('tree-failed', tree.reason ?? 'The tree could not be read.');
  }

  /** A slow phone may need more than one reading to show the effect of input. Gives the last tree. */
  async treeWhen(accepts: (tree: UiTree) => boolean): Promise<UiTree> {
    for (let attempt = 1; ; attempt++) {
      await this.phone.settle({ signal: this.signal });
      const tree = await this.tree();
      if (accepts(tree) || attempt === ATTEMPTS) return tree;
    }
  }

  /** Gives the tree once it has changed, or as it stays. */
  async tap(point: Point<'input'>, before: UiTree): Promise<UiTree> {
    await this.phone.input.tap(point, { epoch: before.epoch, signal: this.signal });
    return this.treeWhen((tree) => !isSamePage(tree, before));
  }
}

/** Summaries and suggestions change by themselves, so most labels in common make the same page. */
export function isSamePage(first: UiTree, second: UiTree): boolean {
  const labels = ({ nodes }: UiTree): Set<string> =>
    new Set(nodes.map(({ text, desc }) => text || desc).filter(Boolean));
  const [one, other] = [labels(first), labels(second)];
  return [...one].filter((label) => other.has(label)).length >= 0.7 * Math.max(one.size, other.size);
}

/** Pixel's has "search" in its id, HyperOS's is `header_view`, and Samsung's is a button with only a description. */
export function searchControl(tree: UiTree): UiNode | undefined {
  const isSearch = ({ id, desc }: UiNode): boolean =>
    /:id\/(.*search|header_view$)/.test(id) || /^search\b(?!.*voice)/i.test(desc);
  const found = tree.nodes.filter((node) => isShown(node) && isSearch(node));
  return found.find(({ clickable }) => clickable) ?? found.find(({ id }) => id.endsWith('header_view'));
}
