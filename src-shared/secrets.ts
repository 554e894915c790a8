import type { UiNode } from './tree/model';

const secretWords =
  /pass ?(?:word|code|phrase|key)|passwd|(?:^| )(?:pwd|m?pin(?:code)?|cv[vc]|t?otp)(?: |$)|secret|token|(?:api|access|private) ?key|security code|passwort|mot de passe|contraseña|密[码碼]|パスワード|비밀번호|пароль/;
/** These say so only in an identifier: "Boarding pass" is no password, and `DB_PASS` is. */
const secretParts = /(?:^| )(?:pass|key)(?: |$)/;

/** Tapscope's own keys are never typed into a phone, whoever asks. */
export const ownKeys = /^(TAPSCOPE_TOKEN|(TAPSCOPE|MIDSCENE|OPENAI)_\w*(API_KEY|INIT_CONFIG_JSON))$/;

/** Whether a label, an id or a variable's name says that its value is secret: `card_cvv`, `etPin`, `API_KEY`. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/^[\w.]+:id\//, '')
    .replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, '$1$3 $2$4')
    .replace(/\P{L}+/gu, ' ')
    .toLowerCase();
  return secretWords.test(words) || (!/\s/.test(name) && secretParts.test(words));
}

/** A name for the answer to a question such as "What is the PIN?". Null when it asks for no secret. */
export function secretAskedFor(question: string): string | null {
  const asks =
    isSecretName(`${question} `) || /\b(?:verification|one-time|sms|2fa|\d-digit) code/i.test(question);
  return asks ? (/\b(?:pin|token|code)\b/i.exec(question)?.[0].toUpperCase() ?? 'PASSWORD') : null;
}

export function isSecretField({ password, hint, id, desc }: UiNode): boolean {
  return password || [hint, id, desc].some(isSecretName);
}
