/** The Flows pane works on the text in its editor, which need not be saved. */
import { z } from 'zod';
import { defineTopic } from '../topics';
import { assert } from './actions';
import {
  exportFormat,
  maxFlowBytes,
  type Exported,
  type FlowOutline,
  type FlowResult,
  type FlowStepReport,
} from './flows';
import { windowCommand } from './spec';

const text = z.string().max(maxFlowBytes);
const path = z.string().min(1);
/** Where the text is saved, which is where its sub-flows and `.env` are looked for. */
const file = path.nullable().default(null);
const variables = z.record(z.string(), z.string()).default({});

export const outlineFlow = windowCommand<FlowOutline>()('flows.outline', {
  text,
  file,
  variables,
});

export const openFlow = windowCommand<string>()('flows.open', { path });

export const exampleFlow = windowCommand<string>()('flows.example');
export const flowVerbs = windowCommand<string[]>()('flows.verbs', {
  format: z.enum(['tapscope', 'maestro', 'midscene']),
});

export interface LastResult extends Pick<FlowResult, 'outcome' | 'summary' | 'serial' | 'runId' | 'flaky'> {
  at: number;
}

export interface SuiteEntry {
  path: string;
  /** From the suite's folder. */
  file: string;
  name: string;
  problems: number;
  last: LastResult | null;
}

export const listSuite = windowCommand<SuiteEntry[]>()('flows.suite', {
  folder: path,
});

/** The path of a flow that has a new last result. */
export const flowResultSaved = defineTopic<string>('flow-result-saved');

export const exportFlowText = windowCommand<Exported>()('flows.export-text', {
  text,
  file,
  to: exportFormat,
  path,
});

export const playFlow = windowCommand<FlowResult>()('flows.play', {
  text,
  variables,
  name: z.string(),
  file,
  /** Leaves out the steps above the one that this line belongs to. */
  fromLine: z.int().min(1).optional(),
  stepwise: z.boolean().default(false),
  acceptPictures: z.boolean().default(false),
});

/** Let a waiting flow take one step, or all. */
export const advanceFlow = windowCommand()('flows.advance', {
  runId: z.string(),
  stepwise: z.boolean(),
});

export const addAssertion = windowCommand<string>()('flows.add-assertion', {
  text,
  check: assert.args,
});

/** Add what the person does to this flow. */
export const startRecording = windowCommand()('recorder.start', {
  text,
});

/** End the recording, and give its flow. */
export const stopRecording = windowCommand<string>()('recorder.stop');

export interface FlowProgress {
  runId: string;
  steps: FlowStepReport[];
  /** The line of the step that is running, or that waits to be let through. */
  line: number;
  waiting: boolean;
}

/** Of the flow that the Flows pane plays. */
export const flowProgress = defineTopic<FlowProgress | null>('flow-progress', { retained: true });

export interface RecorderState {
  runId: string;
  serial: string;
  recording: boolean;
  /** False while the screen's tree is being read: a touch made then may be kept as a position only. */
  ready: boolean;
  text: string;
  warnings: string[];
}

export const recorderState = defineTopic<RecorderState | null>('recorder-state', { retained: true });
