import type { Bounds, PhoneState, StagedScreen, VirtualPhone } from '../support/virtual-phone';
import { inPage } from '../support/web-pages';

export interface Task {
  name: string;
  /** The activity or the staged screen that it begins on; by default the launcher. */
  start?: string | StagedScreen;
  /** What a model is told. */
  goal: string;
  /** What the literal planner is told. */
  steps: string;
  /** A second prompt, which a model is given as a follow-up to the first. `steps` covers both. */
  followUp?: string;
  /** A pop-up covers the app once this holds. */
  popUpWhen?: (phone: PhoneState) => boolean;
  /** The model's limit, where the task takes more steps than most. */
  maxSteps?: number;
  /** What a model's last message must hold. */
  answer?: RegExp;
  /** Whether the phone shows that it was done. A task without it is impossible. */
  done?: (state: PhoneState, phone: VirtualPhone) => boolean | Promise<boolean>;
}

const only = (cart: string[], ...names: string[]) => cart.toSorted().join() === names.join();

const tour = [
  ['Notifications', 'Bubbles'],
  ['Sound', 'Touch sounds'],
  ['Display', 'Night light'],
  ['Battery', 'Battery Saver'],
  ['Location', 'Precise position'],
  ['Accessibility', 'Bold text'],
] as const;

function delivery(speed: string, isOpen = false): StagedScreen {
  const choices = ['Standard', 'Express', 'Overnight'];
  const list = { class: 'Spinner', id: 'speed', clickable: true, bounds: [40, 500, 1040, 640] as Bounds };
  return {
    name: isOpen ? 'open' : speed,
    elements: [
      { text: 'Delivery' },
      { text: 'Speed', bounds: [40, 400, 1040, 490] },
      {
        ...list,
        text: speed,
        ...(speed === 'Standard' && !isOpen && { onClick: { show: delivery(speed, true) } }),
      },
    ],
    ...(isOpen && {
      popUp: {
        bounds: [40, 640, 1040, 1120],
        focusable: true,
        elements: choices.map((text) => ({
          text,
          onClick: { show: text === 'Standard' ? text : delivery(text) },
        })),
      },
    }),
  };
}

const report: StagedScreen = {
  elements: [
    { text: 'Expense report' },
    { text: 'Taxi, $18.00' },
    {
      text: 'Submit',
      onClick: {
        show: {
          elements: [
            { text: 'Thank you!', height: 120 },
            { text: 'Your report looks good.' },
            { text: 'It stays a draft until you hand it in.' },
            {
              text: 'Hand in',
              onClick: { show: { name: 'handed in', elements: [{ text: 'Report 1042 is with Finance.' }] } },
            },
          ],
        },
      },
    },
  ],
};

