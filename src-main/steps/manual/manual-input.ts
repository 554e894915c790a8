import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { z } from 'zod';
import type { Phone } from '@main/device/phone';
import { secretMask } from '@shared/prompt-secrets';
import { logFailure, logged } from '@main/support/debug-log';
import { within } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import * as specs from '@shared/commands/actions';
import { captionOf, exactWording } from '@shared/wording';
import type { manualKey, manualText, manualTouch, manualWheel } from '@shared/commands/manual';
import { around, nearestPixel } from '@shared/geometry/bounds';
import type { Bounds, DisplayGeometry } from '@shared/geometry/spaces';
import { traceInputPoint } from '@shared/geometry/trace';
import { isSecretField } from '@shared/secrets';
import { SOURCE_ABILITIES } from '@shared/tree/sources';

import { sameElement } from '@shared/tree/identity';
import type { UiNode, UiTree } from '@shared/tree/model';
import { focusedField, isEditable } from '@shared/tree/nodes';
import { nameOf, touchedNode } from '@shared/tree/touched';
import { KEY, keyNameOf, META } from '@shared/keys';
import type { CommandContext } from '../caller';
import type { Engine } from '../engine';
import { StepLog } from '../step-log';
import { hasMoved, nameGesture, type FingerTrack, type NamedGesture } from './gestures';

/** Wheel events this close together are one turn of the wheel. */
const typingRestMs = 1000;
const firstKeyMs = 100;
const wheelRestMs = 300;
/** After a press that was held up for less, a drag catches up with the hand. */
const heldUpMs = 150;
/** The longest that a press waits for a tree to name it by. */
const namingMs = 1000;
/** The longest that a touch which has been sent waits for its name. The next one waits behind it. */
const lateNamingMs = 200;

interface Hand {
  fingers: Map<number, FingerTrack>;
  /** Of the last press. */
  geometry: DisplayGeometry | null;
  /** The tree of the screen that the first finger came down on, where one was at hand. */
  tree: UiTree | null;
  /** Where that tree may be outdated, a later one that must agree with it. */
  laterTree?: Promise<UiTree | null>;
  /** How long that finger was held up. The rest of its gesture follows as late, or a long press would become a tap. */
  lateMs: number;
  wheel: { notches: number; timer?: NodeJS.Timeout; finish: () => void } | null;
}

function typesCharacter(keyCode: number, meta: number): boolean {
  const character = (keyCode >= 7 && keyCode <= KEY.POUND) || (keyCode >= 29 && keyCode <= KEY.PERIOD);
  return (character || (keyCode >= KEY.GRAVE && keyCode <= KEY.AT)) && (meta & META.ctrl) === 0;
}

type Handler<Spec extends { args: z.ZodObject }> = (
  args: z.output<Spec['args']>,
  context: CommandContext,
) => Promise<void>;

export interface ManualInput {
  touch: Handler<typeof manualTouch>;
  wheel: Handler<typeof manualWheel>;
  key: Handler<typeof manualKey>;
  text: Handler<typeof manualText>;
  rotate: (args: unknown, context: CommandContext) => Promise<void>;
}

