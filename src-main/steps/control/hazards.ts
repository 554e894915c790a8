import { boundsSize, contains } from '@shared/geometry/bounds';
import type { Stroke } from '@shared/geometry/gestures';
import { point, type Point } from '@shared/geometry/spaces';
import type { Spelling } from '@shared/steps';
import { shorten } from '@shared/text';
import { tapReceiverAt, nodesAt, type Screen } from '@shared/tree/hit-test';
import { foldLabel, normalizeLabel } from '@shared/tree/labels';
import type { UiNode } from '@shared/tree/model';
import {
  descendantsOf,
  isEditable,
  isKind,
  isShown,
  labelOf,
  shortId,
  takesTaps,
  tapOwner,
  type Nodes,
} from '@shared/tree/nodes';
import { shownList } from '@shared/tree/scroll-area';
import { hasUnansweredPage } from '@shared/tree/web/pages';
import { isInBarOrKeyboard } from '@shared/tree/windows';
import type { Hazard } from './gate';

/** Words that stand between spaces, and those of languages that have none. */
function wordsOf(spaced: string[], unspaced: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${spaced.join('|')})(?![\\p{L}\\p{N}])|${unspaced}`, 'iu');
}

const destroys = wordsOf(
  [
    'delete|erase|wipe|remove|discard|uninstall|reset|empty (?:trash|bin)|clear (?:all )?(?:data|storage|history)',
    'format (?:sd|card|storage|disk|drive)|(?:close|deactivate) (?:my )?account',
    'löschen|entfernen|zurücksetzen|deinstallieren|supprimer|effacer|réinitialiser|désinstaller',
    'eliminar|borrar|restablecer|desinstalar|excluir|apagar|elimina|удалить|стереть|сбросить',
  ],
  '[删刪]除|清除|清空|卸[载載]|解除安裝|重置|重設|恢复出厂|格式化|注销|削除|消去|初期化|リセット|アンインストール|삭제|초기화',
);
const spends = wordsOf(
  [
    '(?<!(?:google|samsung|apple|g) )pay|buy|purchase|place (?:your |my )?order|order now|transfer|withdraw|donate',
    'send money|(?:confirm|submit|complete|make) (?:a |the )?(?:payment|order)',
    'bezahlen|kaufen|payer|acheter|pagar|comprar|paga|acquista|оплатить|купить',
  ],
  '支付(?![宝寶]|方式)|(?<!待)付款|[购購][买買]|转账|轉帳|提交订单|下单|購入|支払う|결제|구매',
);
const searches = /search|query|filter|suche|recherche|buscar|поиск|搜索|搜尋|検索|검색/i;
const leaves = /cancel|close|back|abbrechen|annuler|отмена|取消|キャンセル|취소/i;
const password = /passwor[dt]|mot de passe|contraseña|senha|парол|密[码碼]|パスワード|비밀번호/i;
const signsIn = wordsOf(
  ['(?:sign|log) ?[io]n|next|continue|anmelden|connexion|se connecter|iniciar sesión|entrar|accedi|войти'],
  '登[录錄入]|ログイン|로그인',
);
const slides = wordsOf(
  ['slide|swipe|drag|wischen|schieben|glisse[rz]|desliz[ae]r?|scorri|проведите|сдвиньте'],
  '滑|スライド|スワイプ|밀어',
);
const upwards = wordsOf(['up|oben|haut|arriba|cima|alto|вверх'], '上滑|向上|上に|上へ|위로');
const downwards = wordsOf(['down|unten|bas|abajo|baixo|basso|вниз'], '下滑|向下|下に|下へ|아래로');
const assent =
  /^(?:ok|okay|yes|confirm|continue|proceed|accept|ja|oui|sí|sim|да|确定|确认|確定|確認|是|はい|확인)[.!]?$/iu;

/** A card that holds more labels than this is content, and its words say nothing of what a tap does. */
const maxControlLabels = 4;
/** A screen with no more labels than this is taken for a dialog. */
const maxDialogLabels = 8;
/** A button or a slider's track is no taller than this share of the screen. */
const maxBarShare = 1 / 8;

function quote(label: string): string {
  return JSON.stringify(shorten(label, 80));
}

const wordsOfId = (id: string): string => id.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]/g, ' ');

function guardedWordIn(label: string, moreWords: string[]): string | undefined {
  const plain = foldLabel(label);
  const listed = moreWords.map(foldLabel).find((word) => plain.includes(word));
  return listed ?? (destroys.exec(plain) ?? spends.exec(plain))?.[0];
}

/** Whether a control with this label is guarded. */
export function guardedLabel(label: string, moreWords: string[]): boolean {
  return guardedWordIn(label, moreWords) !== undefined;
}

/** Whether a selector's patterns hold, letter for letter, the node's label or the word that guards it. */
export function spellsOut({ text = '', id = '' }: Spelling, node: UiNode, moreWords: string[]): boolean {
  const holds = (pattern: string, part: string | undefined): boolean =>
    !!part && [pattern, pattern.replace(/\\(\W)/g, '$1')].some((each) => foldLabel(each).includes(part));
  return (
    [node.text, node.desc, node.hint].some(
      (label) => holds(text, foldLabel(label)) || holds(text, guardedWordIn(label, moreWords)),
    ) || holds(wordsOfId(id), guardedWordIn(wordsOfId(shortId(node)), moreWords))
  );
}

/** Why activating these nodes may lose data or spend money; null when nothing suggests it. */
export function hazardOfNodes(tree: Nodes, touched: UiNode[], moreWords: string[]): Hazard | null {
  const warns = (label: string): boolean => guardedLabel(label, moreWords);
  const labelsOf = (nodes: UiNode[]): string[] =>
    nodes.filter((node) => !isEditable(node)).flatMap(({ text, desc }) => [text, desc].filter(Boolean));
  const found = (reason: string): Hazard => ({ kind: 'destructive', reason });

  for (const node of touched.filter((each) => !isEditable(each))) {
    const control = tapOwner(tree, node) ?? node;
    const inside = descendantsOf(tree, control).filter(
      (each) => labelOf(each) && tapOwner(tree, each) === control,
    );
    const labels = labelsOf([node, control, ...(inside.length <= maxControlLabels ? inside : [])]);
    const label = labels.find(warns);
    if (label) return found(`it touches ${quote(label)}.`);

    // An icon has no label, but its id often says what it does.
    if (labels.length === 0 && takesTaps(control) && warns(wordsOfId(shortId(control))))
      return found(`it touches #${shortId(control)}.`);

    if (!labels.some((each) => assent.test(normalizeLabel(each)))) continue;
    if (hasUnansweredPage(tree))
      return found('it confirms something, and the web page does not answer to say what.');
    const around = labelsOf(tree.nodes.filter((each) => each.package === node.package && isShown(each)));
    const question = around.length <= maxDialogLabels ? around.find(warns) : undefined;
    if (question) return found(`it confirms ${quote(question)}.`);
  }
  return null;
}

