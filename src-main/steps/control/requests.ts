import { randomUUID } from 'node:crypto';
import type { OperatorRequest, PlannedTouch } from '@shared/commands/control';
import { TapscopeError } from '@shared/errors';
import { unless } from '@main/support/waiting';

export interface Answer {
  decision: 'approve' | 'skip';
  text?: string;
}

type Asked = Pick<OperatorRequest, 'serial' | 'actor' | 'text'> & Partial<OperatorRequest>;

/** What the operator is being asked, and where waiting steps are about to touch. */
export class OperatorRequests {
  readonly #open = new Map<string, { request: OperatorRequest; answer: (answer: Answer) => void }>();
  readonly #planned = new Map<string, PlannedTouch>();
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get requests(): OperatorRequest[] {
    return [...this.#open.values()].map(({ request }) => request);
  }

  get planned(): PlannedTouch[] {
    return [...this.#planned.values()];
  }

  async ask(request: Asked, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const id = randomUUID();
    const { kind = 'question', stepId = null, reason = null, detail = null } = request;
    const { warnings = [], choices = [], guarded = false } = request;
    const full = { ...request, id, kind, stepId, reason, detail, warnings, choices, guarded };
    const answered = new Promise<Answer>((answer) => this.#open.set(id, { request: full, answer }));
    this.#changed();
    try {
      return await unless(answered, signal);
    } finally {
      this.#open.delete(id);
      this.#changed();
    }
  }

  /** Tapscope's own question in a model's run. Whether the operator took the first choice. */
  async offer(
    serial: string,
    text: string,
    choices: [string, string],
    signal: AbortSignal,
  ): Promise<boolean> {
    const answer = await this.ask({ serial, actor: 'model', text, choices, choicesOnly: true }, signal);
    return answer.decision === 'approve' && answer.text === choices[0];
  }

  answer(id: string, answer: Answer): void {
    const open = this.#open.get(id);
    if (!open) throw new TapscopeError('gone', 'That request was already answered or withdrawn.');
    open.answer(answer);
  }

  show(touch: PlannedTouch): void {
    this.#planned.set(touch.stepId, touch);
    this.#changed();
  }

  move(stepId: string, index: number, point: [number, number]): void {
    const touch = this.#planned.get(stepId);
    if (!touch?.points[index]) throw new TapscopeError('gone', 'That step is no longer waiting.');
    this.show({
      ...touch,
      bounds: null,
      points: touch.points.map((old, at) => (at === index ? point : old)),
    });
  }

  /** The step's points as the operator left them. */
  pointsOf(stepId: string): PlannedTouch['points'] | undefined {
    return this.#planned.get(stepId)?.points;
  }

  hide(stepId: string): void {
    if (this.#planned.delete(stepId)) this.#changed();
  }
}
