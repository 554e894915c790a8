import { autocompletion } from '@codemirror/autocomplete';
import { yaml } from '@codemirror/lang-yaml';
import { setDiagnostics } from '@codemirror/lint';
import { Compartment, EditorState } from '@codemirror/state';
import {
  Decoration,
  EditorView,
  keymap,
  lineNumbers,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
} from '@codemirror/view';
import { minimalSetup } from 'codemirror';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { useEffect, useRef, type ReactNode } from 'react';
import type { FlowProblem } from '@shared/commands/flows';
import { attempt } from '../ui';
import { completeFlow } from './completion';
import { editorTheme } from './editor-theme';
import { lineMarks, setMarks, type LineMark } from './line-marks';
import { edit, moveCursor, saveFlow, useFlows } from './store';

interface FlowEditorProps {
  text: string;
  marks: Map<number, LineMark>;
  problems: FlowProblem[];
  readOnly: boolean;
  /** The line to keep in sight. */
  follow: number | undefined;
}

const locking = new Compartment();

const words = new MatchDecorator({
  regexp: /(?<=^[ -]*|[{,] *)[\w.-]+(?=:( |$))|(?<=^ *)#.*/g,
  decoration: ([found]) =>
    Decoration.mark({ class: found.startsWith('#') ? 'cm-flow-comment' : 'cm-flow-key' }),
});

const colouring = ViewPlugin.define(
  (view) => {
    const plugin = {
      marks: words.createDeco(view),
      update: (update: ViewUpdate): void => void (plugin.marks = words.updateDeco(update, plugin.marks)),
    };
    return plugin;
  },
  { decorations: ({ marks }) => marks },
);

/** Left to itself, Chromium keeps the colour of replaced text in an inline style, which the page's policy forbids. */
function replaceSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  if (inputType !== 'insertText' || data === null || state.readOnly || state.selection.main.empty)
    return false;
  view.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
  return true;
}

function stateOf(doc: string): EditorState {
  const save = (): boolean => {
    attempt(saveFlow);
    return true;
  };
  return EditorState.create({
    doc,
    extensions: [
      keymap.of([{ key: 'Mod-s', run: save, stopPropagation: true }]),
      // Takes the place of the default colours, which are for a light page only.
      syntaxHighlighting(HighlightStyle.define([])),
      minimalSetup,
      [yaml(), colouring, lineNumbers(), lineMarks, editorTheme, locking.of([])],
      autocompletion({ override: [completeFlow], icons: false }),
      EditorView.domEventHandlers({ beforeinput: replaceSelection }),
      EditorView.contentAttributes.of({ 'aria-label': 'Flow' }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        if (selectionSet) moveCursor(state.doc.lineAt(state.selection.main.head).number);
        if (docChanged && state.doc.toString() !== useFlows.getState().text) edit(state.doc.toString());
      }),
    ],
  });
}

export default function FlowEditor({ text, marks, problems, readOnly, follow }: FlowEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  useEffect(() => {
    if (!host.current) return undefined;
    // In a shadow root CodeMirror adopts its style sheets, and needs no <style>, which the page's policy forbids.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open' });
    const view = new EditorView({ state: stateOf(useFlows.getState().text ?? ''), parent: root, root });
    editor.current = view;
    // A problem that is shown below must not push the line being typed out of sight.
    const resizing = new ResizeObserver(() => {
      if (view.hasFocus)
        view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head) });
    });
    resizing.observe(host.current);
    return () => {
      resizing.disconnect();
      view.destroy();
    };
  }, []);
  useEffect(() => {
    const view = editor.current;
    // The store may be a keystroke ahead of this render.
    if (!view || text !== useFlows.getState().text || view.state.doc.toString() === text) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [text]);
  useEffect(() => {
    editor.current?.dispatch({
      effects: [setMarks.of(marks), locking.reconfigure(EditorState.readOnly.of(readOnly))],
    });
  }, [marks, readOnly]);
  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    const { doc } = view.state;
    const diagnostics = problems.map(({ line, message }) => {
      const { from, to, text: own } = doc.line(Math.min(line, doc.lines));
      return { from: from + own.length - own.trimStart().length, to, message, severity: 'error' as const };
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [problems]);
  useEffect(() => {
    const view = editor.current;
    if (!view || !follow) return;
    const { doc } = view.state;
    view.dispatch({ effects: EditorView.scrollIntoView(doc.line(Math.min(follow, doc.lines)).from) });
  }, [follow]);
  return <div ref={host} className="flows-editor" />;
}