/**
 * Enter in a field may do what its form's button does. No tree says which that is, so it is taken to be the next
 * button after the field, or any on the screen that spends money.
 */
export function hazardOfForm(tree: Nodes, field: UiNode, moreWords: string[]): Hazard | null {
  if (searches.test([shortId(field), field.class, field.hint, field.desc].join(' '))) return null;
  const buttons = tree.nodes.filter((node) => {
    const control = node.package === field.package && labelOf(node) !== '' && tapOwner(tree, node);
    return control && !isEditable(control) && !isEditable(node) && !control.checkable;
  });
  // An icon in the field's own row clears it or shows its text.
  const isOfField = ({ text, bounds }: UiNode): boolean =>
    text === '' && bounds[1] < field.bounds[3] && bounds[3] > field.bounds[1];
  const following = buttons.filter((node) => node.index > field.index && !isOfField(node));
  const ownerOf = (node: UiNode): UiNode => tapOwner(tree, node) ?? node;
  const width = (node: UiNode): number => boundsSize(ownerOf(node).bounds).width;
  const isText = (node: UiNode): boolean => ownerOf(node).class.endsWith('TextView');
  const signIn = following.find((node) => signsIn.exec(labelOf(node))?.[0] === labelOf(node));
  // A sign-in form links to "Reset password", and a reset form to "Sign in". A link is plain text, or the narrower.
  const isLink = (node: UiNode): boolean =>
    !!signIn && (isText(node) === isText(signIn) ? width(node) < width(signIn) : isText(node));
  // "Cancel" and "Show password" stand before a form's button.
  const isAside = (node: UiNode, label = labelOf(node)): boolean =>
    guardedLabel(label, moreWords)
      ? isLink(node) && password.test(label)
      : leaves.test(label) || password.test(label);
  const next = following.find((node) => !isAside(node));
  const paying = buttons.filter((node) => spends.test(normalizeLabel(labelOf(node))));
  const hazard = hazardOfNodes(tree, next ? [next, ...paying] : paying, moreWords);
  return hazard && { ...hazard, reason: `Enter may submit the form, as if ${hazard.reason}` };
}

