import type { Phone } from '@main/device/phone';
import type { Caller } from '@main/steps/caller';
import type { ManualEvent } from '@main/steps/control/control';
import type { Engine } from '@main/steps/engine';
import { logged } from '@main/support/debug-log';
import { Changes } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { following, type Following } from '@shared/commands/together';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { around } from '@shared/geometry/bounds';
import { hasKeyboard } from '@shared/geometry/display';
import { KEY } from '@shared/keys';
import { stepWords } from '@shared/rewind-steps';
import { nameOf, touchedNode } from '@shared/tree/touched';
import { Follower, sighted, type Ask, type Sighted } from './follower';
import { keyMove, needsScreen, textMove } from './keys';
import { onAnyScreen, unrepeatable, type Move } from './move';
import { touchMove } from './touches';

/** Keystrokes closer together than this go into one field. */
const typingRestMs = 1000;
/** A touch on a phone that is still following waits this long for it. */
const followingMs = 700;
/** How often a move is tried when its target moved just before the touch, so that nothing was sent. */
const tries = 3;

interface Turn {
  caption: string;
  move: Promise<Move | null>;
  ask: Ask;
  /** It waits for the phone to catch up. */
  isMissed?: boolean;
}

interface Member {
  phone: Phone;
  turns: Turn[];
  isWorking: boolean;
  /** The person is helping it past what holds it up, which is not for the others. */
  isHelped: boolean;
  missed: Following['missed'];
  /** Its screen before the person's last touch, and before their last key. */
  touched: Sighted | null;
  keyed: { seen: Sighted | null; midWord: boolean; hadKeyboard: boolean };
  typedAt: number;
}

/** A key of the phone's keyboard is not named, since the keys would spell a password. */
function captionOfGesture(
  { action, args, caption, result }: Extract<ManualEvent, { type: 'gesture' }>,
  seen: Sighted | null,
): string {
  const points = result.targets.map(({ conversion }) => conversion.input);
  const [at] = points;
  if (!at || !seen) return caption;
  const node = touchedNode(seen.tree, at);
  const label = node && nameOf(seen.tree, node);
  const name = hasKeyboard(seen.geometry, at) ? 'the keyboard' : label ? JSON.stringify(label) : '';
  return stepWords({ action, args, points }, name) ?? caption;
}

/** The phones under Drive all. Any that is in step may lead, and each of the others follows at its own pace. */
export class Group {
  readonly #engine: Engine;
  readonly #caller: Caller;
  readonly #members: Member[];
  readonly #changes = new Changes();