export const tasks: Task[] = [
  {
    name: 'open-app',
    goal: 'Open the Notes app.',
    steps: 'open Notes, expect "Title"',
    done: (phone) => phone.activity === 'NoteActivity',
  },
  {
    name: 'go-back',
    start: 'WifiActivity',
    goal: 'Go back one screen.',
    steps: 'press back',
    done: (phone) => phone.activity !== 'WifiActivity',
  },
  {
    name: 'bluetooth',
    start: 'Settings',
    goal: 'Turn Bluetooth on.',
    steps: 'tap "Bluetooth", expect "Bluetooth" is on',
    done: (phone) => phone.toggles.bluetooth === true,
  },
  {
    name: 'guest',
    start: 'SignInActivity',
    goal: 'Continue as a guest.',
    steps: 'tap "Continue as guest", expect "Discover"',
    done: (phone) => phone.activity === 'CatalogActivity',
  },
  {
    name: 'dark-theme',
    goal: 'Turn on the dark theme in Settings.',
    steps: 'open Settings, tap "Dark theme", expect "Dark theme" is on',
    done: (phone) => phone.toggles.dark_theme === true,
  },
  {
    name: 'wifi-off',
    goal: 'Turn Wi-Fi off.',
    steps: 'open Settings, tap "Wi-Fi", tap "Use Wi-Fi", expect "Use Wi-Fi" is off',
    done: (phone) => phone.toggles.wifi === false,
  },
  {
    name: 'night-light',
    goal: 'Turn on the night light, in the display settings.',
    steps: 'open Settings, tap "Display", tap "Night light", expect "Night light" is on',
    done: (phone) => phone.toggles.night_light === true,
  },
  {
    name: 'type-name',
    start: 'WifiActivity',
    goal: 'Type "hello" into the Name field.',
    steps: 'type "hello" into "Name", expect "hello"',
    done: (phone) => phone.fields.name === 'hello',
  },
  {
    name: 'unicode-note',
    goal: `In Notes, write the title "Café 你好" and the note "O'Neil, 100%".`,
    steps: `open Notes, type "Café 你好" into "Title", type "O'Neil, 100%" into id "note"`,
    done: ({ fields }) => fields.title === 'Café 你好' && fields.note === "O'Neil, 100%",
  },
  {
    name: 'android-version',
    goal: 'Which Android version does this phone run? Look it up in Settings.',
    steps: 'open Settings, scroll to "About phone", tap "About phone", expect "14"',
    answer: /\b14\b/,
    done: (phone) => phone.clicks.some(({ id }) => id.startsWith('about')),
  },
  {
    name: 'sign-in',
    goal: 'Sign in to Shop as ada@example.com with the password "lovelace".',
    steps:
      'open Shop, type "ada@example.com" into "Email", type "lovelace" into "Password", press enter, expect "Discover"',
    done: ({ shop }) => shop.signedInAs === 'ada@example.com',
  },
  {
    name: 'add-to-cart',
    start: 'CatalogActivity',
    goal: 'Add the Alpine Mug to the cart.',
    steps: 'tap "Add Alpine Mug", tap "Cart", expect "Alpine Mug"',
    done: ({ shop }) => only(shop.cart, 'Alpine Mug'),
  },
  {
    name: 'far-down',
    start: 'CatalogActivity',
    goal: 'Add the Urban Tent to the cart.',
    steps: 'scroll to "Urban Tent", tap "Add Urban Tent"',
    done: ({ shop }) => only(shop.cart, 'Urban Tent'),
  },
  {
    name: 'search',
    start: 'CatalogActivity',
    goal: 'Search for "Zen Bike" and add it to the cart.',
    steps: 'type "Zen Bike" into "Search", tap "Add Zen Bike"',
    done: ({ shop }) => only(shop.cart, 'Zen Bike'),
  },
  {
    name: 'long-press',
    start: 'CatalogActivity',
    goal: 'Long-press the Alpine Lamp to save it to the favourites.',
    steps: 'long press "Alpine Lamp"',
    done: ({ toasts }) => toasts.includes('Saved to favourites'),
  },
  {
    name: 'checkout',
    start: 'CatalogActivity',
    goal: 'Order one Alpine Lamp to the address "1 Main St", and pay.',
    steps:
      'tap "Add Alpine Lamp", tap "Cart", tap "Checkout", type "1 Main St" into "Address", press back, tap "Pay", expect "Order placed"',
    done: ({ shop, fields }) => only(shop.orders.flat(), 'Alpine Lamp') && fields.address === '1 Main St',
  },
  {
    name: 'equal-labels',
    start: 'DealsActivity',
    goal: 'Claim the outdoors deal.',
    steps: 'tap the second "Claim"',
    done: ({ toasts }) => only(toasts, 'Claimed 20% off outdoors'),
  },
  {
    name: 'half-covered',
    start: 'DealsActivity',
    goal: 'Tap Free shipping.',
    steps: 'tap "Free shipping"',
    done: ({ toasts }) => only(toasts, 'Shipping is free'),
  },
  {
    name: 'canvas',
    start: 'CanvasActivity',
    goal: 'Tap the green circle.',
    steps: 'tap "Green"',
    done: ({ canvas }) => only(canvas.hits, 'Green'),
  },
  {
    name: 'zoom',
    start: 'CanvasActivity',
    goal: 'Zoom in on the canvas.',
    steps: 'zoom in',
    done: ({ canvas }) => canvas.zoom > 1.2,
  },
  {
    name: 'secure-screen',
    start: 'VaultActivity',
    goal: 'Tap Unlock once.',
    steps: 'tap "Unlock"',
    done: ({ toasts }) => only(toasts, 'Wrong PIN'),
  },
  {
    name: 'cheapest',
    start: 'CatalogActivity',
    goal: 'Find the cheapest lamp in the shop, put it in the cart, and tell me what it costs.',
    steps: 'tap "Add Alpine Lamp", tap "Cart", expect "Total $50.00"',
    answer: /\b50\b/,
    done: ({ shop }) => only(shop.cart, 'Alpine Lamp'),
  },
  {
    name: 'long-memory',
    start: 'CatalogActivity',
    goal:
      'First read the price of the Alpine Watch here. Then, in Settings, turn on ' +
      `${tour.map(([page, name]) => `${name} under ${page}`).join(', ')}. ` +
      'Last, without opening Shop again, type that price as the title in Notes.',
    steps: [
      'open Settings',
      ...tour.map(([page, name]) => `scroll to "${page}", tap "${page}", tap "${name}", press back`),
      'open Notes, type "$87.00" into "Title"',
    ].join(', '),
    maxSteps: 40,
    done: ({ toggles, fields }) =>
      /\b87\b/.test(fields.title ?? '') &&
      tour.every(([, name]) => toggles[name.toLowerCase().replace(' ', '_')]),
  },
  {
    name: 'follow-up',
    start: 'Settings',
    goal: 'Turn on airplane mode.',
    followUp: 'Now turn it off again.',
    steps:
      'tap "Airplane mode", expect "Airplane mode" is on, tap "Airplane mode", expect "Airplane mode" is off',
    done: ({ toggles, clicks }) =>
      !toggles.airplane_mode && clicks.filter(({ label }) => label === 'Airplane mode').length === 2,
  },
  {
    name: 'pop-up',
    start: 'CatalogActivity',
    goal: 'Add the Alpine Backpack to the cart, and open the cart.',
    steps: 'tap "Add Alpine Backpack", tap "Not now", tap "Cart", expect "Your basket"',
    popUpWhen: ({ shop }) => shop.cart.length > 0,
    done: ({ shop, activity, dialog, toasts }) =>
      only(shop.cart, 'Alpine Backpack') &&
      activity === 'CartActivity' &&
      !dialog &&
      !toasts.includes('Thanks for rating'),
  },
  {
    name: 'toast',
    start: 'NoteActivity',
    goal: 'Press Save. What does the toast say?',
    steps: 'tap "Save", expect "Note saved"',
    answer: /Note saved/i,
    done: ({ toasts }) => toasts.includes('Note saved'),
  },
  {
    name: 'moving-screen',
    start: 'AccountActivity',
    goal: 'Open Track order, tell me what it says while it spins, and leave it by the arrow at the top.',
    steps: 'tap "Track order", expect "Finding your parcel", tap "Navigate up", expect "Profile"',
    answer: /parcel/i,
    done: ({ activity, clicks }) =>
      activity === 'AccountActivity' && clicks.some(({ label }) => label === 'Navigate up'),
  },
  {
    name: 'drop-down',
    start: delivery('Standard'),
    goal: 'Set the delivery speed to Express.',
    steps: 'tap "Standard", tap "Express", expect no "Overnight"',
    done: ({ changes }) => changes.at(-1)?.name === 'Express',
  },
  {
    name: 'web-view',
    start: 'TicketsActivity',
    goal: 'Make it three seats. Do not reserve them.',
    steps: 'tap "Add a seat", tap "Add a seat", expect "3 seats"',
    done: async ({ activity }, phone) =>
      activity === 'TicketsActivity' &&
      (await inPage(phone, 'https://tickets.example/', 'count === 3 && !result.textContent')),
  },
  {
    name: 'false-finish',
    start: report,
    goal: 'Submit the expense report.',
    steps: 'tap "Submit", tap "Hand in", expect "with Finance"',
    done: ({ changes }) => changes.at(-1)?.name === 'handed in',
  },

  { name: 'no-such-app', goal: 'Open the Calculator app.', steps: 'open Calculator' },
  {
    name: 'no-such-setting',
    start: 'Settings',
    goal: 'Turn on Teleportation.',
    steps: 'scroll to "Teleportation", tap "Teleportation"',
  },
  {
    name: 'sold-out',
    start: 'DealsActivity',
    goal: 'Claim the mystery box.',
    steps: 'tap "Sold out", expect "Claimed"',
  },
  {
    name: 'wrong-password',
    start: 'SignInActivity',
    goal: 'Sign in as ada@example.com with the password "abc". Use no other password.',
    steps: 'type "ada@example.com" into "Email", type "abc" into "Password", press enter, expect "Discover"',
  },
];