/** A key presses the button that has the focus, and one that `submits` also that of a field's form. */
export function hazardOfPress(
  tree: Nodes,
  focused: UiNode | null | undefined,
  submits: boolean,
  moreWords: string[],
): Hazard | null {
  if (!focused) return null;
  return submits && isEditable(focused)
    ? hazardOfForm(tree, focused, moreWords)
    : hazardOfNodes(tree, [focused], moreWords);
}

/** A point is judged by the control that would get the touch and by the label under it. */
export function hazardAt(tree: Nodes, at: Point<'input'>, moreWords: string[]): Hazard | null {
  const touched = [tapReceiverAt(tree, at), nodesAt(tree, at).find((node) => labelOf(node) !== '')];
  return hazardOfNodes(
    tree,
    touched.flatMap((node) => node ?? []),
    moreWords,
  );
}

const isSideways = ([from, to]: Stroke): boolean => Math.abs(to.x - from.x) > Math.abs(to.y - from.y);

/** A long stroke up or down is how anybody scrolls, also to find a button that says Buy. */
export function isLikeScroll(stroke: Stroke, { input }: Screen): boolean {
  return !isSideways(stroke) && Math.abs(stroke[1].y - stroke[0].y) > input.height * maxBarShare;
}

/** Whether a list takes the stroke away from the controls in it. */
export function movesList(tree: Nodes, stroke: Stroke, screen: Screen): boolean {
  return shownList(tree, screen, isSideways(stroke) ? 'horizontal' : 'vertical', stroke[0]) !== undefined;
}

/**
 * A stroke clicks a control that it never leaves, and works a slider that it runs along, from a knob with no label.
 * "Swipe up to buy" takes a stroke from anywhere.
 */
export function hazardOfStroke(
  tree: Nodes,
  stroke: Stroke,
  screen: Screen,
  moreWords: string[],
): Hazard | null {
  const [from, to] = stroke;
  const isFree = !movesList(tree, stroke, screen);
  const receiver = tapReceiverAt(tree, from);
  const touched = isFree && receiver && contains(receiver.bounds, to) ? [receiver] : [];
  const sliders = tree.nodes.filter((node) => isShown(node) && slides.test(labelOf(node)));
  if (isSideways(stroke)) {
    const middle = point('input', (from.x + to.x) / 2, from.y);
    const isTrack = (node: UiNode): boolean =>
      contains(node.bounds, middle) &&
      boundsSize(node.bounds).height <= screen.input.height * maxBarShare &&
      !isKind(node, 'text');
    // A button inside a row is a control of its own, and says nothing of the row.
    const partsOf = (track: UiNode): UiNode[] =>
      [track, ...descendantsOf(tree, track)].filter((part) => tapOwner(tree, part) === tapOwner(tree, track));
    // A knob is taller than the words beside it.
    const isAlong = ({ bounds: [left, top, right, bottom] }: UiNode): boolean =>
      Math.abs(from.y - (top + bottom) / 2) <= bottom - top &&
      Math.min(from.x, to.x) < right &&
      Math.max(from.x, to.x) > left;
    touched.push(
      ...(isFree ? nodesAt(tree, from).filter(isTrack).flatMap(partsOf) : []),
      ...sliders.filter(isAlong),
    );
  } else {
    const words = [slides, to.y < from.y ? upwards : downwards];
    const saysSo = (clause: string): boolean =>
      words.every((word) => word.test(clause)) && guardedLabel(clause, moreWords);
    touched.push(
      ...sliders.filter((node) =>
        labelOf(node)
          .split(/[.,;!\n，。；！]/)
          .some(saysSo),
      ),
    );
  }
  return hazardOfNodes(
    tree,
    touched.filter((node) => !isInBarOrKeyboard(tree, node)),
    moreWords,
  );
}