/** A person's live input: sent at once and in order, and logged as a step when each gesture is over. */
export function createManualInput({ control, runs }: Engine): ManualInput {
  const hands = new WeakMap<Phone, Hand>();
  const queues = new Map<string, LimitFunction>();

  function handOf(phone: Phone): Hand {
    const hand = hands.get(phone) ?? {
      fingers: new Map(),
      geometry: null,
      tree: null,
      lateMs: 0,
      wheel: null,
    };
    hands.set(phone, hand);
    return hand;
  }

  /** Connecting takes a time that varies, so calls line up here to keep their order. */
  function inOrder(
    context: CommandContext,
    act: (phone: Phone, geometry: DisplayGeometry) => Promise<void>,
    midGesture = false,
  ): Promise<void> {
    const name = `${context.device} ${context.display}`;
    const queue = queues.get(name) ?? pLimit(1);
    queues.set(name, queue);
    return queue(async () => {
      const phone = await context.phone();
      control.touched(phone.serial);
      // A release that waited for a reading of the display would turn a tap into a long press.
      await act(phone, (midGesture && handOf(phone).geometry) || (await phone.geometry()));
    });
  }

  /** `logged` replaces the arguments in the log. The listeners get the true ones. */
  function report(
    phone: Phone,
    { spec, args, conversions }: NamedGesture,
    {
      logged: loggedArgs = args,
      durationMs = 0,
      sentAt = null as number | null,
      node = null as UiNode | null,
      label = undefined as string | undefined,
    } = {},
  ): void {
    const action = spec.name;
    const caption = captionOf(
      spec,
      loggedArgs,
      label ? { ...exactWording, target: () => `'${label}'` } : exactWording,
    );
    const targets = conversions.map((conversion) => ({
      by: 'operator' as const,
      conversion,
      observationId: null,
      node,
      match: null,
    }));
    const { serial, displayId } = phone;
    const { driver } = control.stateOf(serial);
    const facts = { targets, durationMs, sentAt: sentAt ?? monotonicNow() - durationMs };
    // A recording logs its own steps, with the screens around them.
    if (driver?.actor !== 'person' || driver.runId === null) {
      const events = runs.active(driver?.runId ?? null) ?? runs.outside;
      new StepLog(events, {
        actor: 'person',
        action,
        args: loggedArgs,
        caption,
        label,
        serial,
        displayId,
      }).end(facts);
    }
    void control.reportManual({ type: 'gesture', phone, action, args, caption, result: facts });
  }

  /** Driving never waits for a tree, except in the middle of a model's run: the model must be told what was touched. */
  async function treeBeforeTouch({ serial, screen }: Phone, area: Bounds): Promise<UiTree | null> {
    if (screen.stale === false) return screen.latest?.tree ?? null;
    if (control.stateOf(serial).driver?.actor !== 'model') return null;
    const looking = screen.beforeTouch(area).catch(logged('look before a touch', null));
    return (await within(namingMs, looking, () => null))?.tree ?? null;
  }

  async function touch(
    args: z.output<typeof manualTouch.args>,
    phone: Phone,
    geometry: DisplayGeometry,
    madeAt: number,
  ): Promise<void> {
    const { phase, finger, epoch, stages } = args;
    const hand = handOf(phone);
    const input = nearestPixel(...args.point, geometry.input);
    const conversion = stages ? { input, stages } : traceInputPoint(input, geometry);
    // A turn of the screen has already ended whatever was in progress.
    if (hand.geometry?.epoch !== geometry.epoch) hand.fingers.clear();
    hand.geometry = geometry;
    if (phase === 'down') {
      hand.wheel?.finish();
      if (hand.fingers.get(finger)?.lifted === false) hand.fingers.clear();
      if (hand.fingers.size === 0) {
        await control.reportManual({ type: 'down', phone, point: input });
        const known = await treeBeforeTouch(phone, around(input, geometry.input));
        const trees = known ? null : phone.screen.aroundTouch();
        hand.tree = known ?? trees?.before ?? null;
        hand.laterTree = trees?.after;
        hand.lateMs = performance.now() - madeAt;
      }
    } else if (hand.fingers.get(finger)?.lifted !== false) return;
    const earlyMs = madeAt + hand.lateMs - performance.now();
    if (hand.lateMs > heldUpMs && earlyMs >= 1) await sleep(earlyMs);

    const asked = performance.now();
    await phone.input.touch(phase, finger, input, { epoch });
    // The first press waits for the input server to start, and the finger is not down meanwhile.
    const now = phase === 'down' ? performance.now() : asked;
    const begun = { down: conversion, downAt: now, movedAt: null };
    const track = {
      ...(phase === 'down' ? begun : (hand.fingers.get(finger) ?? begun)),
      last: conversion,
      lastAt: now,
      lifted: phase === 'up',
    };
    hand.fingers.set(finger, {
      ...track,
      movedAt: track.movedAt ?? (hasMoved(track, geometry.density) ? now : null),
    });
    const [first, second] = hand.fingers.values();
    if (!first || [...hand.fingers.values()].some(({ lifted }) => !lifted)) return;
    hand.fingers.clear();
    const gesture = nameGesture(first, second);
    const durationMs = Math.ceil(performance.now() - first.downAt);
    const sentAt = monotonicNow() - durationMs;
    const { tree, laterTree } = hand;
    const node = tree && gesture.conversions.length === 1 && touchedNode(tree, first.down.input);
    const name = node && nameOf(tree, node);
    if (!node || !name) return report(phone, gesture, { durationMs });
    if (laterTree) {
      const later = await within(lateNamingMs, laterTree, () => null);
      const same = later && sameElement(tree, node, later);
      if (!same || same !== touchedNode(later, first.down.input))
        return report(phone, gesture, { durationMs, sentAt });
    }
    // What a field holds may be a password that is shown.
    report(phone, gesture, {
      durationMs,
      sentAt,
      label: name,
      node: isEditable(node) ? { ...node, text: '' } : node,
    });
  }

  async function wheel(
    args: z.output<typeof manualWheel.args>,
    phone: Phone,
    geometry: DisplayGeometry,
  ): Promise<void> {
    const hand = handOf(phone);
    const at = nearestPixel(...args.point, geometry.input);
    if (!hand.wheel) await control.reportManual({ type: 'down', phone, point: at });
    const began = monotonicNow();
    await phone.input.wheel(at, args.horizontal, args.vertical, { epoch: args.epoch });
    const turn: NonNullable<Hand['wheel']> = (hand.wheel ??= {
      notches: 0,
      finish: () => {
        clearTimeout(turn.timer);
        hand.wheel = null;
        const notches = Math.max(-100, Math.min(100, Number(turn.notches.toFixed(2))));
        const conversions = [traceInputPoint(at, geometry)];
        const turned = { notches, target: { point: [at.x, at.y] } };
        report(
          phone,
          { spec: specs.wheel, args: turned, conversions },
          { durationMs: monotonicNow() - began },
        );
      },
    });
    turn.notches += args.vertical;
    clearTimeout(turn.timer);
    turn.timer = setTimeout(turn.finish, wheelRestMs).unref();
  }

  let typedAt = 0;
  return {
    touch(args, context) {
      const madeAt = performance.now();
      return inOrder(
        context,
        (phone, geometry) => touch(args, phone, geometry, madeAt),
        args.phase !== 'down',
      );
    },
    wheel: (args, context) => inOrder(context, (phone, geometry) => wheel(args, phone, geometry)),
    key: ({ keyCode, phase, meta = 0 }, context) =>
      inOrder(context, async (phone) => {
        if (phase !== 'up') await control.reportManual({ type: 'key', phone, keyCode });
        await phone.input.key(keyCode, { phase, meta });
        if (phase === 'down') return;
        const modifiers = Object.entries(META).flatMap(([name, bit]) => (meta & bit ? name : []));
        const key = [...modifiers, keyNameOf(keyCode)].join('+');
        const shown = typesCharacter(keyCode, meta) ? secretMask : key;
        report(phone, { spec: specs.key, args: { key }, conversions: [] }, { logged: { key: shown } });
      }),
    // The tree may be too old to say whether this is a password, so what a person types is never logged.
    text: ({ text }, context) =>
      inOrder(context, async (phone) => {
        await control.reportManual({ type: 'key', phone, keyCode: null });
        // Where it is quick, a tree before the first character tells whether this is a password.
        const isFirst = monotonicNow() - typedAt > typingRestMs && SOURCE_ABILITIES[phone.trees.source].quick;
        const reading =
          isFirst &&
          phone.screen
            .look({ tree: 'optional' })
            .catch((error: unknown) => logFailure('read the field', error));
        // A key does not wait for a reader that is starting. The next keys, and so the field, are still covered.
        if (reading) await (text.length > 1 ? reading : within(firstKeyMs, reading, () => {}));
        typedAt = monotonicNow();
        const field = focusedField(phone.screen.latest?.tree);
        const secret = field !== null && isSecretField(field);
        const began = monotonicNow();
        await phone.input.text(text, { secret: secret || undefined });
        const args = { text, mode: 'append' };
        report(
          phone,
          { spec: specs.input, args, conversions: [] },
          { logged: { ...args, text: secretMask }, durationMs: monotonicNow() - began },
        );
      }),
    rotate: (_, context) =>
      inOrder(context, async (phone) => {
        await phone.input.rotate();
        report(phone, {
          spec: { name: 'rotate', description: 'Rotate the screen' },
          args: {},
          conversions: [],
        });
      }),
  };
}
