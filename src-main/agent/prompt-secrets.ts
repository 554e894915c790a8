import { maskQuotes } from './literal/quotes';

const secretName = String.raw`(?:pass(?:word|code|phrase)|\bpin\b|密码)`;
const namesSecret = new RegExp(secretName, 'i');

/**
 * The quoted texts that a prompt itself calls passwords. Typing into a password field masks the text anyway;
 * this covers the run that ends before it gets that far.
 */
export function promptSecrets(prompt: string): string[] {
  let quotes;
  try {
    quotes = maskQuotes(prompt);
  } catch {
    return [];
  }
  const { texts } = quotes;
  const plain = quotes.masked.replace(/\s+/g, ' ');
  const text = (index: string | undefined): string => texts[Number(index)] ?? '';
  const found = (pattern: string): RegExpExecArray[] => [...plain.matchAll(new RegExp(pattern, 'gi'))];
  const field = String.raw`(?:the )?(?:id )?(?:"(?<label>\d+)"|(?<word>[^\s"]+))`;
  const typed = [
    ...found(String.raw`(?:type|enter|input|append) "(?<text>\d+)" (?:into|in|to|as) ${field}`),
    ...found(String.raw`fill (?:in )?${field} (?:field )?with "(?<text>\d+)"`),
  ].filter(({ groups }) => namesSecret.test(groups?.word ?? text(groups?.label)));
  const named = found(String.raw`${secretName} ?(?:is|[:=：])? ?"(?<text>\d+)"`);
  return [...typed, ...named].map(({ groups }) => text(groups?.text)).filter((secret) => secret !== '');
}
