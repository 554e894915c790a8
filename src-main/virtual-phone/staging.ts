/** Screens that a test describes. They are drawn, they are in the tree, and they take input. */
export type Bounds = [left: number, top: number, right: number, bottom: number];

export const STAGED_PACKAGE = 'com.example.staged';

export interface StagedEffect {
  /** Another screen, or the name of one. Back returns from it. */
  show?: StagedScreen | string;
  toast?: string;
  crash?: boolean;
  afterMs?: number;
}

export interface StagedElement {
  /** A class of `android.widget`, or a full name. It follows from the other fields when absent. */
  class?: string;
  /** For a field, what it holds at first. */
  text?: string;
  desc?: string;
  /** Also the key in `fields` (a field's text, a rating), `toggles` and `scroll`. */
  id?: string;
  hint?: string;
  /** Display pixels, which do not scroll. Without them, elements follow one another down the screen. */
  bounds?: Bounds;
  /** In dp, for an element without bounds. */
  height?: number;
  /** Lays the children out side by side. */
  row?: boolean;
  /** A CSS colour for the background. */
  colour?: string;
  /** True for a button and for whatever reacts to a click. With false it still reacts, and the tree denies it. */
  clickable?: boolean;
  enabled?: boolean;
  selected?: boolean;
  /** A click toggles it. */
  checkable?: boolean;
  checked?: boolean;
  editable?: boolean;
  password?: boolean;
  /** A field that keeps only digits and lays them out like this: `##/##`. */
  format?: string;
  /** A full field drops the rest of a paste, and passes the focus to the next field, as code boxes do. */
  maxLength?: number;
  /** For a field that has become full, as a code that sends itself. */
  onFull?: StagedEffect;
  /** For a field: it has the focus when its screen opens. */
  focused?: boolean;
  /** `capitalises` makes a capital of a first letter that comes as a key. `flutter` ignores KEYCODE_PASTE, and never gives its hint as its text. */
  habit?: 'capitalises' | 'flutter';
  /** An `unmarked` list scrolls, and the tree denies it. */
  scrollable?: boolean | 'unmarked';
  /** Makes it a WebView that loads this address. Its children are what accessibility says of the page. */
  url?: string;
  /** For a WebView: alive, and neither drawn nor in the tree. */
  hidden?: boolean;
  /** Makes it a rating bar with so many stars. */
  stars?: number;
  /** Leaves it out of the tree, as on a canvas, or out of the picture. */
  only?: 'picture' | 'tree';
  /** Its text is sized in dp, and so ignores the font scale. */
  fixedText?: boolean;
  /** What differs under `dark`, `landscape` or a language such as `fr`, as with Android's resources. Null leaves it out. */
  under?: Record<string, StagedElement | null>;
  onClick?: StagedEffect;
  /** A `ProgressBar` among them spins, and keeps a dump waiting. */
  children?: StagedElement[];
}

export interface StagedScreen {
  /** For `show`, and in the records of clicks and changes. */
  name?: string;
  /** It is installed if need be, and launching it shows the first screen that was staged for it. */
  package?: string;
  /** The simple class name; `MainActivity` when absent. A change within one activity has no transition. */
  activity?: string;
  elements: StagedElement[];
  /** A window of its own over the screen. One that takes the focus hides the screen from the tree, as a menu does. */
  popUp?: { bounds: Bounds; focusable?: boolean; elements: StagedElement[] };
}

export interface StageTiming {
  /** Waits until the next reading of the tree has read the screen, which is before it answers. */
  afterRead?: boolean;
  afterMs?: number;
}

export const componentOf = (screen: StagedScreen): { package: string; activity: string } => ({
  package: screen.package ?? STAGED_PACKAGE,
  activity: screen.activity ?? 'MainActivity',
});
