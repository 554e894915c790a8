import { TapscopeError } from '../errors';

/** The settings that one variant is captured under. Whatever is absent stays as the phone has it. */
export interface Conditions {
  dark?: boolean;
  font?: number;
  /** A multiple of the phone's own density, as Android's "Display size" is. */
  display?: number;
  size?: string;
  landscape?: boolean;
  language?: string;
  /** The language is there for its direction, so no translation is expected. */
  rtl?: true;
}

export interface Variant {
  title: string;
  conditions: Conditions;
  /** The variants that it joins. */
  parts?: Variant[];
}

export const USUAL_VARIANTS = ['dark', 'font=1.3', 'font=2', 'display=0.85', 'display=1.3', 'landscape'];

/** Android's "Force RTL" does nothing until the language changes too, and the shell can change only an app's. */
const RTL_LANGUAGE = 'ar';

/** Stands for a variant in each language that the app in front is translated into. */
export const ALL_LANGUAGES = 'all';

const WORDS = new Map<string, Variant>([
  ['dark', { title: 'Dark', conditions: { dark: true } }],
  ['light', { title: 'Light', conditions: { dark: false } }],
  ['landscape', { title: 'Landscape', conditions: { landscape: true } }],
  ['portrait', { title: 'Portrait', conditions: { landscape: false } }],
  ['language=all', { title: 'The app’s languages', conditions: { language: ALL_LANGUAGES } }],
  ['rtl', { title: 'Right to left', conditions: { language: RTL_LANGUAGE, rtl: true } }],
]);

function parsePart(part: string): Variant | undefined {
  const [, name, value = ''] = /^(\w+)\s*=\s*(.+)$/.exec(part) ?? [];
  const scale = /^\d*\.?\d+$/.test(value) ? Number(value) : NaN;
  const percent = `${Math.round(scale * 100)}%`;
  if (name === 'font' && scale >= 0.25 && scale <= 5)
    return { title: `Font ${percent}`, conditions: { font: scale } };
  if (name === 'display' && scale >= 0.5 && scale <= 2)
    return { title: `Display ${percent}`, conditions: { display: scale } };
  if (name === 'size' && /^([2-9]\d\d|[1-9]\d{3})x([2-9]\d\d|[1-9]\d{3})$/.test(value))
    return { title: `Size ${value}`, conditions: { size: value } };
  if (name !== 'language' || value === ALL_LANGUAGES || !/^[a-z]{2,3}([-_]\w+)*$/.test(value))
    return WORDS.get(name ? `${name}=${value}` : part);
  try {
    const language = new Intl.Locale(value.replaceAll('_', '-')).toString();
    return { title: `Language ${language}`, conditions: { language } };
  } catch {
    return undefined;
  }
}

/** Such as `dark`, `font=2` or `language=de+landscape`. */
export function parseVariant(text: string): Variant {
  const parts = text.split('+').map((part) => {
    const parsed = parsePart(part.trim().toLowerCase());
    if (parsed) return parsed;
    throw new TapscopeError('usage', `"${part}" is not a condition.`, {
      cure: 'Give dark, light, landscape, portrait, rtl, font=0.25 to 5, display=0.5 to 2, size=720x1600, language=fr or language=all, and join several with +.',
    });
  });
  const entries = parts.flatMap(({ conditions }) => Object.entries(conditions));
  const conditions = Object.fromEntries(entries);
  if (Object.keys(conditions).length < entries.length)
    throw new TapscopeError('usage', `"${text}" sets one thing twice.`, {
      cure: 'Make two variants of it. rtl sets the language too.',
    });
  return { title: parts.map(({ title }) => title).join(', '), conditions, parts };
}

export function inLanguage({ parts = [], conditions }: Variant, language: string): Variant {
  const titles = parts.map((part) => (part.conditions.language ? `Language ${language}` : part.title));
  return { title: titles.join(', '), conditions: { ...conditions, language } };
}