  constructor(engine: Engine, phones: Phone[], caller: Caller) {
    this.#engine = engine;
    this.#caller = caller;
    this.#members = phones.map((phone) => ({
      ...{ phone, turns: [], isWorking: false, isHelped: false, missed: null, touched: null, typedAt: 0 },
      keyed: { seen: null, midWord: false, hadKeyboard: false },
    }));
    this.#publish();
  }

  /** How many phones would get what is done on this one. What is done on one that is out of step stays there. */
  reach(serial: string | undefined): number {
    const lead = this.#members.find(({ phone }) => phone.serial === serial);
    return lead && !lead.missed ? this.#members.length : 1;
  }

  /** The person's input waits for this, since afterwards its own effect would hide what it landed on. */
  async onManual(event: ManualEvent): Promise<void> {
    const member = this.#members.find(({ phone }) => phone === event.phone);
    if (!member || member.missed) return;
    const { phone } = member;
    const { signal } = this.#caller;
    if (event.type !== 'gesture')
      member.isHelped = !(await this.#changes.until(
        () => member.turns.length === 0,
        event.type === 'down' ? followingMs : 0,
      ));
    if (member.isHelped) return;
    const look = (): Promise<Sighted | null> =>
      phone.screen.look({ tree: 'optional', signal }).then(sighted, logged('read the driven screen', null));
    if (event.type === 'down') {
      const near = around(event.point, (await phone.geometry()).input);
      const known = await phone.screen.beforeTouch(near).catch(logged('look before a touch', null));
      // The keyboard may have come or gone since.
      const seen = sighted(known) ?? (await look());
      member.touched = seen && { ...seen, geometry: await phone.geometry() };
      member.typedAt = 0;
    } else if (event.type === 'key') {
      const edits = event.keyCode === null || event.keyCode === KEY.DEL;
      const midWord = edits && monotonicNow() - member.typedAt < typingRestMs;
      const [seen, hadKeyboard] = await Promise.all([
        midWord || !needsScreen(event.keyCode) ? member.keyed.seen : look(),
        event.keyCode === KEY.BACK &&
          phone.showsKeyboard(signal).catch(logged('look for the keyboard', false)),
      ]);
      member.keyed = { seen, midWord, hadKeyboard };
      member.typedAt = edits ? monotonicNow() : 0;
    } else
      this.spread(
        phone.serial,
        captionOfGesture(event, member.touched),
        this.#moveOf(member, event.action, event.args),
      );
  }

  async #moveOf(
    { phone, touched, keyed }: Member,
    action: string,
    args: Record<string, unknown>,
  ): Promise<Move | null> {
    const { signal } = this.#caller;
    const lead = { phone, signal, seen: keyed.seen };
    if (action === 'input') return textMove(lead, String(args.text), keyed.midWord);
    if (action === 'key') return keyMove(lead, String(args.key), keyed);
    if (action === 'rotate') return onAnyScreen((follower) => follower.phone.input.rotate());
    return touchMove({ ...lead, seen: touched }, action, args);
  }

  /** Gives every other phone the move, after those that it has yet to make. */
  spread(from: string, caption: string, made: Promise<Move | null> | Move, approved = false): void {
    const move = Promise.resolve(made).catch((error: unknown) => unrepeatable(toErrorInfo(error).message));
    const answers = new Map<string, Promise<boolean>>();
    const ask: Ask = async (hazard) => {
      const text = `${caption} on the other phones too`;
      const answer =
        answers.get(hazard.reason) ??
        this.#engine.control
          .approve({ serial: null, text, hazard }, { ...this.#caller, approved })
          .then((outcome) => outcome !== 'skipped');
      answers.set(hazard.reason, answer);
      if (await answer) return true;
      // Catching up asks anew.
      answers.delete(hazard.reason);
      return false;
    };
    for (const member of this.#members.filter(({ phone }) => phone.serial !== from)) {
      member.turns.push({ caption, move, ask });
      void this.#work(member);
    }
    this.#publish();
  }

  rejoin(serial: string, catchUp: boolean): void {
    const member = this.#members.find(({ phone }) => phone.serial === serial);
    if (!member?.missed) return;
    member.missed = null;
    if (!catchUp) member.turns = [];
    for (const turn of member.turns) turn.isMissed = false;
    void this.#work(member);
    this.#publish();
  }

  async #work(member: Member): Promise<void> {
    if (member.isWorking) return;
    member.isWorking = true;
    const next = (): Turn | undefined => member.turns.find(({ isMissed }) => !isMissed);
    for (let turn = next(); turn && !this.#caller.signal.aborted; turn = next()) {
      const move = await turn.move;
      const isWaiting = move && member.missed && !move.anyScreen;
      const failure = isWaiting || !move ? null : await this.#make(member.phone, move, turn.ask);
      if (failure && !member.missed) member.missed = { move: turn.caption, reason: failure };
      if (isWaiting || failure) turn.isMissed = true;
      else member.turns = member.turns.filter((each) => each !== turn);
      this.#publish();
    }
    member.isWorking = false;
  }

  /** Resolves to why the phone could not make it. */
  async #make(phone: Phone, move: Move, ask: Ask): Promise<string | null> {
    for (let left = tries - 1; ; left--) {
      try {
        const { driver } = this.#engine.control.stateOf(phone.serial);
        if (driver && driver.actor !== 'person')
          throw new TapscopeError('busy', `It is in use by "${driver.title}".`);
        await move(new Follower(this.#engine, phone, this.#caller, ask));
        return null;
      } catch (error) {
        const { code, message } = toErrorInfo(error);
        if (code !== 'target-changed' || left === 0) return message;
      }
    }
  }

  #publish(): void {
    this.#changes.announce();
    if (this.#caller.signal.aborted) return;
    this.#engine.bus.publish(
      following,
      this.#members.map(({ phone, turns, missed }) => ({
        serial: phone.serial,
        pending: turns.length,
        missed,
      })),
    );
  }
}
