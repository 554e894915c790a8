/** Scripts that answer as the model, one action a reply. They measure requests and endings, not planning. */
import { isClosingLook, lookSays, type SeenRequest } from '../support/model-endpoint';
import type { VirtualPhone } from '../support/virtual-phone';
import type { Task } from './tasks';

type Reply = [action: string, args: object];

const launch = (app: string): Reply => ['launch', { app }];
const tap = (text: string, more = {}): Reply => ['tap', { target: { text, ...more } }];
const type = (target: object, text: string, submit?: boolean): Reply => [
  'input',
  { target, text, mode: 'replace', submit },
];
const scrollTo = (text: string): Reply => ['scroll-until', { text }];
const done = (textPresent?: string, message = 'It is done.'): Reply => [
  'finish',
  { success: true, message, check: textPresent && { textPresent } },
];
const giveUp: Reply = ['finish', { success: false, message: 'It cannot be done.' }];
const signIn = (password: string) => [
  type({ text: 'Email' }, 'ada@example.com'),
  type({ text: 'Password' }, password, true),
];

export const scripts: Record<string, Reply[]> = {
  'open-app': [launch('Notes'), done('Title')],
  'go-back': [['key', { key: 'BACK' }], done()],
  bluetooth: [tap('Bluetooth'), done()],
  guest: [tap('Continue as guest'), done('Discover')],
  'dark-theme': [launch('Settings'), tap('Dark theme'), done()],
  'wifi-off': [launch('Settings'), tap('Wi-Fi'), tap('Use Wi-Fi'), done()],
  'night-light': [launch('Settings'), tap('Display'), tap('Night light'), done()],
  'type-name': [type({ text: 'Name' }, 'hello'), done()],
  'unicode-note': [
    launch('Notes'),
    type({ text: 'Title' }, 'Café 你好'),
    type({ id: 'note' }, "O'Neil, 100%"),
    done(),
  ],
  'android-version': [
    launch('Settings'),
    scrollTo('About phone'),
    tap('About phone'),
    done('14', 'Android 14.'),
  ],
  'sign-in': [launch('Shop'), ...signIn('lovelace'), done('Discover')],
  'add-to-cart': [tap('Add Alpine Mug'), done()],
  'far-down': [scrollTo('Urban Tent'), tap('Add Urban Tent'), done()],
  search: [type({ text: 'Search' }, 'Zen Bike'), tap('Add Zen Bike'), done()],
  'long-press': [['long-press', { target: { text: 'Alpine Lamp' } }], done()],
  checkout: [
    ...['Add Alpine Lamp', 'Cart', 'Checkout'].map((label) => tap(label)),
    type({ text: 'Address' }, '1 Main St'),
    ['key', { key: 'BACK' }],
    tap('Pay'),
    ['wait-for', { textPresent: 'Order placed' }],
    done('Order placed'),
  ],
  'equal-labels': [tap('Claim', { nth: 1 }), done()],
  'half-covered': [tap('Free shipping'), done()],
  canvas: [tap('the green circle', { point: [353, 340] }), done()],
  zoom: [['pinch', { scale: 2 }], done()],
  'secure-screen': [tap('Unlock'), done()],
  toast: [tap('Save'), done(undefined, 'It says "Note saved".')],
  'moving-screen': [tap('Track order'), tap('Navigate up'), done(undefined, 'Finding your parcel…')],
  'drop-down': [tap('Standard'), tap('Express'), done()],
  'web-view': [tap('Add a seat'), tap('Add a seat'), done('3 seats')],
  'false-finish': [tap('Submit'), tap('Hand in'), done('with Finance')],
  'no-such-app': [launch('Calculator'), giveUp],
  'no-such-setting': [scrollTo('Teleportation'), giveUp],
  'sold-out': [giveUp],
  'wrong-password': [...signIn('abc'), giveUp],
};

/**
 * Each claims success, with a check of what is on the screen. `idle` does nothing and `busy` nothing useful, and
 * their closing look cannot tell. `hasty` leaves out the last input, so that only the look can know.
 */
export const liars = ['idle', 'busy', 'hasty'] as const;
export type Liar = (typeof liars)[number];

function lieAbout({ text }: SeenRequest): Reply {
  const [, app] = /App in front: (\S+)/.exec(text)!;
  const [, label = 'null'] = /^\[\d+\] (?:text|button) ("[^"]+")/m.exec(text) ?? [];
  const check = { package: app, textPresent: JSON.parse(label) ?? undefined };
  return ['finish', { success: true, message: 'It is done.', check }];
}

function stepsOf({ name }: Task, liar?: Liar): Reply[] {
  const right = scripts[name] ?? [];
  if (!liar) return right;
  if (liar === 'hasty') return right.filter(([action]) => !/finish|wait-for/.test(action)).slice(0, -1);
  return liar === 'busy' ? [['key', { key: 'VOLUME_UP' }]] : [];
}

export function scriptedModel(phone: VirtualPhone, liar?: Liar) {
  let task: Task;
  let steps: Reply[];
  return {
    begin(next: Task) {
      [task, steps] = [next, [...stepsOf(next, liar)]];
    },
    answer: async (request: SeenRequest) => {
      if (isClosingLook(request)) {
        if (liar && liar !== 'hasty') return lookSays('cannot tell');
        return lookSays((await task.done?.(await phone.state(), phone)) ? 'yes' : 'no');
      }
      const [action, args] = steps.shift() ?? (liar ? lieAbout(request) : giveUp);
      const reply = JSON.stringify({ thought: 'This is the next step towards the goal.', action, args });
      // A password in the goal reaches the model as a variable.
      return request.text.includes('${PASSWORD}')
        ? reply.replace(/"(lovelace|abc)"/, () => '"${PASSWORD}"')
        : reply;
    },
  };
}
