export const SELECTOR_FORMATS = ['tapscope', 'appium', 'uiselector', 'maestro', 'css', 'xpath'] as const;
export type SelectorFormat = (typeof SELECTOR_FORMATS)[number];

export const APPIUM_LANGUAGES = ['java', 'python', 'javascript'] as const;
export type AppiumLanguage = (typeof APPIUM_LANGUAGES)[number];
