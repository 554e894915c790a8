import type { Point } from '@shared/geometry/spaces';
import { shorten } from '@shared/text';
import { tapReceiverAt, nodesAt } from '@shared/tree/hit-test';
import { normalizeLabel } from '@shared/tree/labels';
import type { UiNode } from '@shared/tree/model';
import {
  descendantsOf,
  isEditable,
  isShown,
  labelOf,
  shortId,
  takesTaps,
  tapOwner,
  type Nodes,
} from '@shared/tree/nodes';
import { hasUnansweredPage } from '@shared/tree/web/pages';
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
/** Enter never presses these, though they stand between a field and its form's button. */
const sideways = /cancel|close|back|password|abbrechen|annuler|отмена|取消|キャンセル|취소/i;
const assent =
  /^(?:ok|okay|yes|confirm|continue|proceed|accept|ja|oui|sí|sim|да|确定|确认|確定|確認|是|はい|확인)[.!]?$/iu;

/** A card that holds more labels than this is content, and its words say nothing of what a tap does. */
const maxControlLabels = 4;
/** A screen with no more labels than this is taken for a dialog. */
const maxDialogLabels = 8;

function quote(label: string): string {
  return JSON.stringify(shorten(label, 80));
}

/** Whether a control with this label is guarded. */
export function guardedLabel(label: string, moreWords: string[]): boolean {
  const plain = normalizeLabel(label).toLowerCase();
  const isListed = moreWords.some((word) => plain.includes(normalizeLabel(word).toLowerCase()));
  return isListed || destroys.test(plain) || spends.test(plain);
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
    const id = shortId(control)
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .replace(/[_-]/g, ' ');
    if (labels.length === 0 && takesTaps(control) && warns(id))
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
  const next = buttons.find((node) => node.index > field.index && !sideways.test(labelOf(node)));
  const paying = buttons.filter((node) => spends.test(normalizeLabel(labelOf(node))));
  const hazard = hazardOfNodes(tree, next ? [next, ...paying] : paying, moreWords);
  return hazard && { ...hazard, reason: `Enter may submit the form, as if ${hazard.reason}` };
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
